package tap.internal.type.avro;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericContainer;
import org.jspecify.annotations.Nullable;
import tap.internal.type.ScalarType;
import tap.type.Kind;
import tap.type.RecordType;
import tap.type.TypeException;

/** Matches the members of a type's own union schema with the type's values. For formats. */
public final class AvroUnion {
  private final List<Schema> members;
  private final RecordType<?> type;
  private final List<RecordType<?>> types = new ArrayList<>();
  private final List<@Nullable AvroScalars> scalars = new ArrayList<>();

  private AvroUnion(Schema schema, RecordType<?> type) {
    this.members = schema.getTypes();
    this.type = type;
    int next = 0;
    for (Schema member : members) {
      RecordType<?> branch = type;
      if (type.kind() == Kind.UNION && member.getType() != Schema.Type.NULL) {
        // A string member for the overflow of a time shares the branch of that time.
        int shared =
            member.getType() == Schema.Type.STRING
                ? types.indexOf(ScalarType.of(AvroScalars.kind(member)))
                : -1;
        branch = shared >= 0 ? types.get(shared) : type.branches().get(next++);
      }
      types.add(branch);
      boolean scalar =
          branch.kind().isScalar()
              && branch.kind() != Kind.ENUM
              && member.getType() != Schema.Type.NULL;
      scalars.add(scalar ? AvroScalars.of(member, branch) : null);
    }
  }

  /** The union that a type's schema, or its field in a record's schema, declares. */
  public static AvroUnion of(Schema schema, RecordType<?> type) {
    return new AvroUnion(schema, type);
  }

  /** The type of the values of the member at a position. */
  public RecordType<?> typeAt(int index) {
    return types.get(index);
  }

  /**
   * The position of the first member that holds a value exactly, or else of the last of its type.
   */
  public int indexOf(Object value) {
    RecordType<?> branch = type.typeOf(value);
    int found = -1;
    for (int i = 0; i < members.size(); i++) {
      if (members.get(i).getType() != Schema.Type.NULL && types.get(i).equals(branch)) {
        AvroScalars scalar = scalars.get(i);
        if (scalar == null || scalar.holds(value)) {
          return i;
        }
        found = i;
      }
    }
    if (found < 0) {
      throw new TypeException("A " + value.getClass().getName() + " is none of " + members);
    }
    return found;
  }

  /** The same for a value in Avro's own form, or failing that in Java's. */
  int indexOfDatum(Object datum) {
    Schema.Type raw = rawType(datum);
    for (int i = 0; i < members.size(); i++) {
      Schema member = members.get(i);
      if (member.getType() == raw
          || (raw == null
              && datum instanceof GenericContainer named
              && member.getFullName().equals(named.getSchema().getFullName()))) {
        return i;
      }
    }
    return indexOf(datum);
  }

  private static Schema.@Nullable Type rawType(Object datum) {
    if (datum instanceof CharSequence) {
      return Schema.Type.STRING;
    } else if (datum instanceof ByteBuffer) {
      return Schema.Type.BYTES;
    } else if (datum instanceof Integer) {
      return Schema.Type.INT;
    } else if (datum instanceof Long) {
      return Schema.Type.LONG;
    }
    return datum instanceof Collection ? Schema.Type.ARRAY : null;
  }
}
