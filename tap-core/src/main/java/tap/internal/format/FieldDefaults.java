package tap.internal.format;

import java.util.Set;
import org.jspecify.annotations.Nullable;
import tap.format.FormatException;
import tap.internal.type.ClassModel;
import tap.internal.type.Projection;
import tap.internal.type.RowModel;
import tap.internal.type.avro.AvroDefaults;
import tap.type.Field;
import tap.type.Kind;
import tap.type.RecordType;

/**
 * What a field holds when its input lacks it: its {@code @AvroDefault}, the default in its schema,
 * or what a POJO's initialiser gives it.
 */
public final class FieldDefaults {
  private static final Set<Object> ZEROS =
      Set.of(false, (byte) 0, (short) 0, (char) 0, 0, 0L, 0f, 0d);

  /** The default of a field for which none is declared. */
  private static final Default NONE = new Default(false, null, null);

  /** With {@code initialised}, each record takes the value of that field in a new POJO. */
  private record Default(boolean declared, @Nullable Object value, @Nullable Field initialised) {}

  private final RecordType<?> owner;
  private final @Nullable Default[] known;

  /** The defaults of a record type. Each is worked out when it is first needed. For one thread. */
  public FieldDefaults(RecordType<?> type) {
    this.owner = Projection.declared(type);
    this.known = new Default[type.storedFields().size()];
  }

  /** Whether a default is declared for a field. It may be null. */
  public boolean has(Field field) {
    return of(field).declared;
  }

  /** A new instance of a field's default, or null if it has none. */
  public @Nullable Object value(Field field) {
    Default found = of(field);
    if (found.initialised != null) {
      return found.initialised.get(owner.newInstance());
    }
    return found.value == null ? null : field.type().erased().copy(found.value);
  }

  /** Whether the user has a way to give this type's fields a default or an alias. */
  public boolean canBeDeclared() {
    return (owner.isPlainClass() && !owner.isTuple()) || AvroDefaults.hasOwnSchema(owner);
  }

  /** How to let an input lack a field, or have it under another name, as whole sentences. */
  public String advice(Field field, String otherName) {
    if (!canBeDeclared()) {
      return "Rename it in the input, or drop the field";
    }
    if (!owner.isPlainClass()) {
      return "If it was renamed, give the field an alias in the schema. If it may be absent, give it a default there";
    }
    return "If it was renamed, annotate the field with @AvroAlias(alias = "
        + FormatException.quote(otherName)
        + "). If it may be absent, give it a default, as with @AvroDefault(\""
        + (field.type().isNullable() ? "null" : field.type().kind() == Kind.BOOLEAN ? "false" : "0")
        + "\")";
  }

  private Default of(Field field) {
    Default found = known[field.index()];
    if (found == null) {
      found = find(owner.field(field.name()).orElse(null));
      known[field.index()] = found;
    }
    return found;
  }

  private Default find(@Nullable Field field) {
    if (field == null || RowModel.isOptional(owner, field)) {
      return new Default(true, null, null); // Hidden members are optional too.
    }
    if (!owner.isPlainClass()) {
      return AvroDefaults.hasOwnSchema(owner) && AvroDefaults.has(owner, field)
          ? new Default(true, AvroDefaults.of(owner, field), null)
          : NONE;
    }
    String json = ClassModel.annotatedDefault(owner, field.index());
    if (json != null) {
      boolean isNull = json.equals("null") && field.type().isNullable();
      return new Default(true, isNull ? null : AvroDefaults.of(owner, field), null);
    }
    return isInitialised(field) ? new Default(true, null, field) : NONE;
  }

  /** A zero is what a field without an initialiser has too, so it is not taken for a default. */
  private boolean isInitialised(Field field) {
    Object value = owner.isMutable() ? field.get(owner.newInstance()) : null;
    return value != null && (field.type().isNullable() || !ZEROS.contains(value));
  }
}
