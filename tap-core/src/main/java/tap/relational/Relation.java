package tap.relational;

import static tap.relational.Declared.label;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tap.MapFunction;
import tap.Phase;
import tap.Pipe;
import tap.TapException;
import tap.type.Key;
import tap.type.KeyFunction;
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
public final class Relation<T> implements Mappable<T>, Foldable<T>, Joinable<T> {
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

  /** Makes this relation the producer of a pipe of its type, for {@code tap.produces} to name. */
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

  Aggregable<Row, T> whole() {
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
