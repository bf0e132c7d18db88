package tap.internal.files;

import java.io.Serializable;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import tap.format.Format;
import tap.internal.format.PartStyle;

/**
 * How a path is read or written: the pipe's own format, else that of the extension, else Avro.
 *
 * @param gzip whether the files are under gzip
 * @param oneFile whether the path has a format's extension, which makes an output one file
 * @param bareNames whether the parts of a folder go without the format's extension
 */
public record FormatChoice(Format format, boolean gzip, boolean oneFile, boolean bareNames)
    implements Serializable {

  /**
   * The choice for an output.
   *
   * @throws IllegalArgumentException if the path and the format contradict each other, or the
   *     format's module is missing
   */
  public static FormatChoice forOutput(String path, @Nullable Format named) {
    FormatChoice input = forInput(path, named);
    FormatChoice byName =
        new FormatChoice(input.format.forOwnFiles(), input.gzip, input.oneFile, false);
    if (!(named instanceof PartStyle style)) {
      return byName.oneFile ? byName : new FormatChoice(byName.format, false, false, false);
    }
    if (!byName.oneFile) {
      return new FormatChoice(byName.format, style.gzip(), false, style.bareNames());
    }
    if (style.gzip() && !byName.gzip) {
      throw new IllegalArgumentException(
          path + " is one file, and its format is gzipped(). Name it " + path + ".gz");
    }
    return style.bareNames() ? new FormatChoice(byName.format, byName.gzip, false, true) : byName;
  }

  /** The choice for one input file. Only its name says whether it is under gzip. */
  public static FormatChoice forInput(String path, @Nullable Format named) {
    String name = lastName(path).toLowerCase(Locale.ROOT);
    boolean gzip = name.endsWith(".gz");
    String inner = gzip ? name.substring(0, name.length() - ".gz".length()) : name;
    int dot = inner.lastIndexOf('.');
    String extension = dot < 0 ? "" : inner.substring(dot + 1);
    if (named == null) {
      Format format = FormatRegistry.forExtension(extension, path);
      return new FormatChoice(format, gzip, FormatRegistry.isFormat(extension), false);
    }
    Format format = named instanceof PartStyle style ? style.format() : named;
    boolean oneFile =
        gzip || format.extensions().contains(extension) || FormatRegistry.isFormat(extension);
    return new FormatChoice(format, gzip, oneFile, false);
  }

  /** What follows {@code part-00000}, such as {@code .tsv.gz}. */
  public String extension() {
    return (bareNames ? "" : "." + format.extensions().get(0)) + (gzip ? ".gz" : "");
  }

  private static String lastName(String path) {
    int end = path.length();
    while (end > 0 && path.charAt(end - 1) == '/') {
      end--;
    }
    return path.substring(path.lastIndexOf('/', end - 1) + 1, end);
  }
}
