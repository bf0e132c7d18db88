package tap.relational;

import static tap.relational.BuiltIn.over;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import tap.Aggregate;
import tap.TapException;
import tap.internal.type.FunctionTypes;
import tap.type.Key;
import tap.type.KeyFunction;
import tap.type.Pair;
import tap.type.Row;

/**
 * The built-in aggregates. Each takes a function or field names, and also works in {@link
 * tap.Phase#aggregate}. Sums, averages, minimums, maximums and counts of values skip nulls. No
 * result depends on how the input was split.
 */
public final class Aggregates {
  private Aggregates() {}

  /** The number of records. */
  public static <T> Aggregate<T, ?, Long> count() {
    return new BuiltIn<T, Long>(Sums::count);
  }

  /** The number of values that are not null. */
  public static <T, V> Aggregate<T, ?, Long> count(KeyFunction<T, V> value) {
    return values(Key.of(value), Sums::count);
  }

  /** The number of records in which a field is not null. */
  public static <T> Aggregate<T, ?, Long> count(String field) {
    return values(Key.<T>field(field), Sums::count);
  }

  /** The number of records that pass a test. */
  public static <T> Aggregate<T, ?, Long> countIf(Condition<T> condition) {
    return filtering(condition, count());
  }

  /**
   * The exact sum of any numbers: a long for whole ones, a {@code BigInteger} or {@code BigDecimal}
   * if any is one, and a double, rounded once, if any is a float or a double.
   */
  public static <T, N extends Number> Aggregate<T, ?, Number> sum(KeyFunction<T, N> value) {
    return values(Key.of(value), type -> Erased.cast(Sums.matching(type)));
  }

  /** The exact sum of a field: a long, a double or a decimal, as the field's type says. */
  public static <T> Aggregate<T, ?, Number> sum(String field) {
    return values(Key.<T>field(field), type -> Erased.cast(Sums.matching(type)));
  }

  /** The sum of whole numbers; 0 for none. A total outside the range of long fails the run. */
  public static <T, N extends Number> Aggregate<T, ?, Long> sumLong(KeyFunction<T, N> value) {
    return values(Key.of(value), Sums::whole);
  }

  /** The sum of a field of whole numbers; 0 for none. */
  public static <T> Aggregate<T, ?, Long> sumLong(String field) {
    return values(Key.<T>field(field), Sums::whole);
  }

  /** The exact sum, rounded once; 0 for none. */
  public static <T, N extends Number> Aggregate<T, ?, Double> sumDouble(KeyFunction<T, N> value) {
    return values(Key.of(value), Sums::real);
  }

  /** The exact sum of a field, rounded once; 0 for none. */
  public static <T> Aggregate<T, ?, Double> sumDouble(String field) {
    return values(Key.<T>field(field), Sums::real);
  }

  /** The sum of decimals or whole numbers, not rounded; 0 for none. */
  public static <T, N extends Number> Aggregate<T, ?, BigDecimal> sumDecimal(
      KeyFunction<T, N> value) {
    return values(Key.of(value), Sums::decimal);
  }

  /** The sum of a field of decimals or whole numbers, not rounded; 0 for none. */
  public static <T> Aggregate<T, ?, BigDecimal> sumDecimal(String field) {
    return values(Key.<T>field(field), Sums::decimal);
  }

  /** The exact mean, rounded once; null for none. */
  public static <T, N extends Number> Aggregate<T, ?, Double> average(KeyFunction<T, N> value) {
    return values(Key.of(value), Sums::mean);
  }

  /** The exact mean of a field, rounded once; null for none. */
  public static <T> Aggregate<T, ?, Double> average(String field) {
    return values(Key.<T>field(field), Sums::mean);
  }

  /** The mean of decimals or whole numbers, rounded to 34 digits; null for none. */
  public static <T, N extends Number> Aggregate<T, ?, BigDecimal> averageDecimal(
      KeyFunction<T, N> value) {
    return values(Key.of(value), type -> Sums.decimalMean(type, null));
  }

  /** The mean of a field of decimals or whole numbers, rounded to 34 digits; null for none. */
  public static <T> Aggregate<T, ?, BigDecimal> averageDecimal(String field) {
    return values(Key.<T>field(field), type -> Sums.decimalMean(type, null));
  }

