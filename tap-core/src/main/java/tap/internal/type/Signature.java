package tap.internal.type;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import tap.internal.type.avro.AvroModel;
import tap.type.Field;
import tap.type.RecordType;
import tap.type.TypeException;

/** Spells out a type's whole structure, which also resolves, and so checks, every field in it. */
public final class Signature {
  private final StringBuilder text = new StringBuilder();
  private final Map<RecordType<?>, Integer> seen = new HashMap<>();
  private int depth;

  private Signature() {}

  public static String of(RecordType<?> type) {
    Signature signature = new Signature();
    signature.add(type);
    return signature.text.toString();
  }

  private void add(RecordType<?> type) {
    switch (type.kind()) {
      case RECORD -> addRecord(type);
      case ENUM -> text.append(type.name()).append(type.symbols());
      case LIST, SET, ARRAY -> addParts(type, List.of(type.element()));
      case MAP -> addParts(type, List.of(type.mapKey(), type.mapValue()));
      case UNION -> addParts(type, type.branches());
      default -> text.append(type.kind().label());
    }
    if (type.isNullable()) {
      text.append('?');
    }
  }

  private void addParts(RecordType<?> type, List<RecordType<?>> parts) {
    text.append(type.javaClass().getTypeName()).append('<');
    for (int i = 0; i < parts.size(); i++) {
      text.append(i == 0 ? "" : ",");
      add(parts.get(i));
    }
    text.append('>');
  }

  private void addRecord(RecordType<?> type) {
    Integer earlier = seen.putIfAbsent(type.nonNull(), seen.size());
    text.append(type.name());
    if (earlier != null) {
      text.append('#').append(earlier);
      return;
    }
    if (type instanceof StructType<?> struct && struct.model() instanceof AvroModel<?> avro) {
      text.append(avro.schema()); // It has all: logical types, defaults and aliases too.
      return;
    }
    if (++depth > 200) {
      throw new TypeException(
          type.name()
              + " nests more than 200 different types, or grows without end. Declare the innermost field as Object");
    }
    text.append('{');
    for (Field field : type.fields()) {
      text.append(field.index() == 0 ? "" : ",").append(field.name());
      addAnnotations(type, field);
      text.append(':');
      add(field.type());
    }
    text.append('}');
    depth--;
  }

  /** They decide what is read and written, so a change to one must make outputs stale. */
  private void addAnnotations(RecordType<?> type, Field field) {
    if (!field.storedName().equals(field.name())) {
      text.append(" as ").append(field.storedName());
    }
    if (!field.aliases().isEmpty()) {
      text.append(field.aliases());
    }
    String json = type.isPlainClass() ? ClassModel.annotatedDefault(type, field.index()) : null;
    if (json != null) {
      text.append('=').append(json);
    }
  }
}
