package tap.formats.internal.edn;

import java.util.Map;
import java.util.regex.Pattern;
import tap.formats.internal.nested.Nesting;
import tap.formats.internal.nested.ValuePrinter;
import tap.internal.format.BadValue;
import tap.type.Kind;
import tap.type.RecordType;

/** Spells values as EDN: records as maps with keyword keys, enums as keywords, lists as vectors. */
public final class EdnWriter extends ValuePrinter {
  private static final String PART = "[\\p{L}_*!?$%&=<>][\\p{L}\\d_*!?$%&=<>.+-]*";
  private static final Pattern KEYWORD = Pattern.compile(PART + "(/" + PART + ")?");

  public EdnWriter(Nesting nesting) {
    super(nesting);
  }

  @Override
  protected void writeNull() {
    out.append("nil");
  }

  @Override
  protected void writeScalar(RecordType<?> type, Object value) throws BadValue {
    String text = scalarText(type, value);
    switch (type.kind()) {
      case BOOLEAN, BYTE, SHORT, INT, LONG -> out.append(text);
      case FLOAT, DOUBLE ->
          out.append(isNotFinite(value) ? "##" + text.replace("Infinity", "Inf") : text);
      case BIG_INTEGER -> out.append(text).append('N');
      case DECIMAL -> out.append(text).append('M');
      case ENUM -> writeKeyword(text);
      case UUID -> writeTagged("#uuid ", text);
      // An #inst has a year of four digits.
      case INSTANT -> writeTagged(Character.isDigit(text.charAt(0)) ? "#inst " : "", text);
      default -> writeString(text);
    }
  }

  private void writeTagged(String tag, String text) {
    out.append(tag);
    writeString(text);
  }

  private void writeKeyword(String name) {
    if (KEYWORD.matcher(name).matches()) {
      out.append(':').append(name);
    } else {
      writeString(name);
    }
  }

  @Override
  protected void writeName(String name) {
    writeKeyword(name);
    out.append(' ');
  }

  @Override
  protected void writeMap(RecordType<?> type, Map<?, ?> map, int depth) throws BadValue {
    out.append('{');
    String separator = "";
    for (Map.Entry<?, ?> entry : map.entrySet()) {
      if (entry.getKey() == null) {
        throw BadValue.nullKey();
      }
      out.append(separator);
      separator = entrySeparator();
      write(type.mapKey(), entry.getKey(), depth + 1);
      out.append(' ');
      write(type.mapValue(), entry.getValue(), depth + 1);
    }
    out.append('}');
  }

  @Override
  public String opening(Kind collection) {
    return collection == Kind.SET ? "#{" : "[";
  }

  @Override
  protected char closing(Kind collection) {
    return collection == Kind.SET ? '}' : ']';
  }

  @Override
  protected String itemSeparator() {
    return " ";
  }

  @Override
  protected String entrySeparator() {
    return ", ";
  }
}
