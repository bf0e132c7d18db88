package tap.relational;

import static tap.relational.Declared.label;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tap.Aggregate;
import tap.BaseMapper;
import tap.MapFunction;
import tap.Phase;
import tap.Pipe;
import tap.ReduceFunction;
import tap.TapException;
import tap.type.Key;
import tap.type.KeyFunction;
import tap.type.Pair;
import tap.type.RecordType;
import tap.type.Row;

/**
 * Records of one type, and the steps that can follow them. A step reads no data: it declares a
 * {@link Phase}, which runs when an output needs it. Neighbouring steps are fused, and a relation
 * that is used twice is computed once.
 *
 * <p>Records and keys are compared by value, never with {@code equals}. Functions must be
 * serializable. A mistake, such as an unknown field, is a {@link TapException} with its line.
 */
public final class Relation<T> implements Joinable<T> {
  private final Pipe<T> pipe;
  private final RecordType<T> type;
  private final Rewrites rewrites;
  private final @Nullable Phase phase;

  private Relation(Pipe<T> pipe, RecordType<T> type, Rewrites rewrites, @Nullable Phase phase) {
    this.pipe = pipe;
    this.type = type;
    this.rewrites = rewrites;
    this.phase = phase;
  }

  /** The records of a pipe, whose type must be known by now. */
  public static <T> Relation<T> of(Pipe<T> pipe) {
    return of(pipe, Rewrites.ALL);
  }

  static <T> Relation<T> of(Pipe<T> pipe, Rewrites rewrites) {
    return new Relation<>(pipe, pipe.type(), rewrites, null);
  }

  /** The type of the records. */
  public RecordType<T> type() {
    return type;
  }

  /** The pipe that holds the records, for a hand-written phase or {@code tap.read}. */
  public Pipe<T> pipe() {
    return pipe;
  }

  /** Makes this relation the producer of a pipe of its type. */
  public void writes(Pipe<T> output) {
    rewrites.phase("write").reads(pipe).writes(output);
  }

  /** Names the last step in plans and reports. */
  public Relation<T> named(String name) {
    return with(last -> last.named(name));
  }

  /** Sets up the last step's phase: parameters, side inputs, further outputs or a version. */
  public Relation<T> with(Consumer<Phase> settings) {
    if (phase == null) {
      throw TapException.declaration(
          "Relation.of(pipe) has no phase to name or set up. Add a step first");
    }
    settings.accept(phase);
    return this;
  }

  /** The records that pass a test. */
  public Relation<T> filter(Condition<? super T> condition) {
    return each(
        "filter " + label(type),
        type,
        (record, out) -> {
          if (condition.test(record)) {
            out.write(record);
          }
        });
  }

  /** One result for each record. */
  public <O> Relation<O> map(Class<O> result, KeyFunction<? super T, ? extends O> function) {
    return map(Declared.type(result), function);
  }

  /** One result for each record. It may be null if its type is nullable. */
  public <O> Relation<O> map(RecordType<O> result, KeyFunction<? super T, ? extends O> function) {
    return each(
        "map to " + label(result), result, (record, out) -> out.write(function.apply(record)));
  }

  /** Any number of results for each record. Null stands for none. */
  public <O> Relation<O> flatMap(
      Class<O> result, KeyFunction<? super T, ? extends Iterable<? extends O>> function) {
    return flatMap(Declared.type(result), function);
  }

  /** Any number of results for each record. Null stands for none. */
  public <O> Relation<O> flatMap(
      RecordType<O> result, KeyFunction<? super T, ? extends Iterable<? extends O>> function) {
    return each(
        "flatMap to " + label(result),
        result,
        (record, out) -> {
          Iterable<? extends O> results = function.apply(record);
          if (results != null) {
            results.forEach(out::write);
          }
        });
  }

  /** What a lambda writes to its context, which also has counters, parameters and side inputs. */
  public <O> Relation<O> process(Class<O> result, MapFunction<T, O> mapper) {
    return process(Declared.type(result), mapper);
  }

