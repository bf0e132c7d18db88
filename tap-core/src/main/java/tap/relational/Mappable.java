package tap.relational;

import static tap.relational.Declared.label;

import tap.BaseMapper;
import tap.MapFunction;
import tap.type.KeyFunction;
import tap.type.Pair;
import tap.type.RecordType;
import tap.type.Row;

/** The steps of a {@link Relation} that go record by record, and keep the order of their input. */
public sealed interface Mappable<T> permits Relation {
  /** A setting for tests: if it is {@code true}, every {@link #sample} keeps all records. */
  String SAMPLE_ALL = "tap.sample.all";

  /** The records that pass a test. */
  default Relation<T> filter(Condition<? super T> condition) {
    Declared.takes("filter", condition, 0, self().type());
    return self()
        .each(
            "filter " + label(self().type()),
            self().type(),
            (record, out) -> {
              if (condition.test(record)) {
                out.write(record);
              }
            });
  }

  /** One result for each record. */
  default <O> Relation<O> map(Class<O> result, KeyFunction<? super T, ? extends O> function) {
    return map(Declared.type(result), function);
  }

  /** One result for each record. It may be null if its type is nullable. */
  default <O> Relation<O> map(RecordType<O> result, KeyFunction<? super T, ? extends O> function) {
    Declared.takes("map", function, 0, self().type());
    return self()
        .each(
            "map to " + label(result), result, (record, out) -> out.write(function.apply(record)));
  }

  /** Any number of results for each record. Null stands for none. */
  default <O> Relation<O> flatMap(
      Class<O> result, KeyFunction<? super T, ? extends Iterable<? extends O>> function) {
    return flatMap(Declared.type(result), function);
  }

  /** Any number of results for each record. Null stands for none. */
  default <O> Relation<O> flatMap(
      RecordType<O> result, KeyFunction<? super T, ? extends Iterable<? extends O>> function) {
    Declared.takes("flatMap", function, 0, self().type());
    return self()
        .each(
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
  default <O> Relation<O> process(Class<O> result, MapFunction<T, O> mapper) {
    return process(Declared.type(result), mapper);
  }

  /** What a lambda writes to its context. */
  default <O> Relation<O> process(RecordType<O> result, MapFunction<T, O> mapper) {
    return self().each("process to " + label(result), result, mapper);
  }

  /** What a mapper writes, with its {@code setup} and {@code cleanup}. */
  default <O> Relation<O> process(Class<O> result, BaseMapper<T, O> mapper) {
    return process(Declared.type(result), mapper);
  }

  /** What a mapper writes, with its {@code setup} and {@code cleanup}. */
  default <O> Relation<O> process(RecordType<O> result, BaseMapper<T, O> mapper) {
    return self().result(self().step("process to " + label(result)).map(mapper), result);
  }

  /**
   * Rows of some fields, as in {@code "user, address.city"}, named by their last part. Where two
   * share that, they get their whole names, as in {@code address_city}.
   */
  default Relation<Row> project(String fields) {
    return Projection.toRows(self(), fields);
  }

  /** Records of another class, each field taken from the field of the same name. */
  default <O> Relation<O> project(Class<O> result) {
    return project(Declared.type(result));
  }

  /** Records of another type, each field taken from the field of the same name. */
  default <O> Relation<O> project(RecordType<O> result) {
    return Projection.byName(self(), result);
  }

  /**
   * Keeps each record with a probability. The same input and seed give the same records. With the
   * setting {@link #SAMPLE_ALL} it keeps them all.
   */
  default Relation<T> sample(double probability, long seed) {
    return self()
        .result(
            self().step("sample " + label(self().type())).map(new Sampler<T>(probability, seed)),
            self().type());
  }

  /** The first {@code n} records, in their present order. */
  default Relation<T> take(long n) {
    return Take.first(self(), n);
  }

  /** Each record after its position in the present order, counted from 0. */
  default Relation<Pair<Long, T>> numbered() {
    return numbered(RecordType.pair(RecordType.of(Long.class), self().type()), Pair::new);
  }

  /** One result for each position, counted from 0, and the record there. */
  default <O> Relation<O> numbered(Class<O> result, PairFunction<Long, T, O> function) {
    return numbered(Declared.type(result), function);
  }

  /** One result for each position, counted from 0, and the record there. */
  default <O> Relation<O> numbered(RecordType<O> result, PairFunction<Long, T, O> function) {
    return Numbering.of(self(), result, function);
  }

  private Relation<T> self() {
    return (Relation<T>) this;
  }
}
