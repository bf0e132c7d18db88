package tap.relational;

import static tap.relational.Declared.label;

import java.util.Collections;
import java.util.List;
import java.util.Set;
import tap.Aggregate;
import tap.Pipe;
import tap.ReduceFunction;
import tap.type.Key;
import tap.type.RecordType;

/** The steps that sum up a whole {@link Relation} in one record. */
public sealed interface Foldable<T> permits Relation {
  /** One record: the aggregate of all records, even if there are none. */
  default <R> Relation<R> aggregate(Aggregate<? super T, ?, R> aggregate) {
    return self().whole().results(aggregate);
  }

  /** One record: the number of records. */
  default Relation<Long> count() {
    return aggregate(Aggregates.count());
  }

  /** The records merged, in parallel, by an associative function; no record if there are none. */
  default Relation<T> reduce(PairFunction<T, T, T> merge) {
    return self().groupBy(Key.none()).reduce(merge);
  }

  /** One record: a seed to which one task applies each record in order. */
  default <A> Relation<A> reduce(Class<A> result, A seed, PairFunction<A, T, A> function) {
    return reduce(Declared.type(result), seed, function);
  }

  /** One record: a seed to which one task applies each record in order. */
  default <A> Relation<A> reduce(RecordType<A> result, A seed, PairFunction<A, T, A> function) {
    // In a pipe, the seed need not be serializable, and is used as a copy.
    Pipe<A> start = Pipe.from(result.nullable(), Collections.singletonList(seed));
    ReduceFunction<T, A> fold =
        (records, out) -> {
          A value = out.read(start).iterator().next();
          for (T record : records) {
            value = function.apply(value, record);
          }
          out.write(value);
        };
    return self()
        .result(
            self().step("reduce " + label(self().type())).dependsOn(start).groupAll().reduce(fold),
            result);
  }

  /** One record: a list of all records, in order. It must fit in memory. */
  default Relation<List<T>> intoList() {
    return aggregate(Aggregates.<T>collect());
  }

  /** One record: the set of all records. It must fit in memory. */
  default Relation<Set<T>> intoSet() {
    return aggregate(Aggregates.collectSet(Key.<T>whole()));
  }

  private Relation<T> self() {
    return (Relation<T>) this;
  }
}
