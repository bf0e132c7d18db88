package tap.type;

import java.io.Serializable;
import java.lang.reflect.Type;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericRecord;
import org.jspecify.annotations.Nullable;
import tap.internal.type.AnyType;
import tap.internal.type.ClassModel;
import tap.internal.type.CollectionType;
import tap.internal.type.JavaTypes;
import tap.internal.type.MapType;
import tap.internal.type.Mismatch;
import tap.internal.type.RowModel;
import tap.internal.type.ScalarType;
import tap.internal.type.Signature;
import tap.internal.type.StructType;
import tap.internal.type.TypeTraits;
import tap.internal.type.ValueOrder;
import tap.internal.type.avro.AvroSchemas;
import tap.internal.type.avro.AvroTypes;

/**
 * The type of a pipe's records, of a field or of a key: its structure, its order and its Avro
 * schema. Immutable and safe to share. Two types are equal when their classes and structure are.
 *
 * <p>A method that belongs to another {@link #kind} throws {@link TypeException}.
 */
public abstract class RecordType<T> implements Serializable, Cloneable {
  private static final long serialVersionUID = 1L;

  /** The deepest that values of recursive types, and values under {@link #any}, may nest. */
  public static final int MAX_DEPTH = 500;

  private final Kind kind;
  private final Class<?> javaClass;
  private boolean nullable;
  private transient volatile @Nullable Schema schema;

  /** This type with the opposite nullability. */
  private transient volatile @Nullable RecordType<T> twin;

  /** Only Tap extends this class. To add a family of records, implement {@link RecordModel}. */
  protected RecordType(Kind kind, Class<?> javaClass) {
    this.kind = kind;
    this.javaClass = javaClass;
  }

  /**
   * The type of a POJO, Java record, Avro generated class, Protobuf message or any field class.
   *
   * @throws TypeException if Tap cannot store the class; the message gives the fix
   */
  public static <T> RecordType<T> of(Class<T> javaClass) {
    return of((Type) javaClass).unchecked();
  }

  /** The type of a generic type such as {@code Map<String, List<Long>>}. */
  public static RecordType<?> of(Type type) {
    return checked(JavaTypes.resolve(type, Map.of()));
  }

  /** The type of the generic records of an Avro record schema. */
  public static RecordType<GenericRecord> of(Schema schema) {
    return AvroTypes.ofRecord(schema).unchecked();
  }

  /** The type that a {@link TypeProvider} describes with a model. */
  public static <T> RecordType<T> ofModel(RecordModel<T> model) {
    return new StructType<>(model);
  }

  /** The type of the values of any Avro schema, not only a record's. */
  public static RecordType<?> ofSchema(Schema schema) {
    return AvroTypes.of(schema);
  }

  /** The type of a scalar kind other than {@link Kind#ENUM}. */
  public static RecordType<?> ofScalar(Kind kind) {
    return ScalarType.of(kind);
  }

  /** Lists, whose elements may be null. */
  public static <E> RecordType<List<E>> listOf(RecordType<E> element) {
    return new CollectionType<>(Kind.LIST, List.class, element.nullable());
  }

  /** Sets, which keep the order of their elements. */
  public static <E> RecordType<Set<E>> setOf(RecordType<E> element) {
    return new CollectionType<>(Kind.SET, Set.class, element.nullable());
  }

  /** Maps, which keep the order of their entries. A value may be null; a key may not. */
  public static <K, V> RecordType<Map<K, V>> mapOf(RecordType<K> key, RecordType<V> value) {
    return new MapType<>(Map.class, key, value.nullable());
  }

  /** Pairs, with the fields {@code first} and {@code second}. */
  public static <A, B> RecordType<Pair<A, B>> pair(RecordType<A> first, RecordType<B> second) {
    return ClassModel.type(Pair.class, List.of(first.nullable(), second.nullable())).unchecked();
  }

