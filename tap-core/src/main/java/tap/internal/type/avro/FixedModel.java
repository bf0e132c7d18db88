package tap.internal.type.avro;

import static java.util.Objects.requireNonNull;

import java.util.List;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericFixed;
import org.apache.avro.specific.SpecificFixed;
import org.jspecify.annotations.Nullable;
import tap.internal.type.ScalarType;
import tap.type.Kind;
import tap.type.RecordModel;

/** An Avro fixed in a union with other bytes, seen as a record so that it keeps its name. */
record FixedModel<T>(Schema schema, Class<T> javaClass) implements RecordModel<T> {
  /** A generic or generated fixed that holds these bytes. */
  static GenericFixed wrap(Schema schema, @Nullable Class<?> generated, byte[] bytes) {
    if (generated == null || generated == GenericData.Fixed.class) {
      return new GenericData.Fixed(schema, bytes);
    }
    SpecificFixed fixed = (SpecificFixed) AvroModel.instantiate(generated);
    fixed.bytes(bytes);
    return fixed;
  }

  @Override
  public String name() {
    return schema.getFullName();
  }

  @Override
  public List<Member> members() {
    return List.of(new Member("bytes", ScalarType.of(Kind.BYTES)));
  }

  @Override
  public Object get(T record, int member) {
    return ((GenericFixed) record).bytes();
  }

  @Override
  public T create(@Nullable Object[] values) {
    return javaClass.cast(wrap(schema, javaClass, (byte[]) requireNonNull(values[0])));
  }

  @Override
  public String toString() {
    return schema.getName();
  }
}
