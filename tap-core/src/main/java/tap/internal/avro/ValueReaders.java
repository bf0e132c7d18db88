package tap.internal.avro;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;
import tap.format.Pushdown;
import tap.format.ReadContext;
import tap.internal.type.ScalarCasts;
import tap.internal.type.avro.AvroNames;
import tap.type.Kind;
import tap.type.RecordType;
import tap.type.TypeException;

/**
 * Resolves a file's schema against a record type. What no value could satisfy throws {@link
 * BadDatum} here; what only some values cannot, such as one member of a union, throws on reading.
 */
public final class ValueReaders {
  private static final Schema STRING = Schema.create(Schema.Type.STRING);

  private final Map<List<Object>, RecordReading> records = new HashMap<>();

  /** Reports the fields that the records read since the last call lacked. */
  void countMissing(ReadContext context) {
    for (RecordReading reading : records.values()) {
      reading.countMissing(context);
    }
  }

  /** The reader of a file's records. */
  ValueReader ofFile(Schema written, RecordType<?> type) {
    return ofFile(written, type, Pushdown.NONE);
  }

  /** The same, leaving out what it can of the fields that nobody needs. */
  ValueReader ofFile(Schema written, RecordType<?> type, Pushdown pushdown) {
    try {
      if (!pushdown.needsAllFields()
          && written.getType() == Schema.Type.RECORD
          && type.kind() == Kind.RECORD) {
        // It has a key of its own, since a record of the same type inside it is read whole.
        RecordReading top = new RecordReading(written, type.nonNull(), false);
        records.put(List.of(), top);
        top.resolve(this, pushdown);
        return top;
      }
      return reader(written, type);
    } catch (BadDatum e) {
      if (written.getType() == Schema.Type.RECORD && written.getFields().isEmpty()) {
        return failing(e.describe()); // An empty input, converted without a class, has this schema.
      }
      throw e;
    }
  }

  ValueReader reader(Schema written, RecordType<?> type) {
    if (written.isUnion()) {
      return union(written, type);
    }
    if (written.getType() == Schema.Type.NULL) {
      return type.isNullable()
          ? in -> null
          : failing(
              "the value is null, but its declared type cannot be."
                  + " Declare a class such as Long in place of long");
    }
    if (type.kind() == Kind.ANY) {
      return any(written, type);
    }
    if (type.kind() == Kind.UNION) {
      RecordType<?> branch = branch(written, type);
      if (branch == null) {
        throw mismatch(written, type);
      }
      return reader(written, branch);
    }
    return switch (written.getType()) {
      case RECORD -> record(written, type);
      case ARRAY -> array(written, type);
      case MAP -> entries(written, STRING, written.getValueType(), type);
      default -> ScalarReaders.of(written, type);
    };
  }

  private ValueReader union(Schema written, RecordType<?> type) {
    ValueReader[] members = new ValueReader[written.getTypes().size()];
    BadDatum mismatch = null;
    boolean readable = false;
    for (int i = 0; i < members.length; i++) {
      Schema member = written.getTypes().get(i);
      try {
        members[i] = reader(member, type);
        readable |= member.getType() != Schema.Type.NULL;
      } catch (BadDatum e) {
        mismatch = mismatch == null ? e : mismatch;
        members[i] = failing(e.describe());
      }
    }
    if (mismatch != null && !readable && !type.isNullable()) {
      throw mismatch;
    }
    return in -> members[in.readIndex(members.length)].read(in);
  }

  private static ValueReader failing(String problem) {
    return in -> {
      throw new BadDatum(problem);
    };
  }

  static BadDatum mismatch(Schema written, RecordType<?> type) {
    return BadDatum.of(cannotRead(written, type));
  }

  /** Says that no value of a schema fits a type, and what would. */
  public static TypeException cannotRead(Schema written, RecordType<?> type) {
    String logical =
        written.getLogicalType() == null ? "" : " (" + written.getLogicalType().getName() + ")";
    String found =
        written.getType() == Schema.Type.RECORD
            ? "record " + written.getName()
            : written.getType().getName() + logical;
    return new TypeException(
        "the file's "
            + found
            + " cannot be read as "
            + type
            + ". Declare it as "
            + RecordType.ofSchema(written));
  }

