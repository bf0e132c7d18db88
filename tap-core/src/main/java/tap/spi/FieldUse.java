package tap.spi;

import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import tap.type.BoundKey;
import tap.type.KeyPart;
import tap.type.RecordType;

/**
 * What some code looks at in a value: all of it, or only whether it is null and parts of some
 * fields. The other fields may be left blank without the code noticing. Immutable.
 */
public final class FieldUse implements Serializable {
  private static final long serialVersionUID = 1;

  /** The whole value. */
  public static final FieldUse ALL = new FieldUse(null);

  /** No field: only whether the value is null. */
  public static final FieldUse NONE = new FieldUse(new TreeMap<>());

  /** How a phase that a library declares uses its inputs. See {@code Phase.uses}. */
  public interface Declaration {
    /** The use of each of the phase's inputs, in order, given the use of its output. */
    List<FieldUse> ofInputs(FieldUse output, Analysis analysis);
  }

  /** Finds uses in bytecode. Where it cannot follow a value, the answer is {@link #ALL}. */
  public interface Analysis {
    /**
     * How a function uses each of its arguments.
     *
     * @param face the functional interface through which it is called
     * @param arguments the type of each argument before any {@code TapContext}; for an {@code
     *     Iterable}, that of its elements
     * @param result the use of what the function returns, or writes to its context
     */
    List<FieldUse> of(
        Class<?> face, Object function, List<RecordType<?>> arguments, FieldUse result);

    /** How one part of a key uses a record, given the use of the part's value. */
    FieldUse of(KeyPart<?> part, FieldUse value);

    /** How a key uses a record. */
    default FieldUse of(BoundKey<?, ?> key) {
      FieldUse use = NONE;
      for (KeyPart<?> part : key.parts()) {
        use = use.plus(of(part, ALL));
      }
      return use;
    }
  }

  /** In the order of their names; null for all. */
  @SuppressWarnings("serial")
  private final @Nullable Map<String, FieldUse> fields;

  private FieldUse(@Nullable Map<String, FieldUse> fields) {
    this.fields = fields;
  }

  /** The use of a record in whose field of this name there is a value that is used in this way. */
  public FieldUse inField(String name) {
    return new FieldUse(new TreeMap<>(Map.of(name, this)));
  }

  /** What either use looks at. */
  public FieldUse plus(FieldUse other) {
    if (fields == null || other.fields == null) {
      return ALL;
    }
    TreeMap<String, FieldUse> both = new TreeMap<>(fields);
    for (Map.Entry<String, FieldUse> field : other.fields.entrySet()) {
      FieldUse own = both.get(field.getKey());
      both.put(field.getKey(), own == null ? field.getValue() : own.plus(field.getValue()));
    }
    return new FieldUse(both);
  }

  /** Whether the whole value is used. */
  public boolean isAll() {
    return fields == null;
  }

  /** The use of a field; null if it may be left blank. */
  public @Nullable FieldUse field(String name) {
    return fields == null ? ALL : fields.get(name);
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof FieldUse use && Objects.equals(fields, use.fields);
  }

  @Override
  public int hashCode() {
    return Objects.hashCode(fields);
  }

  /** The fields in the order of their names, as in {@code first(day, id), total}. */
  @Override
  public String toString() {
    if (fields == null) {
      return "all fields";
    }
    StringJoiner text = new StringJoiner(", ").setEmptyValue("no field");
    for (Map.Entry<String, FieldUse> field : fields.entrySet()) {
      FieldUse inner = field.getValue();
      text.add(inner.isAll() ? field.getKey() : field.getKey() + "(" + inner + ")");
    }
    return text.toString();
  }
}
