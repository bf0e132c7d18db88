package tap.internal.exec.lowering;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tap.BaseMapper;
import tap.TapContext;
import tap.format.Pushdown;
import tap.internal.exec.Job;
import tap.internal.plan.Recipe;
import tap.spi.FieldUse;
import tap.type.Field;
import tap.type.RecordType;

/** A step of Tap's own that blanks the fields which nothing needs, before records are stored. */
record Blanking(RecordType<?> type, FieldUse use) implements Recipe<BaseMapper<?, ?>> {

  /** The flow of such records, with only the fields in use. */
  static Flow apply(Flow flow, String phase, RecordType<?> type, FieldUse use) {
    if (use.isAll()) {
      return flow;
    }
    Job.Scope scope = new Job.Scope(phase, Map.of(), List.of());
    return flow.then(new Job.Mapping(scope, new Blanking(type, use), type, Set.of()));
  }

  @Override
  public BaseMapper<?, ?> create() {
    return new Blanker(type, use);
  }

  @Override
  public List<Object> code() {
    return List.of();
  }

  @SuppressWarnings("serial") // Each task creates its own.
  private static final class Blanker extends BaseMapper<@Nullable Object, @Nullable Object> {
    private final RecordType<?> type;
    private final @Nullable Object[] values;
    private final Field[] kept;

    /** For each kept field, what blanks the record in it; null if it is kept whole. */
    private final @Nullable Blanker[] inner;

    Blanker(RecordType<?> type, FieldUse use) {
      this.type = type;
      values = new Object[type.fields().size()];
      List<Field> fields = new ArrayList<>();
      inner = new Blanker[values.length];
      for (Field field : type.fields()) {
        FieldUse own = use.field(field.name());
        values[field.index()] = Pushdown.blank(field);
        if (own != null) {
          inner[fields.size()] = own.isAll() ? null : new Blanker(field.type(), own);
          fields.add(field);
        }
      }
      kept = fields.toArray(new Field[0]);
    }

    @Override
    @SuppressWarnings("NullAway") // Null only where the record type allows it.
    public void map(@Nullable Object record, TapContext<@Nullable Object> context) {
      context.write(blanked(record));
    }

    private @Nullable Object blanked(@Nullable Object record) {
      if (record == null) {
        return null;
      }
      type.check(record);
      for (int i = 0; i < kept.length; i++) {
        Object value = kept[i].get(record);
        Blanker nested = inner[i];
        values[kept[i].index()] = nested == null ? value : nested.blanked(value);
      }
      return type.create(values);
    }
  }
}