  /**
   * The branch of the same name or kind, else the first that the value can be promoted to, or null.
   */
  public static @Nullable RecordType<?> branch(Schema written, RecordType<?> union) {
    RecordType<?> own = RecordType.ofSchema(written);
    RecordType<?> best = null;
    int bestScore = 0;
    for (RecordType<?> branch : union.branches()) {
      int score = fit(written, own.kind(), branch);
      if (score > bestScore) {
        best = branch;
        bestScore = score;
      }
    }

    return best;
  }

  /** How well a branch suits a written schema of some kind: the higher the better, 0 not at all. */
  private static int fit(Schema written, Kind kind, RecordType<?> branch) {
    if (branch.kind() == Kind.RECORD || branch.kind() == Kind.ENUM) {
      Schema schema = branch.schema();
      if (schema.getType() != written.getType()) {
        return 0;
      } else if (isNamed(written, schema.getFullName())) {
        return 4;
      }
      boolean renamed =
          schema.getName().equals(written.getName())
              || schema.getAliases().contains(written.getFullName());
      return renamed ? 3 : 0;
    } else if (branch.kind() == kind) {
      return 2;
    }
    boolean wider = ScalarCasts.canCast(kind, branch.kind()) && branch.kind().compareTo(kind) > 0;
    return wider || (kind == Kind.STRING && branch.kind() == Kind.BYTES) ? 1 : 0;
  }

  private static boolean isNamed(Schema written, String name) {
    return written.getFullName().equals(name) || written.getAliases().contains(name);
  }

  private ValueReader any(Schema written, RecordType<?> any) {
    if (written.getFullName().equals(AvroNames.VALUE) && written.getType() == Schema.Type.RECORD) {
      return record(
          written,
          RecordType.tuple(
              List.of("type", "parts"),
              List.of(RecordType.of(String.class), RecordType.listOf(any))),
          true);
    }
    return reader(
        written,
        switch (written.getType()) {
          case ARRAY -> RecordType.listOf(any);
          case MAP -> RecordType.mapOf(RecordType.of(String.class), any);
          case ENUM -> RecordType.of(String.class);
          default -> RecordType.ofSchema(written);
        });
  }

  private ValueReader record(Schema written, RecordType<?> type) {
    if (type.kind() != Kind.RECORD) {
      throw mismatch(written, type);
    }
    return record(written, type.nonNull(), false);
  }

  private ValueReader record(Schema written, RecordType<?> type, boolean holdsAny) {
    List<Object> key = List.of(written.getFullName(), type);
    RecordReading known = records.get(key);
    if (known != null) {
      return known;
    }
    RecordReading reading = new RecordReading(written, type, holdsAny);
    records.put(key, reading);
    reading.resolve(this, Pushdown.NONE);
    return reading;
  }

  private ValueReader array(Schema written, RecordType<?> type) {
    Schema item = written.getElementType();
    if (type.kind() == Kind.MAP
        && item.getType() == Schema.Type.RECORD
        && item.getFields().size() == 2
        && item.getFields().get(0).name().equals("key")) {
      return entries(
          written, item.getFields().get(0).schema(), item.getFields().get(1).schema(), type);
    }
    if (!type.kind().hasElements()) {
      throw mismatch(written, type);
    }
    ValueReader element = reader(item, type.element());
    return in -> {
      List<@Nullable Object> elements = new ArrayList<>();
      for (long count = in.readCount(); count > 0; count = in.readCount()) {
        for (long i = 0; i < count; i++) {
          elements.add(element.read(in));
        }
      }
      return type.collect(elements);
    };
  }

  private ValueReader entries(Schema written, Schema key, Schema value, RecordType<?> type) {
    if (type.kind() != Kind.MAP) {
      throw mismatch(written, type);
    }
    RecordType<?> keyType = type.mapKey();
    ValueReader keys =
        key.equals(STRING) && keyType.kind().isNumber()
            ? in -> keyType.parse(in.readString())
            : reader(key, keyType);
    ValueReader values = reader(value, type.mapValue());
    return in -> {
      Map<@Nullable Object, @Nullable Object> map = type.newMap();
      for (long count = in.readCount(); count > 0; count = in.readCount()) {
        for (long i = 0; i < count; i++) {
          map.put(keys.read(in), values.read(in));
        }
      }
      return map;
    };
  }
}
