package tap.internal.avro;

import java.lang.annotation.Annotation;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Set;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;
import tap.internal.codec.gen.ClassLayout;
import tap.type.Field;
import tap.type.Kind;
import tap.type.RecordType;

/**
 * Spells the schema of a class that has only Avro's primitives as fields. Avro's own {@link
 * org.apache.avro.Schema} takes longer to initialize than a small pipeline takes to run.
 */
final class FlatSchema {
  private static final Set<Kind> PRIMITIVES =
      EnumSet.of(Kind.BOOLEAN, Kind.INT, Kind.LONG, Kind.FLOAT, Kind.DOUBLE, Kind.STRING);

  private FlatSchema() {}

  /** The text of any type's schema. */
  static String textOf(RecordType<?> type) {
    String flat = spell(type);
    return flat != null ? flat : type.schema().toString();
  }

  /** The text of {@link RecordType#schema}, or null if the type is not such a class. */
  static @Nullable String spell(RecordType<?> type) {
    if (!type.isPlainClass() || type.isNullable() || type.fields().isEmpty()) {
      return null;
    }
    String name = type.name().replace('$', '.');
    for (String part : name.split("\\.", -1)) {
      if (!isLegal(part)) {
        return null;
      }
    }
    int dot = name.lastIndexOf('.');
    StringBuilder head = new StringBuilder("{\"type\":\"record\",\"name\":\"");
    head.append(name, dot + 1, name.length());
    if (dot >= 0) {
      head.append("\",\"namespace\":\"").append(name, 0, dot);
    }
    StringJoiner text = new StringJoiner(",", head.append("\",\"fields\":["), "]}");
    for (Field field : type.fields()) {
      if (!PRIMITIVES.contains(field.type().kind())
          || !isLegal(field.name())
          || hasAvroAnnotation(type, field)) {
        return null;
      }
      String primitive = field.type().kind().name().toLowerCase(Locale.ROOT);
      text.add(
          "{\"name\":\""
              + field.name()
              + "\",\"type\":"
              + (field.type().isNullable()
                  ? "[\"null\",\"" + primitive + "\"],\"default\":null}"
                  : "\"" + primitive + "\"}"));
    }
    return text.toString();
  }

  private static boolean hasAvroAnnotation(RecordType<?> type, Field field) {
    for (Annotation annotation :
        ClassLayout.of(type.javaClass()).fields().get(field.index()).getAnnotations()) {
      if (annotation.annotationType().getName().startsWith("org.apache.avro.")) {
        return true;
      }
    }
    return false;
  }

  private static boolean isLegal(String name) {
    for (int i = 0; i < name.length(); i++) {
      char c = name.charAt(i);
      if (c > 127 || !(c == '_' || Character.isLetter(c) || (i > 0 && Character.isDigit(c)))) {
        return false;
      }
    }
    return !name.isEmpty();
  }
}
