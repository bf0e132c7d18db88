package tap.relational;

import tap.Aggregate;
import tap.type.BoundKey;
import tap.type.Key;
import tap.type.Pair;
import tap.type.RecordType;

/**
 * Reduces a group to one of its values, or to a merge of them. The accumulator's flag tells a null
 * value from none yet.
 */
record Selection<T>(RecordType<T> type, PairFunction<T, T, T> choice)
    implements Aggregate<T, Pair<Boolean, T>, T> {

  static <T> Typed<T, T> merging(String name, RecordType<T> type, PairFunction<T, T, T> choice) {
    return Typed.named(name, new Selection<>(type, choice), type.nullable());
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
  public Pair<Boolean, T> create() {
    return new Pair<>(false, Erased.<T>cast(null));
  }

  @Override
  @SuppressWarnings("ReferenceEquality")
  public Pair<Boolean, T> add(Pair<Boolean, T> held, T value) {
    if (!held.first()) {
      return new Pair<>(true, value);
    }
    T chosen = choice.apply(held.second(), value);
    return chosen == held.second() ? held : new Pair<>(true, chosen);
  }

  @Override
  public Pair<Boolean, T> merge(Pair<Boolean, T> earlier, Pair<Boolean, T> later) {
    return later.first() ? add(earlier, later.second()) : earlier;
  }

  @Override
  public T finish(Pair<Boolean, T> held) {
    return held.second();
  }

  @Override
  public RecordType<Pair<Boolean, T>> accumulatorType() {
    return RecordType.pair(RecordType.of(Boolean.class), type);
  }
}
