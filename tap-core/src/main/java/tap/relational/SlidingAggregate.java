package tap.relational;

import java.util.ArrayList;
import java.util.List;
import tap.Aggregate;
import tap.type.RecordType;

/**
 * The aggregate of a frame that records enter at one end and leave at the other. It takes constant
 * time for each record, on average, and never subtracts, so it works for any aggregate and stays
 * exact: the frame is an older part, with an accumulator for each of its suffixes, and a newer
 * part, with one accumulator.
 *
 * <p>Accumulators that keep their values would make that quadratic in memory, so for those the
 * frame is aggregated anew each time.
 */
final class SlidingAggregate<T, R> {
  private final Typed<T, R> typed;
  private final Aggregate<T, Object, R> aggregate;
  private final RecordType<T> input;
  private final RecordType<Object> accumulators;
  private final RingBuffer<T> frame = new RingBuffer<>();

  /** The last is the accumulator of the whole older part. */
  private final List<Object> suffixes = new ArrayList<>();

  private Object newer;

  SlidingAggregate(Typed<T, R> typed, RecordType<T> input, RecordType<Object> accumulators) {
    this.typed = typed;
    this.aggregate = typed.aggregate();
    this.input = input;
    this.accumulators = accumulators;
    this.newer = aggregate.create();
  }

  int size() {
    return frame.size();
  }

  T oldest() {
    return frame.get(0);
  }

  void add(T record) {
    frame.add(record);
    if (!typed.keepsValues()) {
      newer = added(newer, record);
    }
  }

  void removeOldest() {
    if (!typed.keepsValues()) {
      if (suffixes.isEmpty()) {
        makeAllOlder();
      }
      suffixes.remove(suffixes.size() - 1);
    }
    frame.remove();
  }

  private void makeAllOlder() {
    Object later = aggregate.create();
    for (int i = frame.size() - 1; i >= 0; i--) {
      later = aggregate.merge(added(aggregate.create(), frame.get(i)), lent(later));
      suffixes.add(later);
    }
    newer = aggregate.create();
  }

  R result() {
    Object all = aggregate.create();
    if (typed.keepsValues()) {
      for (int i = 0; i < frame.size(); i++) {
        all = added(all, frame.get(i));
      }
      return aggregate.finish(all);
    }
    if (!suffixes.isEmpty()) {
      all = aggregate.merge(all, lent(suffixes.get(suffixes.size() - 1)));
    }
    return aggregate.finish(aggregate.merge(all, lent(newer)));
  }

  private Object added(Object accumulator, T record) {
    return aggregate.add(accumulator, typed.changesRecords() ? input.copy(record) : record);
  }

  /** An accumulator that is still needed, for a merge that may keep it and change it later. */
  private Object lent(Object accumulator) {
    return typed.changesRecords() ? accumulators.copy(accumulator) : accumulator;
  }
}
