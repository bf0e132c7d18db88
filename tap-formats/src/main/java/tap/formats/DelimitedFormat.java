package tap.formats;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.charset.Charset;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import tap.format.FormatException;
import tap.format.InputFile;
import tap.format.ReadContext;
import tap.format.RecordReader;
import tap.format.RecordWriter;
import tap.format.WriteContext;
import tap.formats.internal.delimited.DelimitedOptions;
import tap.formats.internal.delimited.DelimitedReader;
import tap.formats.internal.delimited.DelimitedWriter;
import tap.formats.internal.delimited.FooterLines;
import tap.formats.internal.delimited.HeaderSearch;
import tap.formats.internal.delimited.RowBoundary;
import tap.formats.internal.delimited.RowScanner;
import tap.formats.internal.delimited.TableColumns;
import tap.formats.internal.delimited.TableLayout;
import tap.formats.internal.nested.Nesting;
import tap.internal.format.NumericTime;
import tap.internal.format.ScalarParser;
import tap.internal.format.TableFormat;
import tap.type.Kind;
import tap.type.RecordType;

/**
 * Rows of delimited text. Start from {@link CsvFormat} or {@link TsvFormat}; each option gives a
 * changed copy.
 *
 * <p>A record's fields are bound to columns by the header's names, file by file. A list is a whole
 * row, and any other type is a single column. An empty cell is null, and {@code ""} is the empty
 * string. A cell for a list, map or record holds JSON.
 */
public sealed class DelimitedFormat implements TableFormat permits CsvFormat, TsvFormat {
  private static final long serialVersionUID = 1;

  private final DelimitedOptions options;

  DelimitedFormat(DelimitedOptions options) {
    this.options = options;
  }

  private DelimitedFormat with(Consumer<DelimitedOptions> change) {
    DelimitedOptions copy = options.copy();
    change.accept(copy);
    return new DelimitedFormat(copy);
  }

  /**
   * The delimiter, an ASCII character. Unless it is named, a header that uses a comma, semicolon,
   * tab or bar in place of the format's own delimiter is followed.
   */
  @Override
  public DelimitedFormat delimiter(char delimiter) {
    if (delimiter > 127 || "\"\r\n".indexOf(delimiter) >= 0) {
      throw new IllegalArgumentException(
          "The delimiter must be one ASCII character other than a quote or a line break");
    }
    return with(
        o -> {
          o.delimiter = delimiter;
          o.delimiterNamed = true;
        });
  }

  /** No header: columns are bound to fields by position. */
  @Override
  public DelimitedFormat withoutHeader() {
    return with(o -> o.header = false);
  }

  /** Quotes are plain text. A value that would need them cannot be written. */
  @Override
  public DelimitedFormat withoutQuoting() {
    return with(o -> o.quoting = false);
  }

  /** Quotes enclose cells, even where a file with tabs or bars could also be read without them. */
  public DelimitedFormat withQuoting() {
    return with(
        o -> {
          o.quoting = true;
          o.quotingNamed = true;
        });
  }

  /**
   * The character that stands before a quote inside quotes, such as Spark's backslash. Together
   * with {@link #withoutQuoting} it reads the dumps of PostgreSQL and MySQL: it then protects any
   * character, {@code \t} and {@code \n} are a tab and a line break, and {@code \N} is null. Such
   * files are not split.
   */
  public DelimitedFormat escape(char escape) {
    if (escape <= ' ' || escape > 126 || Character.isLetterOrDigit(escape)) {
      throw new IllegalArgumentException(
          "The escape character must be an ASCII sign, such as a backslash");
    }
    return with(o -> o.escape = escape == '"' ? '\0' : escape);
  }

  /** Reads rows that leave out their last cells. Those fields get their defaults, or null. */
  public DelimitedFormat allowShortRows() {
    return with(o -> o.shortRows = true);
  }

  /** Passes over the last lines of each file, such as notes or a total. For reading only. */
  public DelimitedFormat skipFooterLines(int lines) {
    if (lines < 0) {
      throw new IllegalArgumentException("skipFooterLines cannot be " + lines);
    }
    return with(o -> o.footerLines = lines);
  }

  /** CSV for machines: no apostrophe is put before a formula, or taken off one. */
  public DelimitedFormat raw() {
    return with(o -> o.guard = false);
  }

  /** Passes over lines at the top of each file, such as a title. For reading only. */
  public DelimitedFormat skipLines(int lines) {
    if (lines < 0) {
      throw new IllegalArgumentException("skipLines cannot be " + lines);
    }
    return with(o -> o.skipLines = lines);
  }

  /** Takes the spaces off text that is not quoted. Numbers and dates always lose theirs. */
  public DelimitedFormat trim() {
    return with(o -> o.trim = true);
  }

  /** Reads a row of empty cells as a record of nulls, in place of skipping it. */
  public DelimitedFormat keepEmptyRows() {
    return with(o -> o.keepEmptyRows = true);
  }

  /** A text, such as {@code NA} or {@code \N}, that is read as null when it is not quoted. */
  public DelimitedFormat nullText(String text) {
    return nullText(new String[] {text});
  }

  /** Several such texts. */
  public DelimitedFormat nullText(String... texts) {
    return with(o -> o.nullTexts = Arrays.stream(texts).filter(text -> !text.isEmpty()).toList());
  }

