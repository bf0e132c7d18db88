package tap.internal.type.avro;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** Spells names as Avro allows: letters, digits and underscores, not starting with a digit. */
public final class AvroNames {
  private AvroNames() {}

  /** The field property that keeps a name which had to be respelled. */
  private static final String ORIGINAL = "tap.name";

  /** The record that holds a value under {@link RecordType#any} which is no Avro primitive. */
  public static final String VALUE = "tap.Value";

  /** Distinct legal names for distinct names. Those that are already legal stay as they are. */
  public static List<String> legal(List<String> names) {
    Set<String> taken = new HashSet<>(names);
    List<String> legal = new ArrayList<>();
    for (String name : names) {
      legal.add(legal(name).equals(name) ? name : unique(legal(name), taken));
    }
    return legal;
  }

  /** A field under a legal name, which remembers the name that it stands for. */
  public static Schema.Field field(
      String legal, String original, Schema schema, @Nullable Object defaultValue) {
    Schema.Field field = new Schema.Field(legal, schema, null, defaultValue);
    if (!legal.equals(original)) {
      field.addProp(ORIGINAL, original);
    }
    return field;
  }

  /** The name that a field stands for. */
  public static String original(Schema.Field field) {
    return Objects.requireNonNullElse(field.getProp(ORIGINAL), field.name());
  }

  static String legal(String name) {
    String replaced = name.replaceAll("[^A-Za-z0-9_]", "_");
    return replaced.isEmpty() || Character.isDigit(replaced.charAt(0)) ? "_" + replaced : replaced;
  }

  /** Takes the first free one of {@code name}, {@code name_2} and so on. */
  static String unique(String name, Set<String> taken) {
    String free = name;
    for (int n = 2; !taken.add(free); n++) {
      free = name + "_" + n;
    }
    return free;
  }
}