  /** Rows with these columns, each of which may be null. */
  public static RecordType<Row> tuple(List<String> names, List<? extends RecordType<?>> types) {
    return new StructType<>(RowModel.of(names, types, List.of()));
  }

  /**
   * Null or any supported value, stored with its own type. Whole numbers are equal by value
   * whatever their class, and come back in the class they had; 1 does not equal 1.0.
   */
  public static RecordType<Object> any() {
    return AnyType.INSTANCE;
  }

  private static RecordType<?> checked(RecordType<?> type) {
    Signature.of(type);
    return type;
  }

  /** What sort of value this is. */
  public final Kind kind() {
    return kind;
  }

  /** The class of the values; the wrapper class for a primitive. */
  public final Class<?> javaClass() {
    return javaClass;
  }

  /** Whether null is a value of this type. */
  public final boolean isNullable() {
    return nullable;
  }

  /** This type with null among its values. */
  public final RecordType<T> nullable() {
    return withNull(true);
  }

  /** This type without null. {@link #any} always has null. */
  public final RecordType<T> nonNull() {
    return kind == Kind.ANY ? this : withNull(false);
  }

  private RecordType<T> withNull(boolean allowed) {
    if (nullable == allowed) {
      return this;
    }
    RecordType<T> known = twin;
    return known != null ? known : onlyTwin();
  }

  private synchronized RecordType<T> onlyTwin() {
    if (twin != null) {
      return twin;
    }
    try {
      RecordType<T> other = ((RecordType<?>) clone()).unchecked();
      other.nullable = !nullable;
      other.schema = null;
      other.twin = this;
      twin = other;
      return other;
    } catch (CloneNotSupportedException e) {
      throw new AssertionError(e);
    }
  }

  /** This type for code that holds its values as objects. Nothing is checked. */
  public final RecordType<Object> erased() {
    return unchecked();
  }

  @SuppressWarnings("unchecked")
  final <U> RecordType<U> unchecked() {
    return (RecordType<U>) this;
  }

  /** The full name of a record or enum; otherwise the same as {@link #toString}. */
  public String name() {
    return describe();
  }

  /** The fields of a record in declaration order, inherited ones first. Empty for other kinds. */
  public List<Field> fields() {
    return List.of();
  }

  /** The fields, and then any {@linkplain RecordModel#hiddenMembers hidden ones}. */
  public List<Field> storedFields() {
    return fields();
  }

  /** The field with exactly this name. */
  public final Optional<Field> field(String name) {
    for (Field field : fields()) {
      if (field.name().equals(name)) {
        return Optional.of(field);
      }
    }
    return Optional.empty();
  }

  /** A record with these values, in the order of {@link #fields}. Does not keep the array. */
  public T create(@Nullable Object[] fieldValues) {
    throw isNot("a record");
  }

  /** Whether this is a POJO or Java record, whose fields are those of its class. */
  public boolean isPlainClass() {
    return false;
  }

  /** Whether this is a {@link Pair} or a {@link Row}. */
  public final boolean isTuple() {
    return javaClass == Pair.class || javaClass == Row.class;
  }

  /**
   * Throws a {@link TypeException} if storing this value field by field would lose part of it, as
   * with an instance of a subclass. A writer calls it on each record before it reads the fields.
   */
  public void check(Object value) {
    if (!javaClass.isInstance(value)) {
      throw Mismatch.of(javaClass, value);
    }
  }

  /** The standard text of a scalar: ISO 8601 for times, Base64 for bytes, an enum's name. */
  public String format(Object value) {
    throw isNot("a scalar");
  }

  /**
   * The scalar whose {@linkplain #format standard text} this is.
   *
   * @throws TypeException if the text is not such a value
   */
  public T parse(String text) {
    throw isNot("a scalar");
  }

  /** The type of the elements of a list, set or array. */
  public RecordType<?> element() {
    throw isNot("a list, set or array");
  }

  /** The elements of a list, set or array, not copied. */
  public Collection<?> elements(Object value) {
    throw isNot("a list, set or array");
  }

