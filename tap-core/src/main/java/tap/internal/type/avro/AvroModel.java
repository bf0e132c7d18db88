package tap.internal.type.avro;

import java.lang.reflect.Constructor;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.List;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.generic.IndexedRecord;
import org.apache.avro.specific.SpecificRecordBase;
import org.jspecify.annotations.Nullable;
import tap.internal.type.Mismatch;
import tap.type.Kind;
import tap.type.RecordModel;
import tap.type.TypeException;

/** A generic or generated Avro record. It holds Avro's own forms and shows the usual Java ones. */
public final class AvroModel<T> implements RecordModel<T> {
  private static final long serialVersionUID = 1L;

  private static final ClassValue<Constructor<?>> CONSTRUCTORS =
      new ClassValue<>() {
        @Override
        protected Constructor<?> computeValue(Class<?> type) {
          try {
            Constructor<?> constructor = type.getDeclaredConstructor();
            constructor.setAccessible(true);
            return constructor;
          } catch (NoSuchMethodException e) {
            throw new TypeException(type.getName() + " needs a constructor without parameters", e);
          }
        }
      };

  private final Schema schema;
  private final Class<T> javaClass;
  private final transient AvroTypes types;
  private transient volatile AvroForm @Nullable [] forms;
  private transient @Nullable Schema lastAccepted;

  AvroModel(Schema schema, Class<T> javaClass, AvroTypes types) {
    this.schema = schema;
    this.javaClass = javaClass;
    this.types = types;
  }

  private Object readResolve() {
    return new AvroModel<>(schema, javaClass, new AvroTypes(isGeneric() ? null : javaClass, true));
  }

  static Object instantiate(Class<?> generated) {
    try {
      return CONSTRUCTORS.get(generated).newInstance();
    } catch (ReflectiveOperationException e) {
      throw new TypeException("Cannot create a " + generated.getName(), e);
    }
  }

  public Schema schema() {
    return schema;
  }

  private boolean isGeneric() {
    return javaClass == GenericRecord.class;
  }

  @Override
  public Class<T> javaClass() {
    return javaClass;
  }

  @Override
  public String name() {
    return schema.getFullName();
  }

  @Override
  public List<Member> members() {
    return schema.getFields().stream().map(this::member).toList();
  }

  private Member member(Schema.Field field) {
    String name = AvroNames.original(field);
    return new Member(name, types.type(field.schema()), name, List.copyOf(field.aliases()));
  }

  private AvroForm[] forms() {
    AvroForm[] known = forms;
    if (known == null) {
      known =
          schema.getFields().stream()
              .map(
                  field ->
                      AvroForm.of(
                          field.schema(),
                          types.type(field.schema()),
                          types,
                          scalar -> isConverted(field, scalar)))
              .toArray(AvroForm[]::new);
      forms = known;
    }
    return known;
  }

  /** What a generated class holds for a logical type depends on how it was generated. */
  private boolean isConverted(Schema.Field field, Schema scalar) {
    Kind kind = AvroScalars.kind(scalar);
    if (kind == Kind.BYTES || !(newInstance() instanceof SpecificRecordBase generated)) {
      return false;
    }
    String declared =
        Arrays.stream(javaClass.getDeclaredFields())
            .filter(each -> !Modifier.isStatic(each.getModifiers()))
            .skip(field.pos())
            .map(each -> each.getGenericType().getTypeName())
            .findFirst()
            .orElse("");
    return declared.contains(Object.class.getName())
        ? generated.getSpecificData().getConversionFor(scalar.getLogicalType()) != null
        : declared.contains(kind.javaClass().getName());
  }

  @Override
  public @Nullable Object get(T record, int member) {
    check(record);
    Object datum = ((IndexedRecord) record).get(member);
    try {
      return datum == null ? null : forms()[member].toJava(datum);
    } catch (TypeException e) {
      throw inField(member, e);
    }
  }

  @Override
  public void set(T record, int member, @Nullable Object value) {
    check(record);
    try {
      ((IndexedRecord) record).put(member, value == null ? null : forms()[member].toAvro(value));
    } catch (TypeException e) {
      throw inField(member, e);
    }
  }

  private TypeException inField(int member, TypeException e) {
    return new TypeException(
        this + "." + schema.getFields().get(member).name() + ": " + e.getMessage(), e);
  }

  @Override
  public T create(@Nullable Object[] values) {
    T record = newInstance();
    for (int i = 0, n = forms().length; i < n; i++) {
      set(record, i, values[i]);
    }
    return record;
  }

  @Override
  @SuppressWarnings("ReferenceEquality") // Spares a deep comparison for each record.
  public void check(Object record) {
    if (!isGeneric()) {
      RecordModel.super.check(record);
      return;
    }
    if (!(record instanceof IndexedRecord indexed)) {
      throw Mismatch.of(javaClass, record);
    }
    Schema found = indexed.getSchema();
    if (found != schema && found != lastAccepted) {
      if (!found.equals(schema)) {
        throw new TypeException(
            "A record has the schema "
                + found
                + ", but its declared type has "
                + schema
                + ". Build it with the declared schema");
      }
      lastAccepted = found;
    }
  }

  @Override
  public boolean isMutable() {
    return true;
  }

  @Override
  @SuppressWarnings("unchecked")
  public T newInstance() {
    return (T) (isGeneric() ? new GenericData.Record(schema) : instantiate(javaClass));
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof AvroModel<?> model
        && javaClass == model.javaClass
        && schema.equals(model.schema);
  }

  @Override
  public int hashCode() {
    return schema.getFullName().hashCode();
  }

  @Override
  public String toString() {
    return schema.getName();
  }
}
