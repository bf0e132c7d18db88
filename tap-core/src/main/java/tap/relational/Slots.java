package tap.relational;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tap.type.RecordModel;
import tap.type.RecordType;

/** An accumulator of several values that are replaced in place, so adding allocates nothing. */
final class Slots {
  final @Nullable Object[] values;

  Slots(@Nullable Object[] values) {
    this.values = values;
  }

  /** The type of slots that hold values of these types. */
  static RecordType<Slots> type(List<RecordType<?>> types) {
    return RecordType.ofModel(new Model(List.copyOf(types)));
  }

  private record Model(List<RecordType<?>> types) implements RecordModel<Slots> {
    @Override
    public Class<Slots> javaClass() {
      return Slots.class;
    }

    @Override
    public List<Member> members() {
      List<Member> members = new ArrayList<>();
      for (RecordType<?> type : types) {
        members.add(new Member("value" + (members.size() + 1), type.nullable()));
      }
      return members;
    }

    @Override
    public @Nullable Object get(Slots slots, int member) {
      return slots.values[member];
    }

    @Override
    public Slots create(@Nullable Object[] values) {
      return new Slots(values.clone());
    }

    @Override
    public boolean isFrozen() {
      return false;
    }

    // Written out, since the generated ones would slow every start.
    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Model model && types.equals(model.types);
    }

    @Override
    public int hashCode() {
      return types.hashCode();
    }

    @Override
    public String toString() {
      return "an accumulator of " + types;
    }
  }
}