  /** The mean, rounded half up to {@code scale} digits after the point; null for none. */
  public static <T, N extends Number> Aggregate<T, ?, BigDecimal> averageDecimal(
      KeyFunction<T, N> value, int scale) {
    return values(Key.of(value), type -> Sums.decimalMean(type, scale));
  }

  /** The middle value, or the mean of the two in the middle; null for none. */
  public static <T, N extends Number> Aggregate<T, ?, Double> median(KeyFunction<T, N> value) {
    return percentile("median", 0.5, Key.of(value));
  }

  /** The median of a field; null for none. */
  public static <T> Aggregate<T, ?, Double> median(String field) {
    return percentile("median", 0.5, Key.<T>field(field));
  }

  /**
   * The value that a fraction {@code p}, from 0 to 1, of the others lie below; null for none. It is
   * exact and interpolated, as SQL's {@code percentile_cont}. In a relation's {@code aggregate} a
   * group may be larger than memory.
   */
  public static <T, N extends Number> Aggregate<T, ?, Double> percentile(
      double p, KeyFunction<T, N> value) {
    return percentile("percentile", p, Key.of(value));
  }

  /** A percentile of a field, with {@code p} from 0 to 1; null for none. */
  public static <T> Aggregate<T, ?, Double> percentile(double p, String field) {
    return percentile("percentile", p, Key.<T>field(field));
  }

  private static <T, V> Aggregate<T, ?, Double> percentile(String name, double p, Key<T, V> value) {
    if (!(p >= 0 && p <= 1)) {
      throw TapException.declaration(
          "percentile(" + p + "): give a fraction from 0 to 1, such as 0.95 for the 95th");
    }
    return values(value, type -> Percentile.of(name, p, type));
  }

  /** The least value; null for none. */
  public static <T, V> Aggregate<T, ?, V> min(KeyFunction<T, V> value) {
    return values(Key.of(value), Choice::min);
  }

  /** The least value of a field; null for none. */
  public static <T> Aggregate<T, ?, Object> min(String field) {
    return values(Key.<T>field(field), Choice::min);
  }

  /** The greatest value; null for none. */
  public static <T, V> Aggregate<T, ?, V> max(KeyFunction<T, V> value) {
    return values(Key.of(value), Choice::max);
  }

  /** The greatest value of a field; null for none. */
  public static <T> Aggregate<T, ?, Object> max(String field) {
    return values(Key.<T>field(field), Choice::max);
  }

  /** The record with the greatest time; of several, the last in the input. Null is the oldest. */
  public static <T, V> Aggregate<T, ?, T> latest(KeyFunction<T, V> time) {
    return latest(Key.of(time));
  }

  /** The record that is last in the order of fields. */
  public static <T> Aggregate<T, ?, T> latest(String fields) {
    return latest(Key.<T>fields(fields));
  }

  /** The record that is last in an order; of several, the last in the input. */
  public static <T> Aggregate<T, ?, T> latest(Key<T, ?> order) {
    return new BuiltIn<T, T>(input -> Choice.latest(input, order.bind(input)));
  }

  /** The records merged by an associative function; null for none. */
  public static <T> Aggregate<T, ?, T> reduce(PairFunction<T, T, T> merge) {
    return new BuiltIn<T, T>(input -> Choice.merging("reduce", input, merge).changingRecords());
  }

  /** The number of different values. */
  public static <T, V> Aggregate<T, ?, Long> countDistinct(KeyFunction<T, V> value) {
    return countDistinct(Key.of(value));
  }

  /** The number of different values of a field, or of combinations of several. */
  public static <T> Aggregate<T, ?, Long> countDistinct(String fields) {
    return countDistinct(Key.<T>fields(fields));
  }

  /**
   * The number of different keys. By itself it works at any size; inside another aggregate, one
   * group's keys must fit in memory.
   */
  public static <T, V> Aggregate<T, ?, Long> countDistinct(Key<T, V> value) {
    BuiltIn.Recipe<T, Long> inMemory = over(value, true, DistinctValues::count);
    return new BuiltIn<T, Long>(input -> inMemory.bind(input).counting(value));
  }

  /**
   * An estimate of the number of different values, in bounded memory. It is exact up to 16,384, has
   * a standard error of 0.8% above that, and does not depend on the order of the input.
   */
  public static <T, V> Aggregate<T, ?, Long> approxCountDistinct(KeyFunction<T, V> value) {
    return values(Key.of(value), DistinctSketch::of);
  }

