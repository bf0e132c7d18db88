package tap.formats.internal.delimited;

import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;
import tap.format.FormatException;
import tap.formats.internal.json.JsonWriter;
import tap.formats.internal.nested.ValuePrinter;
import tap.internal.format.BadValue;
import tap.internal.format.ScalarParser;
import tap.internal.format.text.TextOutput;
import tap.type.Kind;
import tap.type.RecordType;

/** Writes values as cells, with quotes only where a reader needs them. */
final class CellWriter {
  private final TextOutput out;
  private final DelimitedOptions options;
  private final boolean bareNumbers;

  /** Whether to quote what some spreadsheets would take for the delimiter of a CSV file. */
  private final boolean quotesRivals;

  private @Nullable JsonWriter json;
  private long guarded;

  CellWriter(TextOutput out, DelimitedOptions options) {
    this.out = out;
    this.options = options;
    this.quotesRivals = options.quoting && options.delimiter == ',';
    this.bareNumbers = options.nullTexts.isEmpty() && "-0123456789".indexOf(options.delimiter) < 0;
  }

  /** How many cells got a guarding apostrophe. */
  long guarded() {
    return guarded;
  }

  /** Writes a cell, and says whether it shows anything: a row of blanks would be taken as empty. */
  boolean write(RecordType<?> type, @Nullable Object value) throws BadValue {
    Kind kind = type.kind();
    if (value == null) {
      BadValue.checkNullable(type);
      return false;
    }
    if (value instanceof String text && (kind == Kind.STRING || kind == Kind.ANY)) {
      return writeText(text, options.guard, false);
    }
    if (bareNumbers
        && ((value instanceof Long && kind == Kind.LONG)
            || (value instanceof Integer && kind == Kind.INT))) {
      out.number(((Number) value).longValue());
      return true;
    }
    RecordType<?> own = kind == Kind.ANY ? type.typeOf(value) : type;
    if (!own.kind().isScalar()) {
      json = json == null ? new JsonWriter(options.nesting) : json;
      return writeText(json.text(type, value), options.guard, false);
    }
    Object plain = ValuePrinter.plain(type, own, value);
    // A spreadsheet would show 1E+2 as it is, and other tools would take it for a double.
    boolean round =
        plain instanceof BigDecimal decimal && decimal.scale() < 0 && decimal.scale() > -100;
    String text = ValuePrinter.scalarText(own, round ? ((BigDecimal) plain).setScale(0) : plain);
    return own.kind().isNumber()
        ? writeText(text.replace('.', options.spelling.decimalMark()), false, false)
        : writeText(text, options.guard, false);
  }

  /** Writes a column's name so that no reader takes a part of it for a delimiter or padding. */
  void writeName(String name) throws BadValue {
    boolean confusing =
        !ScalarParser.unpadded(name).equals(name)
            || name.equals("sep=")
            || name.chars().anyMatch(c -> FileTop.USUAL_DELIMITERS.indexOf(c) >= 0);
    writeText(name, options.guard, confusing && options.quoting);
  }

  private boolean writeText(String original, boolean guard, boolean alwaysQuote) throws BadValue {
    String text = original;
    if (guard && FormulaGuard.isNeeded(text)) {
      text = "'" + text;
      guarded++;
    }
    boolean blank = text.isBlank();
    boolean quote = alwaysQuote || needsQuotes(text, blank);
    if (quote && !options.quoting) {
      throw new BadValue(
          original, "needs quotes to be read back, but the format is withoutQuoting()");
    }
    try {
      out.text(
          quote
              ? '"' + escaped(text) + '"'
              : options.escape == 0 || options.quoting ? text : escaped(text));
    } catch (FormatException unwritable) {
      throw new BadValue(unwritable.reason());
    }
    return quote || !blank;
  }

  private String escaped(String text) {
    if (options.escape == 0) {
      return text.replace("\"", "\"\"");
    }
    String escape = String.valueOf(options.escape);
    String doubled = text.replace(escape, escape + escape);
    return options.quoting ? doubled.replace("\"", escape + '"') : doubled;
  }

  /** Writes text in quotes, if the format has them. */
  void writeQuoted(String text) throws BadValue {
    writeText(text, options.guard, options.quoting);
  }

  private boolean needsQuotes(String text, boolean blank) {
    if (text.isEmpty()
        || (blank && options.quoting)
        || text.charAt(0) == '\uFEFF'
        || options.nullTexts.contains(text)) {
      return true;
    }
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (c == options.delimiter
          || (quotesRivals && (c == ';' || c == '\t'))
          || (c <= '"' && (c == '\n' || c == '\r' || (c == '"' && isSpecialQuote(text))))) {
        return true;
      }
    }
    return options.trim && !ScalarParser.unpadded(text).equals(text);
  }

  /** In TSV a quote inside a cell is plain text, so that tools such as cut see the value. */
  private boolean isSpecialQuote(String text) {
    if (!options.quoting || options.delimiter != '\t') {
      return options.quoting;
    }
    int first = 0;
    while (text.charAt(first) == ' ') {
      first++;
    }
    return text.charAt(first) == '"';
  }
}
