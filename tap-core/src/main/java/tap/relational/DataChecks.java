package tap.relational;

import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;
import tap.MapFunction;
import tap.Tap;
import tap.TapException;
import tap.type.BoundKey;
import tap.type.Field;
import tap.type.Key;
import tap.type.KeyFunction;
import tap.type.KeyPart;
import tap.type.Kind;
import tap.type.Pair;
import tap.type.RecordType;

/**
 * Checks on the records of a relation, from {@link Tap#check}. No output or sink of a run is
 * published until all have passed. Each check is a phase: one that fails gives the number of
 * offending records and the first few, and one that has passed reruns only when it is stale.
 */
public final class DataChecks<T> {
  private static final int SHOWN_RECORDS = 5;
  private static final int SHOWN_CHARS = 300;

  private final Tap tap;
  private final Relation<T> relation;

  private DataChecks(Tap tap, Relation<T> relation) {
    this.tap = tap;
    this.relation = relation;
  }

  /** The checks of a pipeline on a relation, of which there are none yet. */
  public static <T> DataChecks<T> of(Tap tap, Relation<T> relation) {
    return new DataChecks<>(tap, relation);
  }

  /** No two records have the same values of fields. As in SQL, a key with a null is exempt. */
  public DataChecks<T> unique(String fields) {
    return unique(Key.fields(fields));
  }

  /** No two records have the same value of a function, other than null. */
  public <K> DataChecks<T> unique(KeyFunction<T, K> key) {
    return unique(Key.of(key));
  }

  /** No two records have the same key. As in SQL, a key with a null is exempt. */
  public <K> DataChecks<T> unique(Key<T, K> key) {
    Side<T> side = Side.of("unique", relation.type(), key, false);
    String fields = names(side.bound());
    Relation<Object> repeated =
        relation
            .groupBy(key)
            .count()
            .named("count each " + fields + " of " + label())
            .filter(counted -> counted.second() > 1)
            .named("(repeated)")
            .map(side.keys().type(), Pair::first)
            .named("(keys)");
    Relation<T> offenders = relation.semiJoin(repeated, On.keys(key, side.keys().key()));
    return none("unique " + fields, offenders, key, "with the same " + fields + " as another");
  }

  /** No record has null in any of the fields. */
  public DataChecks<T> notNull(String fields) {
    return notNull(Key.fields(fields));
  }

  /** A function gives null for no record. */
  public <V> DataChecks<T> notNull(KeyFunction<T, V> value) {
    return notNull(Key.of(value));
  }

  private DataChecks<T> notNull(Key<T, ?> values) {
    BoundKey<T, ?> bound = Declared.key("notNull", values, relation.type());
    String fields = names(bound);
    Relation<T> offenders = relation.filter(record -> bound.hasNull(record));
    return none("not null " + fields, offenders, Key.none(), "with null in " + fields);
  }

  /** Every record passes a test. The name stands for it in the error and the report. */
  public DataChecks<T> that(String name, Condition<? super T> condition) {
    Declared.takes("that", condition, 0, relation.type());
    Relation<T> offenders = relation.filter(record -> !condition.test(record));
    return none(name, offenders, Key.none(), "for which \"" + name + "\" does not hold");
  }

  /** Every record's key exists in another relation. As in SQL, a key with a null is exempt. */
  public <R> DataChecks<T> references(Relation<R> other, On<? super T, ? super R> keys) {
    On<T, R> on = Erased.cast(keys);
    Side<T> side = Side.of("references", relation.type(), on.left, on.nullsMatch);
    side.requireComparable(
        "references", Side.of("references", other.type(), on.right, on.nullsMatch));
    String fields = names(side.bound());
    String target = Declared.label(other.type());
    Relation<T> offenders =
        relation
            .filter(record -> !side.matchesNothing(record))
            .named("(with a key)")
            .antiJoin(other, on);
    return none(
        fields + " in " + target,
        offenders,
        Key.none(),
        "whose " + fields + " no " + target + " has");
  }

  /** There are at least {@code n} records. */
  public DataChecks<T> atLeast(long n) {
    Declared.notNegative("atLeast", n);
    String label = label();
    return require(
        "at least " + n,
        relation.count().named("(count)"),
        count ->
            count >= n
                ? ""
                : "%s of %s, but there must be at least %d".formatted(records(count), label, n));
  }

  /** Requires that there are no offenders, and otherwise shows the first in an order. */
  private DataChecks<T> none(String name, Relation<T> offenders, Key<T, ?> order, String fault) {
    RecordType<T> type = relation.type();
    String label = label();
    return require(
        name,
        offenders
            .named("(offenders)")
            .aggregate(
                Aggregates.<T, Long, List<T>>both(
                    Aggregates.count(), Aggregates.firstN(SHOWN_RECORDS, order)))
            .named("(count offenders)"),
        found -> {
          if (found.first() == 0) {
            return "";
          }
          StringBuilder text =
              new StringBuilder(records(found.first()) + " of " + label + " " + fault);
          text.append(found.first() > SHOWN_RECORDS ? ". The first " + SHOWN_RECORDS + ":" : ":");
          found.second().forEach(record -> text.append("\n  ").append(show(type, record)));
          return text.toString();
        });
  }

  /** Adds the phase that fails if {@code problem} finds one in the only record of a summary. */
  private <S> DataChecks<T> require(
      String name, Relation<S> summary, KeyFunction<S, String> problem) {
    MapFunction<S, Boolean> verdict =
        (record, out) -> {
          String found = problem.apply(record);
          if (!found.isEmpty()) {
            throw new TapException("found " + found);
          }
          out.write(true);
        };
    tap.requires(
        summary
            .process(Boolean.class, verdict)
            .named("check " + label() + " (" + name + ")")
            .pipe());
    return this;
  }

  private String label() {
    return Declared.label(relation.type());
  }

  private static String names(BoundKey<?, ?> key) {
    StringJoiner names = new StringJoiner(", ");
    for (KeyPart<?> part : key.parts()) {
      names.add(
          part.sameField()
              .map(Field::name)
              .orElse(part.function().isPresent() ? "key" : part.name()));
    }
    return names.toString();
  }

  private static String records(long count) {
    return count + (count == 1 ? " record" : " records");
  }

  /** A record by its fields, since a plain class may have no text of its own. */
  private static String show(RecordType<?> type, @Nullable Object record) {
    String text = record instanceof byte[] bytes ? bytes.length + " bytes" : String.valueOf(record);
    if (record != null && type.kind() == Kind.RECORD) {
      StringJoiner fields = new StringJoiner(", ", Declared.label(type) + "[", "]");
      for (Field field : type.fields()) {
        fields.add(field.name() + "=" + show(field.type(), field.get(record)));
      }
      return fields.toString();
    }
    return text.length() > SHOWN_CHARS ? text.substring(0, SHOWN_CHARS) + "..." : text;
  }
}
