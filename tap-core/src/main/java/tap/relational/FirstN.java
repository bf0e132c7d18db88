package tap.relational;

import java.util.ArrayList;
import java.util.List;
import tap.Aggregate;
import tap.type.BoundKey;
import tap.type.Pair;
import tap.type.RecordType;

/**
 * Keeps the first n records of an order in a list of less than 2n, which is sorted and cut when it
 * is full. The accumulator's flag says that this has happened, so the nth record is a bar to pass.
 */
record FirstN<T>(int n, RecordType<T> type, BoundKey<T, ?> order)
    implements Aggregate<T, Pair<Boolean, List<T>>, List<T>> {

  static <T> Typed<T, List<T>> of(int n, RecordType<T> type, BoundKey<T, ?> order) {
    return Typed.named("first " + n, new FirstN<>(n, type, order), RecordType.listOf(type));
  }

  @Override
  public Pair<Boolean, List<T>> create() {
    return new Pair<>(false, new ArrayList<>());
  }

  @Override
  public Pair<Boolean, List<T>> add(Pair<Boolean, List<T>> kept, T record) {
    if (n == 0 || (kept.first() && order.compare(record, kept.second().get(n - 1)) >= 0)) {
      return kept;
    }
    kept.second().add(record);
    return kept.second().size() < 2L * n ? kept : new Pair<>(true, finish(kept));
  }

  @Override
  public Pair<Boolean, List<T>> merge(
      Pair<Boolean, List<T>> earlier, Pair<Boolean, List<T>> later) {
    Pair<Boolean, List<T>> kept = earlier;
    for (T record : later.second()) {
      kept = add(kept, record);
    }
    return kept;
  }

  @Override
  public List<T> finish(Pair<Boolean, List<T>> kept) {
    List<T> records = kept.second();
    records.sort(order);
    records.subList(Math.min(n, records.size()), records.size()).clear();
    return records;
  }

  @Override
  public RecordType<Pair<Boolean, List<T>>> accumulatorType() {
    return RecordType.pair(RecordType.of(Boolean.class), RecordType.listOf(type));
  }
}
