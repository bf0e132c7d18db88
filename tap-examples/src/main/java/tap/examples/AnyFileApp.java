package tap.examples;

import java.nio.charset.Charset;
import java.util.Locale;
import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import tap.Pipe;
import tap.TapApp;
import tap.TapException;
import tap.format.Format;
import tap.format.text.TextFormat;
import tap.formats.DelimitedFormat;
import tap.formats.ValueFormat;

/** An application that reads files of any format without a class. Its options are the formats'. */
abstract class AnyFileApp extends TapApp {
  @Option(
      names = "--format",
      paramLabel = "EXT",
      description = "The input's format, such as csv, if its name does not say.")
  @Nullable String format;

  @Option(
      names = "--charset",
      paramLabel = "NAME",
      description = "The charset of a text input, such as windows-1252.")
  @Nullable String charset;

  @Option(
      names = "--max-record-bytes",
      paramLabel = "N",
      description = "The longest record of a text input.")
  int maxRecordBytes;

  @Option(
      names = "--max-depth",
      paramLabel = "N",
      description = "The deepest nesting in JSON or EDN.")
  int maxDepth;

  @Option(names = "--delimiter", paramLabel = "CHAR", description = "The delimiter of a table.")
  @Nullable String delimiter;

  @Option(names = "--skip-lines", paramLabel = "N", description = "Lines above a table's header.")
  int skipLines;

  @Option(names = "--without-header", description = "The table has no header.")
  boolean withoutHeader;

  @Option(names = "--without-quoting", description = "Quotes in the table are plain text.")
  boolean withoutQuoting;

  @Option(
      names = "--with-quoting",
      description = "Quotes in the table enclose cells, even across lines.")
  boolean withQuoting;

  @Option(
      names = "--escape",
      paramLabel = "CHAR",
      description = "The table's escape character, such as a backslash.")
  @Nullable Character escape;

  @Option(
      names = "--allow-short-rows",
      description = "The table's rows may leave out their last cells.")
  boolean allowShortRows;

  @Option(
      names = "--skip-footer-lines",
      paramLabel = "N",
      description = "Lines under a table's last row.")
  int skipFooterLines;

  @Option(
      names = "--array-at",
      paramLabel = "POINTER",
      description = "Where a JSON document has its records, such as /data.")
  @Nullable String arrayAt;

  @Option(names = "--trim", description = "Take the spaces off a table's cells.")
  boolean trim;

  @Option(names = "--keep-empty-rows", description = "Read a table's empty rows as nulls.")
  boolean keepEmptyRows;

  @Option(
      names = "--raw",
      description = "Read and write CSV without the apostrophe that guards a formula.")
  boolean raw;

  /** The input, whose type is found when it runs. */
  final Pipe<Object> input(String path) {
    return withFormat(new Pipe<>(path), path);
  }

  /** The input with the type that its files describe, which is worked out now, and only once. */
  final Pipe<Object> typedInput(String path) {
    return withFormat(Pipe.of(input(path).type()).at(path), path);
  }

  private Pipe<Object> withFormat(Pipe<Object> input, String path) {
    Format named = format == null ? null : requireFormat(format);
    boolean forTables =
        delimiter != null
            || skipLines > 0
            || withoutHeader
            || withoutQuoting
            || withQuoting
            || escape != null
            || allowShortRows
            || skipFooterLines > 0
            || trim
            || keepEmptyRows;
    boolean forText =
        forTables || charset != null || maxRecordBytes > 0 || maxDepth > 0 || arrayAt != null;
    if (named == null && !forText && !raw) {
      return input;
    }
    Format chosen = named == null ? formatOf(path) : named;
    if (chosen instanceof DelimitedFormat table) {
      return input.format(withOptions(table));
    } else if (chosen instanceof ValueFormat values && !forTables) {
      return input.format(withOptions(values));
    } else if (chosen instanceof TextFormat text && !forTables) {
      return input.format(withOptions(text));
    } else if (forText) {
      throw new TapException(
          "These options are for "
              + (forTables ? "tables" : "text")
              + ". If "
              + path
              + " is such a file, name its format, as in --format tsv");
    }
    return chosen == null ? input : input.format(chosen);
  }

  private Format withOptions(DelimitedFormat format) {
    DelimitedFormat table = format.skipLines(skipLines).skipFooterLines(skipFooterLines);
    if (delimiter != null) {
      String sign = delimiter.equals("\\t") ? "\t" : delimiter;
      if (sign.length() != 1 || sign.charAt(0) > 127 || "\"\r\n".contains(sign)) {
        throw new TapException(
            "--delimiter takes one ASCII character other than a quote, or \\t for a tab");
      }
      table = table.delimiter(sign.charAt(0));
    }
    table = withoutHeader ? table.withoutHeader() : table;
    table = withoutQuoting ? table.withoutQuoting() : table;
    table = withQuoting ? table.withQuoting() : table;
    table = escape == null ? table : table.escape(escape);
    table = allowShortRows ? table.allowShortRows() : table;
    table = trim ? table.trim() : table;
    table = keepEmptyRows ? table.keepEmptyRows() : table;
    table = raw ? table.raw() : table;
    table = charset == null ? table : table.charset(charset(charset));
    return maxRecordBytes > 0 ? table.maxRecordBytes(maxRecordBytes) : table;
  }

  private Format withOptions(ValueFormat format) {
    ValueFormat values = charset == null ? format : format.charset(charset(charset));
    values = arrayAt == null ? values : values.arrayAt(arrayAt);
    values = maxDepth > 0 ? values.maxDepth(maxDepth) : values;
    return maxRecordBytes > 0 ? values.maxRecordBytes(maxRecordBytes) : values;
  }

  private Format withOptions(TextFormat format) {
    TextFormat text = charset == null ? format : format.charset(charset(charset));
    return maxRecordBytes > 0 ? text.maxRecordBytes(maxRecordBytes) : text;
  }

  private static Charset charset(String name) {
    try {
      return Charset.forName(name);
    } catch (IllegalArgumentException unknown) {
      throw new TapException(
          "There is no charset " + name + ". Usual ones: UTF-8, UTF-16, windows-1252");
    }
  }

  static Format requireFormat(String extension) {
    Format format = formatOf("." + extension);
    if (format == null) {
      throw new TapException(
          "There is no format " + extension + ". Name one by its extension, such as tsv or jsonl");
    }
    return format;
  }

  /** The format of a path's extension, if it has one. */
  static @Nullable Format formatOf(String path) {
    String extension =
        path.toLowerCase(Locale.ROOT)
            .replaceFirst("\\.(gz|zst|bz2|xz)$", "")
            .replaceFirst("(?s).*\\.", "");
    if (new TextFormat().extensions().contains(extension)) {
      return new TextFormat();
    }
    for (Format format : ServiceLoader.load(Format.class)) {
      if (format.extensions().contains(extension)) {
        return format;
      }
    }
    return null;
  }
}
