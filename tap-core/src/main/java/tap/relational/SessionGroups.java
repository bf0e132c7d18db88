package tap.relational;

import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import tap.Aggregate;
import tap.BaseReducer;
import tap.TapContext;
import tap.type.Key;
import tap.type.KeyFunction;
import tap.type.RecordType;

/**
 * The sessions of each key: runs of records that follow each other within a gap.
 *
 * @param naming makes a session's key from its group's key and its window
 */
record SessionGroups<G, K, T>(
    Relation<T> rows,
    GroupKey<T, G> key,
    KeyFunction<T, Instant> time,
    Duration gap,
    PairFunction<G, Window, K> naming)
    implements Aggregable.Groups<K, T> {

  @Override
  public <R, O> Relation<O> aggregate(
      String name, Typed<T, R> aggregate, RecordType<O> result, Aggregate.Finisher<K, R, O> end) {
    Key<T, Instant> order = Key.of(time, RecordType.of(Instant.class));
    Splitter<G, K, T, R, O> reducer = new Splitter<>(key, time, gap, naming, aggregate, end);
    return rows.then(
        name + " by session",
        result,
        (origin, input) -> new RelNode.Reduce(origin, input, result, key.parts(), order, reducer));
  }

  /** Aggregates a group in order of time, and starts afresh after each gap. */
  static final class Splitter<G, K, T, R, O> extends BaseReducer<T, O> {
    private static final long serialVersionUID = 1;

    private final GroupKey<T, G> key;
    private final KeyFunction<T, Instant> time;
    private final Duration gap;
    private final PairFunction<G, Window, K> naming;
    final Typed<T, R> typed;
    private final Aggregate.Finisher<K, R, O> finisher;

    Splitter(
        GroupKey<T, G> key,
        KeyFunction<T, Instant> time,
        Duration gap,
        PairFunction<G, Window, K> naming,
        Typed<T, R> typed,
        Aggregate.Finisher<K, R, O> finisher) {
      this.key = key;
      this.time = time;
      this.gap = gap;
      this.naming = naming;
      this.typed = typed;
      this.finisher = finisher;
    }

    @Override
    public void setup(TapContext<O> context) {
      typed.setupToSpill(context);
    }

    @Override
    public void reduce(Iterable<T> records, TapContext<O> context) {
      Started<T> group = new Started<>(records);
      G groupKey = key.typed(group.key(key.bound()));
      Aggregate<T, Object, R> aggregate = typed.aggregate();
      Object accumulator = aggregate.create();
      Window session = null;
      for (T record : group) {
        Instant at = Windows.timeOf(record, time);
        if (session != null && !at.isBefore(session.end())) {
          write(groupKey, session, accumulator, context);
          accumulator = aggregate.create();
          session = null;
        }
        session = new Window(session == null ? at : session.start(), at.plus(gap));
        accumulator = aggregate.add(accumulator, record);
      }
      write(groupKey, Objects.requireNonNull(session), accumulator, context);
    }

    private void write(G group, Window session, Object accumulator, TapContext<O> context) {
      K sessionKey = naming.apply(key.type().copy(group), session);
      context.write(finisher.apply(sessionKey, typed.aggregate().finish(accumulator)));
    }
  }
}