  /** An estimate of the number of different values of a field, or of combinations of several. */
  public static <T> Aggregate<T, ?, Long> approxCountDistinct(String fields) {
    return values(Key.<T>fields(fields), DistinctSketch::of);
  }

  /** The records, in input order. They must fit in memory. */
  public static <T> Aggregate<T, ?, List<T>> collect() {
    return new BuiltIn<T, List<T>>(Collect::of);
  }

  /** The values, nulls included, in input order. */
  public static <T, V> Aggregate<T, ?, List<V>> collect(KeyFunction<T, V> value) {
    return mapping(Key.of(value), Aggregates.<V>collect());
  }

  /** The values of a field, or rows of several, in input order. */
  public static <T> Aggregate<T, ?, List<Object>> collect(String fields) {
    return mapping(Key.<T>fields(fields), collect());
  }

  /** The different values, null included, in ascending order. */
  public static <T, V> Aggregate<T, ?, Set<V>> collectSet(KeyFunction<T, V> value) {
    return collectSet(Key.of(value));
  }

  /** The different keys, null included, in ascending order. */
  public static <T, V> Aggregate<T, ?, Set<V>> collectSet(Key<T, V> value) {
    return new BuiltIn<T, Set<V>>(over(value, false, DistinctValues::set));
  }

  /** The first {@code n} records of an order, sorted. Ties keep input order. */
  public static <T> Aggregate<T, ?, List<T>> firstN(int n, Key<T, ?> order) {
    Declared.notNegative("firstN", n);
    return new BuiltIn<T, List<T>>(input -> FirstN.of(n, input, order.bind(input)));
  }

  /** The {@code n} records with the greatest values, greatest first. */
  public static <T, V> Aggregate<T, ?, List<T>> top(int n, KeyFunction<T, V> value) {
    return firstN(n, Key.of(value).descending());
  }

  /** The {@code n} records with the greatest values of fields, greatest first. */
  public static <T> Aggregate<T, ?, List<T>> top(int n, String fields) {
    return firstN(n, Key.<T>fields(fields).descending());
  }

  /** Two aggregates in one pass. */
  public static <T, A, B> Aggregate<T, ?, Pair<A, B>> both(
      Aggregate<T, ?, A> first, Aggregate<T, ?, B> second) {
    return new BuiltIn<T, Pair<A, B>>(
        input -> Combinations.both(Typed.of(first, input), Typed.of(second, input), input));
  }

  /** Any number of aggregates in one pass, as a row of their results. */
  @SafeVarargs
  public static <T> Aggregate<T, ?, Row> all(Aggregate<T, ?, ?>... aggregates) {
    List<Aggregate<T, ?, ?>> list = new ArrayList<>();
    for (Aggregate<T, ?, ?> aggregate : aggregates) {
      list.add(aggregate);
    }
    return all(list);
  }

  /** Any number of aggregates in one pass, as a row of their results. */
  public static <T> Aggregate<T, ?, Row> all(List<? extends Aggregate<T, ?, ?>> aggregates) {
    List<Aggregate<T, ?, ?>> parts = List.copyOf(aggregates);
    return new BuiltIn<T, Row>(
        input -> {
          List<Typed<T, ?>> typed = new ArrayList<>();
          for (Aggregate<T, ?, ?> part : parts) {
            typed.add(Typed.of(part, input));
          }
          return Combinations.all(typed, input);
        });
  }

  /** An aggregate of a key of each record. */
  public static <T, V, R> Aggregate<T, ?, R> mapping(
      Key<T, V> value, Aggregate<V, ?, R> aggregate) {
    return new BuiltIn<T, R>(over(value, false, values -> Typed.of(aggregate, values)));
  }

  /** An aggregate of the records that pass a test. */
  public static <T, R> Aggregate<T, ?, R> filtering(
      Condition<T> condition, Aggregate<T, ?, R> aggregate) {
    return new BuiltIn<T, R>(
        input -> {
          FunctionTypes.requireTakes(condition, 0, input);
          return Combinations.filtered(condition, Typed.of(aggregate, input));
        });
  }

  private static <T, V, R> Aggregate<T, ?, R> values(Key<T, V> value, BuiltIn.Recipe<V, R> inner) {
    return new BuiltIn<>(over(value, true, inner));
  }
}