  /** A list, set or array of the declared class with these elements. May keep the given list. */
  public T collect(List<?> elements) {
    throw isNot("a list, set or array");
  }

  /** The type of a map's keys. */
  public RecordType<?> mapKey() {
    throw isNot("a map");
  }

  /** The type of a map's values. */
  public RecordType<?> mapValue() {
    throw isNot("a map");
  }

  /** An empty map of the declared class. */
  public Map<@Nullable Object, @Nullable Object> newMap() {
    throw isNot("a map");
  }

  /** The names of an enum's constants, in order. */
  public List<String> symbols() {
    throw isNot("an enum");
  }

  /** The position of an enum value among {@link #symbols}. */
  public int symbolIndex(Object value) {
    throw isNot("an enum");
  }

  /** The enum value at a position among {@link #symbols}. */
  public T symbolValue(int index) {
    throw isNot("an enum");
  }

  /** The alternatives of a union, other than null. */
  public List<RecordType<?>> branches() {
    throw isNot("a union");
  }

  /** The position among {@link #branches} of the one that a value belongs to. */
  public int branchIndex(Object value) {
    throw isNot("a union");
  }

  /** The type of one value: its branch of a union, its own type under {@link #any}, else this. */
  public RecordType<?> typeOf(Object value) {
    return this;
  }

  /** Whether a mapper can be handed an empty value to fill in. */
  public boolean isMutable() {
    return false;
  }

  /** An empty value of a type that {@linkplain #isMutable is mutable}. */
  public T newInstance() {
    throw Mismatch.immutable(javaClass);
  }

  /** A deep copy, or the same instance if nothing in it can change. Null gives null. */
  public final T copy(T value) {
    try {
      return value == null ? value : copyOf(value);
    } catch (StackOverflowError e) {
      throw Mismatch.tooDeep(this);
    }
  }

  /** A deep copy of a value that is not null. */
  protected abstract T copyOf(T value);

  /** A deep copy of a part of a value, or null. */
  protected static @Nullable Object copyPart(RecordType<?> type, @Nullable Object value) {
    return value == null ? null : type.erased().copyOf(value);
  }

  /** The field that stands for a member of a model. */
  protected static Field newField(RecordModel<Object> model, int index, RecordModel.Member member) {
    return new Field(model, index, member);
  }

  /**
   * The order by value: nulls first, strings by code point, 0.0 equal to -0.0, NaN last, decimals
   * whatever their scale, records field by field.
   */
  public final Comparator<T> order() {
    return new ValueOrder<>(this);
  }

  /** Whether values hold only primitives and other scalars of a bounded size. */
  public final boolean isFixedSize() {
    return TypeTraits.isFixedSize(this);
  }

  /** The Avro schema. Nothing else in a type loads Avro. */
  public final Schema schema() {
    Schema known = schema;
    return known != null ? known : keepFirst(AvroSchemas.of(this));
  }

  private synchronized Schema keepFirst(Schema made) {
    if (schema == null) {
      schema = made;
    }
    return schema;
  }

  /** The whole structure as text that is the same in every JVM. */
  public final String signature() {
    return Signature.of(this);
  }

  /** What tells this type from others of its kind and class. */
  protected abstract Object identity();

  /** The type as Java would spell it. */
  protected abstract String describe();

  private TypeException isNot(String what) {
    return new TypeException(this + " is not " + what);
  }

  @Override
  public final boolean equals(@Nullable Object other) {
    return this == other
        || (other instanceof RecordType<?> type
            && kind == type.kind
            && nullable == type.nullable
            && javaClass == type.javaClass
            && identity().equals(type.identity()));
  }

  @Override
  public final int hashCode() {
    return 31 * javaClass.getName().hashCode() + identity().hashCode();
  }

  /** The type as Java would spell it, such as {@code List<Event>}. */
  @Override
  public final String toString() {
    return describe();
  }
}
