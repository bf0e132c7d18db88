package tap.relational;

import java.util.List;
import tap.Aggregate;
import tap.TapException;
import tap.type.Key;
import tap.type.Pair;
import tap.type.RecordType;

/** Set operations, each a rule for how often a record appears, given its counts on two sides. */
enum Multisets {
  INTERSECTION("intersection"),
  INTERSECTION_ALL("intersectionAll"),
  DIFFERENCE("difference"),
  DIFFERENCE_ALL("differenceAll");

  private final String step;

  Multisets(String step) {
    this.step = step;
  }

  private long copies(long left, long right) {
    return switch (this) {
      case INTERSECTION -> left > 0 && right > 0 ? 1 : 0;
      case INTERSECTION_ALL -> Math.min(left, right);
      case DIFFERENCE -> left > 0 && right == 0 ? 1 : 0;
      case DIFFERENCE_ALL -> left - right;
    };
  }

  <T> Relation<T> of(Relation<T> left, Relation<T> right) {
    RecordType<T> type = commonType(step, List.of(left, right));
    RecordType<Pair<T, Boolean>> marked = RecordType.pair(type, RecordType.of(Boolean.class));
    return concatenate(List.of(mark(left, marked, true), mark(right, marked, false)))
        .named("(both sides)")
        .groupBy(Key.field("first"))
        .aggregate(
            new Tally<T>(),
            RecordType.pair(type, RecordType.of(Long.class)),
            (record, counts) ->
                new Pair<>(Erased.<T>cast(record), copies(counts.left, counts.right)))
        .named(step + " of " + Declared.label(type))
        .finishing(
            "(unpack)",
            left.type(),
            (counted, out) -> {
              for (long i = 0; i < counted.second(); i++) {
                out.write(counted.first());
              }
            });
  }

  private static <T> Relation<Pair<T, Boolean>> mark(
      Relation<T> side, RecordType<Pair<T, Boolean>> marked, boolean isLeft) {
    return side.map(marked, record -> new Pair<>(record, isLeft)).named("(mark side)");
  }

  static <T> Relation<T> concatenate(List<Relation<T>> relations) {
    if (relations.isEmpty()) {
      throw TapException.declaration("union: give at least one relation");
    }
    RecordType<T> type = commonType("union", relations);
    return Relation.add(
        "union of " + Declared.label(type),
        type,
        relations,
        (origin, inputs) -> new RelNode.Union(origin, inputs, type));
  }

  static <T> RecordType<T> commonType(String step, List<Relation<T>> relations) {
    RecordType<T> common = relations.get(0).type();
    for (Relation<T> relation : relations) {
      RecordType<T> type = relation.type();
      if (!type.nullable().equals(common.nullable())) {
        throw TapException.declaration(
            "%s: one relation holds %s and another %s. Map or project them to one type"
                .formatted(step, common, type));
      }
      common = type.isNullable() ? type : common;
    }
    return common;
  }

  static final class Counts {
    long left;
    long right;
  }

  private record Tally<T>() implements Aggregate<Pair<T, Boolean>, Counts, Counts> {
    @Override
    public Counts create() {
      return new Counts();
    }

    @Override
    public Counts add(Counts counts, Pair<T, Boolean> marked) {
      if (marked.second()) {
        counts.left++;
      } else {
        counts.right++;
      }
      return counts;
    }

    @Override
    public Counts merge(Counts earlier, Counts later) {
      earlier.left += later.left;
      earlier.right += later.right;
      return earlier;
    }

    @Override
    public Counts finish(Counts counts) {
      return counts;
    }
  }
}