  /** The marks in numbers: {@code (',', '.')} for 1.234,5. Thousands are read, never written. */
  public DelimitedFormat numberMarks(char decimal, char thousands) {
    return with(o -> o.spelling = o.spelling.withNumberMarks(decimal, thousands));
  }

  /** How dates that are not in ISO 8601 are read: a {@code DateTimeFormatter} pattern. */
  public DelimitedFormat datePattern(String pattern) {
    return with(o -> o.spelling = o.spelling.withDatePattern(pattern));
  }

  /** The time zone of times that are read into an instant but name no zone. */
  public DelimitedFormat zone(ZoneId zone) {
    return with(o -> o.spelling = o.spelling.withZone(zone));
  }

  /**
   * A sign or unit, such as {@code $} or {@code EUR}, that may stand before or after a number. For
   * reading only.
   */
  public DelimitedFormat currency(String sign) {
    return with(o -> o.spelling = o.spelling.withCurrency(sign));
  }

  /**
   * Reads a number in a date or time field as a count of this unit since 1970. For reading only.
   */
  public DelimitedFormat epochUnit(ChronoUnit unit) {
    return with(o -> o.spelling = o.spelling.withNumericTime(NumericTime.epoch(unit)));
  }

  /**
   * Reads a number in a date or time field as a spreadsheet's serial date: 46085 is 4 March 2026.
   */
  public DelimitedFormat serialDates() {
    return serialDates(1900);
  }

  /** The same in the date system of 1900 or, as in old Mac workbooks, of 1904. */
  public DelimitedFormat serialDates(int system) {
    return with(o -> o.spelling = o.spelling.withNumericTime(NumericTime.serial(system)));
  }

  @Override
  public Object folderValue(RecordType<?> type, String value) throws FormatException {
    return ScalarParser.folderValue(type, value, options.spelling);
  }

  /**
   * The charset of files without a byte order mark, in place of UTF-8. Files in other charsets are
   * not split.
   */
  public DelimitedFormat charset(Charset charset) {
    return with(o -> o.text = o.text.withCharset(charset));
  }

  /** The longest row, in place of 16 MiB. */
  public DelimitedFormat maxRecordBytes(int bytes) {
    return with(o -> o.text = o.text.withMaxRecordBytes(bytes));
  }

  /** The deepest nesting of JSON in a cell, in place of 250 levels; at most 500. */
  public DelimitedFormat maxDepth(int levels) {
    return with(o -> o.nesting = new Nesting(levels));
  }

  @Override
  public List<String> extensions() {
    return List.of(options.extension);
  }

  @Override
  public String toString() {
    return options.extension;
  }

  @Override
  public boolean isSplittable(InputFile file, RecordType<?> type) throws IOException {
    return options.escape == 0 && options.text.forFile(file).isUtf8();
  }

  @Override
  public DelimitedFormat forTapFiles() {
    return options.ownFiles ? this : with(o -> o.ownFiles = true);
  }

  /** Rows of strings under the header's names; without a header, lists of strings. */
  @Override
  public RecordType<?> typeOf(InputFile file) throws IOException {
    return typeOf(List.of(file));
  }

  /** Every column of any file. It is null in the files that lack it. */
  @Override
  public RecordType<?> typeOf(List<InputFile> files) throws IOException {
    return options.header
        ? TableColumns.typeOf(files, options)
        : RecordType.listOf(RecordType.of(String.class));
  }

  @Override
  public boolean hasField(InputFile file, String name) throws IOException {
    return options.header && new HeaderSearch(file, options.forFile(file)).hasColumn(name);
  }

  @Override
  public <T> RecordReader<T> reader(
      InputFile file, long start, long end, RecordType<T> type, ReadContext context)
      throws IOException {
    DelimitedOptions own = options.forFile(file);
    TableLayout table = new HeaderSearch(file, own).tableFor(type);
    if (start == 0 && table.titleLines() > 0) {
      context.count("title lines skipped", table.titleLines());
    }
    long stop = Math.min(end, FooterLines.offset(file, own));
    // A split that starts in the footer has no rows, and quotes there mean nothing.
    long first =
        start >= stop
            ? start
            : new RowBoundary(file, table.dialect(), own.text).atOrAfter(start, table.firstRow());
    RowScanner rows = new RowScanner(file, first, table.dialect(), own.text);
    return new DelimitedReader<>(rows, stop, table, type, own, context);
  }

  @Override
  public <T> RecordWriter<T> writer(OutputStream out, RecordType<T> type, WriteContext context)
      throws IOException {
    if (options.skipLines > 0) {
      throw new FormatException("skipLines is for reading: an output would lose its first lines");
    }
    if (options.footerLines > 0) {
      throw new FormatException(
          "skipFooterLines is for reading: an output would lose its last lines");
    }
    return new DelimitedWriter<>(out, type, options, context);
  }

  @Override
  public <T> void join(List<InputFile> parts, OutputStream out, RecordType<T> type)
      throws IOException {
    if (!options.ownFiles) {
      forTapFiles().join(parts, out, type);
      return;
    }
    if (!options.text.isUtf8() || (options.header && type.kind() != Kind.RECORD)) {
      TableFormat.super.join(parts, out, type);
      return;
    }
    try (out) {
      long header = 0;
      for (InputFile part : parts) {
        try (InputStream in = part.open(header)) {
          in.transferTo(out);
        }
        header = header > 0 ? header : new HeaderSearch(part, options).tableFor(type).firstRow();
      }
    }
  }
}
