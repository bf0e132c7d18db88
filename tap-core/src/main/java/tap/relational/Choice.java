package tap.relational;

import java.util.List;
import tap.Aggregate;
import tap.type.BoundKey;
import tap.type.Key;
import tap.type.RecordType;

/**
 * Reduces a group to one of its values, or to a merge of them. The accumulator holds whether there
 * is a value yet, which may be null, and that value.
 */
record Choice<T>(RecordType<T> type, PairFunction<T, T, T> choice)
    implements Aggregate<T, Slots, T> {

  static <T> Typed<T, T> merging(String name, RecordType<T> type, PairFunction<T, T, T> choice) {
    return Typed.named(name, new Choice<>(type, choice), type.nullable());
  }

  static <T> Typed<T, T> min(RecordType<T> type) {
    BoundKey<T, T> order = Key.<T>whole().bind(type);
    return merging("min", type, (a, b) -> order.compare(b, a) < 0 ? b : a);
  }

  static <T> Typed<T, T> max(RecordType<T> type) {
    BoundKey<T, T> order = Key.<T>whole().bind(type);
    return merging("max", type, (a, b) -> order.compare(b, a) > 0 ? b : a);
  }

  static <T> Typed<T, T> latest(RecordType<T> type, BoundKey<T, ?> order) {
    return merging("latest", type, (a, b) -> order.compare(b, a) >= 0 ? b : a);
  }

  @Override
  public Slots create() {
    return new Slots(new Object[] {false, null});
  }

  @Override
  @SuppressWarnings("ReferenceEquality")
  public Slots add(Slots held, T value) {
    if (!hasValue(held)) {
      held.values[0] = true;
      held.values[1] = value;
      return held;
    }
    T chosen = choice.apply(finish(held), value);
    if (chosen != held.values[1]) {
      held.values[1] = chosen;
    }
    return held;
  }

  @Override
  public Slots merge(Slots earlier, Slots later) {
    return hasValue(later) ? add(earlier, finish(later)) : earlier;
  }

  @Override
  public T finish(Slots held) {
    return Erased.cast(held.values[1]);
  }

  @Override
  public RecordType<Slots> accumulatorType() {
    return Slots.type(List.of(RecordType.of(Boolean.class), type));
  }

  private static boolean hasValue(Slots held) {
    return Erased.<Boolean>cast(held.values[0]);
  }
}