  /** What a lambda writes to its context. */
  public <O> Relation<O> process(RecordType<O> result, MapFunction<T, O> mapper) {
    return each("process to " + label(result), result, mapper);
  }

  /** What a mapper writes, with its {@code setup} and {@code cleanup}. */
  public <O> Relation<O> process(Class<O> result, BaseMapper<T, O> mapper) {
    return process(Declared.type(result), mapper);
  }

  /** What a mapper writes, with its {@code setup} and {@code cleanup}. */
  public <O> Relation<O> process(RecordType<O> result, BaseMapper<T, O> mapper) {
    return result(step("process to " + label(result)).map(mapper), result);
  }

  /** Rows of some fields, as in {@code "user, address.city"}, named by their last part. */
  public Relation<Row> project(String fields) {
    return Projection.toRows(this, fields);
  }

  /** Records of another class, each field taken from the field of the same name. */
  public <O> Relation<O> project(Class<O> result) {
    return project(Declared.type(result));
  }

  /** Records of another type, each field taken from the field of the same name. */
  public <O> Relation<O> project(RecordType<O> result) {
    return Projection.byName(this, result);
  }

  /** Keeps each record with a probability. The same input and seed give the same records. */
  public Relation<T> sample(double probability, long seed) {
    return result(step("sample " + label(type)).map(new Sampler<T>(probability, seed)), type);
  }

  /** The first {@code n} records, in their present order. */
  public Relation<T> take(long n) {
    return Take.first(this, n);
  }

  /** Each record after its position in the present order, counted from 0. */
  public Relation<Pair<Long, T>> numbered() {
    return numbered(RecordType.pair(RecordType.of(Long.class), type), Pair::new);
  }

  /** One result for each position, counted from 0, and the record there. */
  public <O> Relation<O> numbered(Class<O> result, PairFunction<Long, T, O> function) {
    return numbered(Declared.type(result), function);
  }

  /** One result for each position, counted from 0, and the record there. */
  public <O> Relation<O> numbered(RecordType<O> result, PairFunction<Long, T, O> function) {
    return Numbering.of(this, result, function);
  }

  /** All records in order, across part files. Ties keep their present order. */
  public Relation<T> sortBy(Key<T, ?> order) {
    Declared.key("sortBy", order, type);
    return result(step("sort " + label(type)).sortBy(order), type);
  }

  /** All records in the order of a function's values. */
  public <K> Relation<T> sortBy(KeyFunction<T, K> order) {
    return sortBy(Key.of(order));
  }

  /** All records in the order of fields, as in {@code "count desc, word"}. */
  public Relation<T> sortBy(String fields) {
    return sortBy(Key.fields(fields));
  }

  /** The first {@code n} records of an order, sorted, in memory proportional to {@code n}. */
  public Relation<T> firstN(int n, Key<T, ?> order) {
    return whole().firstN(n, order);
  }

  /** The {@code n} records with the least values of a function. */
  public <K> Relation<T> firstN(int n, KeyFunction<T, K> order) {
    return firstN(n, Key.of(order));
  }

  /** The first {@code n} records in the order of fields, as in {@code "count desc, word"}. */
  public Relation<T> firstN(int n, String fields) {
    return firstN(n, Key.fields(fields));
  }

  /** Groups by a key. Records with a null key form a group like any other. */
  public <K> Grouped<K, T> groupBy(Key<T, K> key) {
    return new Grouped<>(this, key);
  }

  /** Groups by the value of a function. */
  public <K> Grouped<K, T> groupBy(KeyFunction<T, K> key) {
    return groupBy(Key.of(key));
  }

  /** Groups by fields. The key is one field's value, or a {@link Row} of several. */
  public Grouped<Object, T> groupBy(String fields) {
    return groupBy(Key.fields(fields));
  }

  /** Groups by the windows that hold each record's time. */
  public Aggregable<Window, T> groupBy(Windows<T> windows) {
    return windows.group(this, RecordType.of(Window.class), (record, window) -> window);
  }

  /** One record: the aggregate of all records, even if there are none. */
  public <R> Relation<R> aggregate(Aggregate<? super T, ?, R> aggregate) {
    return whole().results(aggregate);
  }

