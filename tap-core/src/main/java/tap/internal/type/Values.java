package tap.internal.type;

import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericEnumSymbol;
import org.apache.avro.generic.GenericFixed;
import org.apache.avro.generic.IndexedRecord;
import org.apache.avro.specific.SpecificRecord;
import tap.internal.type.avro.AvroTypes;
import tap.type.Kind;
import tap.type.RecordType;
import tap.type.Row;
import tap.type.TypeException;

/** Finds the type of a value that was declared only as {@link RecordType#any}. */
public final class Values {
  private Values() {}

  private static final RecordType<?> ANY = RecordType.any();
  private static final RecordType<?> SET = RecordType.setOf(ANY);
  private static final RecordType<?> MAP = RecordType.mapOf(ANY, ANY);
  private static final Map<Integer, RecordType<Row>> ROWS = new ConcurrentHashMap<>();

  private static final ClassValue<RecordType<?>> TYPES =
      new ClassValue<>() {
        @Override
        protected RecordType<?> computeValue(Class<?> type) {
          return ofClass(type);
        }
      };

  /**
   * The usual Java form of a value: a {@code String} for any {@code CharSequence} or generic Avro
   * symbol, a {@code byte[]} for a {@code ByteBuffer} or Avro fixed, and otherwise the value
   * itself.
   */
  public static Object plain(Object value) {
    if (value instanceof String || value instanceof Number) {
      return value;
    }
    if (value instanceof CharSequence
        || (value instanceof GenericEnumSymbol && !(value instanceof Enum))) {
      return value.toString();
    }
    if (value instanceof ByteBuffer buffer) {
      byte[] bytes = new byte[buffer.remaining()];
      buffer.duplicate().get(bytes);
      return bytes;
    }
    return value instanceof GenericFixed fixed ? fixed.bytes() : value;
  }

  /**
   * The type of a {@linkplain #plain plain} value. What erasure hides, such as the elements of a
   * list, has the type {@link RecordType#any}.
   */
  public static RecordType<?> typeOf(Object value) {
    if (value instanceof Row row) {
      return rowType(row.size());
    }
    RecordType<?> type = TYPES.get(value.getClass());
    if (type.kind() == Kind.ANY) {
      return AvroTypes.ofValue((IndexedRecord) value);
    }
    if (!type.kind().isScalar() && Containers.hasComparator(value) && type.kind() != Kind.LIST) {
      return type.kind() == Kind.MAP ? MAP : SET;
    }
    return type;
  }

  /**
   * What {@link #typeOf} gives for the instances of a class, other than rows and generic records.
   */
  public static RecordType<?> typeOfClass(Class<?> javaClass) {
    return TYPES.get(javaClass);
  }

  /** The type of rows of this many values of any type, named {@code _1}, {@code _2} and so on. */
  public static RecordType<Row> rowType(int size) {
    RecordType<Row> type = ROWS.get(size);
    if (type == null) {
      List<String> names = new ArrayList<>();
      for (int i = 1; i <= size; i++) {
        names.add("_" + i);
      }
      type = RecordType.tuple(names, Collections.nCopies(size, ANY));
      if (size <= 256) {
        ROWS.put(size, type);
      }
    }
    return type;
  }

  /** Gives ANY for a generic Avro record, whose class does not tell its type. */
  private static RecordType<?> ofClass(Class<?> type) {
    if (Map.class.isAssignableFrom(type)) {
      return SortedMap.class.isAssignableFrom(type) ? RecordType.of(TreeMap.class) : MAP;
    }
    if (Set.class.isAssignableFrom(type)) {
      return SortedSet.class.isAssignableFrom(type) ? RecordType.of(TreeSet.class) : SET;
    }
    if (Collection.class.isAssignableFrom(type)) {
      return type == LinkedList.class || type == ArrayDeque.class
          ? RecordType.of(type)
          : RecordType.listOf(ANY);
    }
    if (Enum.class.isAssignableFrom(type)) {
      return RecordType.of(type.isEnum() ? type : type.getSuperclass());
    }
    if (IndexedRecord.class.isAssignableFrom(type)
        && !SpecificRecord.class.isAssignableFrom(type)) {
      return ANY;
    }
    if (type == Object.class) {
      throw new TypeException("A bare Object holds nothing that Tap can store");
    }
    if (CharSequence.class.isAssignableFrom(type) || type == GenericData.EnumSymbol.class) {
      return ScalarType.of(Kind.STRING);
    }
    if (ByteBuffer.class.isAssignableFrom(type) || GenericFixed.class.isAssignableFrom(type)) {
      return ScalarType.of(Kind.BYTES);
    }
    RecordType<?> declared = RecordType.of(type);
    if (declared.kind() == Kind.UNION) {
      return declared.branches().get(0); // A sealed class with instances is its own first branch.
    }
    return declared;
  }
}
