package tap.internal.files;

import java.io.Serializable;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tap.format.Format;
import tap.internal.format.Compression;
import tap.internal.format.PartStyle;

/**
 * How a path is read or written: the pipe's own format, else that of the extension, else Avro.
 *
 * @param compression that of the files
 * @param oneFile whether the path has a format's extension, which makes an output one file
 * @param bareNames whether the parts of a folder go without the format's extension
 */
public record FormatChoice(
    Format format, Compression compression, boolean oneFile, boolean bareNames)
    implements Serializable {

  /** Formats that other tools would expect under these extensions, unless one is registered. */
  private static final Set<String> LACKING =
      Set.of(
          "7z",
          "arrow",
          "br",
          "bzip2",
          "db",
          "dbf",
          "docx",
          "dta",
          "duckdb",
          "feather",
          "geojson",
          "gzip",
          "h5",
          "hdf5",
          "htm",
          "html",
          "ipc",
          "lz4",
          "lzo",
          "msgpack",
          "ods",
          "orc",
          "parq",
          "pdf",
          "pq",
          "psv",
          "rar",
          "sas7bdat",
          "sav",
          "seq",
          "snappy",
          "sql",
          "sqlite",
          "tar",
          "tgz",
          "toml",
          "xls",
          "xlsb",
          "xlsm",
          "xlsx",
          "xml",
          "yaml",
          "yml",
          "zip",
          "zstd");

  /**
   * The choice for an output.
   *
   * @throws IllegalArgumentException if the path and the format contradict each other, or the
   *     format's module is missing
   */
  public static FormatChoice forOutput(String path, @Nullable Format named) {
    FormatChoice input = forInput(path, named);
    String extension = extensionOf(path);
    boolean ownExtension = input.format.extensions().contains(extension);
    if ((LACKING.contains(extension) && !ownExtension)
        || (input.compression != Compression.NONE && !input.oneFile)) {
      throw new IllegalArgumentException(
          path
              + (LACKING.contains(extension)
                  ? " names a format that Tap cannot write"
                  : " names no format")
              + ". Use an extension such as .parquet, .csv, .jsonl or .avro, with .gz, .zst, .bz2 or .xz after it if you wish, or none for a folder");
    }
    FormatChoice byName =
        new FormatChoice(input.format.forOwnFiles(), input.compression, input.oneFile, false);
    if (!(named instanceof PartStyle style)) {
      return byName;
    }
    if (!byName.oneFile) {
      return new FormatChoice(
          byName.format,
          style.gzip() ? Compression.GZIP : Compression.NONE,
          false,
          style.bareNames());
    }
    if (style.gzip() && byName.compression != Compression.GZIP) {
      throw new IllegalArgumentException(
          path
              + " is one file, and its format is gzipped(). Name it "
              + path.substring(0, path.length() - byName.compression.extension().length())
              + ".gz");
    }
    return style.bareNames()
        ? new FormatChoice(byName.format, byName.compression, false, true)
        : byName;
  }

  /** The choice for one input file. Only its name says whether it is compressed. */
  public static FormatChoice forInput(String path, @Nullable Format named) {
    Compression compression = Compression.of(lastName(path));
    compression.requireLibrary(path);
    String extension = extensionOf(path);
    if (named == null) {
      Format format = FormatRegistry.forExtension(extension, path);
      return new FormatChoice(format, compression, FormatRegistry.isFormat(extension), false);
    }
    Format format = named instanceof PartStyle style ? style.format() : named;
    boolean oneFile =
        compression != Compression.NONE
            || format.extensions().contains(extension)
            || FormatRegistry.isFormat(extension);
    return new FormatChoice(format, compression, oneFile, false);
  }

  /** The extension before any that names a compression, in lower case; empty if there is none. */
  private static String extensionOf(String path) {
    String name = lastName(path).toLowerCase(Locale.ROOT);
    String inner = name.substring(0, name.length() - Compression.of(name).extension().length());
    int dot = inner.lastIndexOf('.');
    return dot < 0 ? "" : inner.substring(dot + 1);
  }

  /** What follows {@code part-00000}, such as {@code .tsv.gz}. */
  public String extension() {
    return (bareNames ? "" : "." + format.extensions().get(0)) + compression.extension();
  }

  private static String lastName(String path) {
    int end = path.length();
    while (end > 0 && path.charAt(end - 1) == '/') {
      end--;
    }
    return path.substring(path.lastIndexOf('/', end - 1) + 1, end);
  }
}
