package tap.internal.avro;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.List;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;
import tap.format.Pushdown;
import tap.format.ReadContext;
import tap.internal.format.FieldBinding;
import tap.internal.type.Projection;
import tap.internal.type.avro.AvroDefaults;
import tap.internal.type.avro.AvroNames;
import tap.type.Field;
import tap.type.RecordType;
import tap.type.TypeException;

/** Reads the fields of a written record in their order, and builds the declared type from them. */
final class RecordReading implements ValueReader {
  private final Schema written;
  private final RecordType<?> type;
  private final boolean holdsAny;
  private final boolean buildsClasses;
  private final Shortcut[] shortcuts;
  private final FieldBinding binding;
  private final ValueReader[] readers;
  private final int[] targets;

  /** Set if resolving failed, for the recursive fields that already refer to this reader. */
  private @Nullable String mismatch;

  /** How many records were read since they were last counted. */
  private long records;

  RecordReading(Schema written, RecordType<?> type, boolean holdsAny) {
    this.written = written;
    this.type = type;
    this.holdsAny = holdsAny;
    this.buildsClasses = holdsAny && type.fields().get(1).type().element().equals(RecordType.any());
    try {
      this.binding =
          FieldBinding.of(type, written.getFields().stream().map(AvroNames::original).toList());
    } catch (TypeException e) {
      throw BadDatum.of(e);
    }
    this.readers = new ValueReader[written.getFields().size()];
    this.targets = new int[readers.length];
    this.shortcuts = new Shortcut[readers.length];
  }

  void resolve(ValueReaders resolver, Pushdown pushdown) {
    for (Schema.Field field : written.getFields()) {
      Field bound = binding.fieldOf(field.pos());
      Field target =
          bound != null && !pushdown.needs(bound) && alwaysFits(field, bound) ? null : bound;
      targets[field.pos()] = target == null ? -1 : target.index();
      shortcuts[field.pos()] =
          target == null ? Shortcut.NONE : Shortcut.of(field.schema(), target.type());
      try {
        readers[field.pos()] =
            target == null
                ? skipping(field.schema())
                : reading(withDeclaredMeaning(field.schema(), target), target.type(), resolver);
      } catch (BadDatum e) {
        mismatch = e.in(field.name()).describe();
        throw e;
      }
    }
  }

  /** Whether no value could be refused, so that leaving the field null hides no error. */
  private boolean alwaysFits(Schema.Field field, Field target) {
    return target.type().isNullable()
        && field.schema().equals(type.schema().getFields().get(target.index()).schema());
  }

  /** Under a reader's own schema, a plain number has the logical type that the schema gives it. */
  private Schema withDeclaredMeaning(Schema field, Field target) {
    return AvroDefaults.hasOwnSchema(Projection.declared(type))
        ? LogicalTypeHints.apply(field, type.schema().getFields().get(target.index()).schema())
        : field;
  }

  private ValueReader reading(Schema field, RecordType<?> target, ValueReaders resolver) {
    ValueReader parsing = TextColumn.reader(written, field, target, resolver);
    return parsing != null ? parsing : resolver.reader(field, target);
  }

  private static ValueReader skipping(Schema schema) {
    return in -> {
      in.skip(schema);
      return null;
    };
  }

  @Override
  @SuppressWarnings("unchecked")
  public Object read(BlockInput in) throws IOException {
    if (mismatch != null) {
      throw new BadDatum(mismatch);
    }
    in.enter();
    @Nullable Object[] values = binding.newValues();
    int i = 0;
    try {
      for (; i < readers.length; i++) {
        Object value =
            switch (shortcuts[i]) {
              case INT -> in.readInt();
              case LONG -> in.readLong();
              case DOUBLE -> in.readDouble();
              case STRING -> in.readString();
              case OPTIONAL_STRING -> in.readOptionalString();
              case NONE -> readers[i].read(in);
            };
        if (targets[i] >= 0) {
          values[targets[i]] = value;
        }
      }
    } catch (RuntimeException e) {
      throw BadDatum.of(e).in(written.getFields().get(i).name());
    }
    Object record =
        holdsAny
            ? AnyValues.value(
                (String) requireNonNull(values[0]),
                (List<@Nullable Object>) requireNonNull(values[1]),
                buildsClasses,
                in)
            : type.create(values);
    in.leave();
    records++;
    return record;
  }

  /** Reports the fields that the records read since the last call lacked. */
  void countMissing(ReadContext context) {
    binding.countMissing(context, records);
    records = 0;
  }
}
