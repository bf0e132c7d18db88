package tap.formats.internal.json;

import java.util.Map;
import tap.formats.internal.nested.Nesting;
import tap.formats.internal.nested.ValuePrinter;
import tap.internal.format.BadValue;
import tap.type.Kind;
import tap.type.RecordType;

/** Spells values as JSON. NaN and the infinities, which JSON lacks, become strings. */
public final class JsonWriter extends ValuePrinter {
  public JsonWriter(Nesting nesting) {
    super(nesting);
  }

  @Override
  protected void writeNull() {
    out.append("null");
  }

  @Override
  protected void writeScalar(RecordType<?> type, Object value) throws BadValue {
    if (type.kind() == Kind.BOOLEAN || (type.kind().isNumber() && !isNotFinite(value))) {
      out.append(scalarText(type, value));
    } else {
      writeString(scalarText(type, value));
    }
  }

  @Override
  protected void writeName(String name) {
    writeString(name);
    out.append(':');
  }

  @Override
  protected void writeMap(RecordType<?> type, Map<?, ?> map, int depth) throws BadValue {
    RecordType<?> keyType = type.mapKey();
    boolean object =
        keyType.kind().isScalar()
            || (keyType.kind() == Kind.ANY
                && map.keySet().stream().allMatch(String.class::isInstance));
    out.append(object ? '{' : '[');
    String separator = "";
    for (Map.Entry<?, ?> entry : map.entrySet()) {
      Object key = entry.getKey();
      if (key == null) {
        throw BadValue.nullKey();
      }
      out.append(separator);
      separator = ",";
      if (object) {
        RecordType<?> own = keyType.typeOf(key);
        writeName(scalarText(own, plain(keyType, own, key)));
        write(type.mapValue(), entry.getValue(), depth + 1);
      } else {
        nesting.check(depth + 1);
        out.append('[');
        write(keyType, key, depth + 2);
        out.append(',');
        write(type.mapValue(), entry.getValue(), depth + 2);
        out.append(']');
      }
    }
    out.append(object ? '}' : ']');
  }

  @Override
  protected String opening(Kind collection) {
    return "[";
  }

  @Override
  protected char closing(Kind collection) {
    return ']';
  }

  @Override
  protected String itemSeparator() {
    return ",";
  }

  @Override
  protected String entrySeparator() {
    return ",";
  }
}