  /** One record: the number of records. */
  public Relation<Long> count() {
    return aggregate(Aggregates.count());
  }

  /** The records merged, in parallel, by an associative function; no record if there are none. */
  public Relation<T> reduce(PairFunction<T, T, T> merge) {
    return groupBy(Key.none()).reduce(merge);
  }

  /** One record: a seed to which one task applies each record in order. */
  public <A> Relation<A> reduce(Class<A> result, A seed, PairFunction<A, T, A> function) {
    return reduce(Declared.type(result), seed, function);
  }

  /** One record: a seed to which one task applies each record in order. */
  public <A> Relation<A> reduce(RecordType<A> result, A seed, PairFunction<A, T, A> function) {
    // In a pipe, the seed need not be serializable, and is used as a copy.
    Pipe<A> start = Pipe.from(result, Collections.singletonList(seed));
    ReduceFunction<T, A> fold =
        (records, out) -> {
          A value = out.read(start).iterator().next();
          for (T record : records) {
            value = function.apply(value, record);
          }
          out.write(value);
        };
    return result(step("reduce " + label(type)).dependsOn(start).groupAll().reduce(fold), result);
  }

  /** One record: a list of all records, in order. It must fit in memory. */
  public Relation<List<T>> intoList() {
    return aggregate(Aggregates.<T>collect());
  }

  /** One record: the set of all records. It must fit in memory. */
  public Relation<Set<T>> intoSet() {
    return aggregate(Aggregates.collectSet(Key.<T>whole()));
  }

  /** Each record once. Of equal records (1.0 and 1.00), the first is kept. */
  public Relation<T> distinct() {
    return groupBy(Key.whole()).keys(type).named("distinct " + label(type));
  }

  /** The records of any of the relations, each once. */
  @SafeVarargs
  public final Relation<T> union(Relation<T>... others) {
    return unionAll(others).distinct();
  }

  /** The records of all the relations, one relation after another. */
  @SafeVarargs
  public final Relation<T> unionAll(Relation<T>... others) {
    List<Relation<T>> all = new ArrayList<>(List.of(this));
    for (Relation<T> other : others) {
      all.add(other);
    }
    return unionAll(all);
  }

  /** The records of one or more relations, one relation after another. */
  public static <T> Relation<T> unionAll(List<Relation<T>> relations) {
    return Multisets.concatenate(relations);
  }

  /** The records that are in both relations, each once. */
  public Relation<T> intersection(Relation<T> other) {
    return Multisets.INTERSECTION.of(this, other);
  }

  /** Each record as often as in the relation that has fewer of it. */
  public Relation<T> intersectionAll(Relation<T> other) {
    return Multisets.INTERSECTION_ALL.of(this, other);
  }

  /** The records that are not in the other relation, each once. */
  public Relation<T> difference(Relation<T> other) {
    return Multisets.DIFFERENCE.of(this, other);
  }

  /** Each record as often as this relation has more of it than the other. */
  public Relation<T> differenceAll(Relation<T> other) {
    return Multisets.DIFFERENCE_ALL.of(this, other);
  }

  private Aggregable<Row, T> whole() {
    return new Aggregable<>(this, null, Key.whole());
  }

  Rewrites rewrites() {
    return rewrites;
  }

  /** A phase that reads this relation. */
  Phase step(String name) {
    return rewrites.phase(name).reads(pipe);
  }

  /** The relation that a phase writes. */
  <O> Relation<O> result(Phase producer, RecordType<O> result) {
    Pipe<O> output = Pipe.of(result);
    producer.writes(output);
    return new Relation<>(output, result, rewrites, producer);
  }

  <O> Relation<O> each(String name, RecordType<O> result, MapFunction<T, O> mapper) {
    return result(step(name).map(mapper), result);
  }

  /** A second phase of the last step, whose first phase remains the one that users name. */
  <O> Relation<O> finishing(String name, RecordType<O> result, MapFunction<T, O> mapper) {
    return new Relation<>(each(name, result, mapper).pipe, result, rewrites, phase);
  }
}
