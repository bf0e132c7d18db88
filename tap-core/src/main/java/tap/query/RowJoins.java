package tap.query;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import tap.relational.On;
import tap.relational.PairFunction;
import tap.relational.Relation;
import tap.type.RecordType;
import tap.type.Row;

/** Joins of rows that begin with their keys. Null equals null. */
final class RowJoins {
  private RowJoins() {}

  /**
   * Each result column comes from the left row if that has it, else from the right.
   *
   * @param fromLeft for each result column its position on the left, or -1
   * @param fromRight the same on the right
   */
  static Relation<Row> join(
      PlanNode.Join.Kind kind,
      Relation<Row> left,
      Relation<Row> right,
      int keys,
      int[] fromLeft,
      int[] fromRight) {
    RecordType<Row> type = DeclaredRows.rowType(fromLeft.length);
    Pick pick = new Pick(fromLeft, fromRight, new Object[fromLeft.length]);
    return switch (kind) {
      case INNER -> left.join(right, on(keys), type, pick);
      case LEFT -> left.leftJoin(right, on(keys), type, pick);
      case FULL -> left.fullJoin(right, on(keys), type, pick);
    };
  }

  /** The rows that are, or are not, in a set of keys. */
  static Relation<Row> filter(Relation<Row> rows, Relation<Row> set, boolean found) {
    return found ? rows.semiJoin(set, on(width(set))) : rows.antiJoin(set, on(width(set)));
  }

  /** The rows with one more column: whether they are in a set of keys. */
  static Relation<Row> mark(Relation<Row> rows, Relation<Row> set) {
    return rows.leftJoin(
        set.distinct(),
        on(width(set)),
        DeclaredRows.rowType(width(rows) + 1),
        (row, match) -> {
          @Nullable Object[] values = Arrays.copyOf(row.toArray(), row.size() + 1);
          values[row.size()] = match != null;
          return Row.of(values);
        });
  }

  static int width(Relation<Row> rows) {
    return rows.type().fields().size();
  }

  private static On<Row, Row> on(int keys) {
    return On.keys(DeclaredRows.firstColumns(keys), DeclaredRows.firstColumns(keys))
        .matchingNulls();
  }

  /** Each task has its own copy, and so its own array to gather a row's values in. */
  private record Pick(int[] fromLeft, int[] fromRight, @Nullable Object[] values)
      implements PairFunction<Row, Row, Row> {
    @Override
    public Row apply(@Nullable Row left, @Nullable Row right) {
      for (int i = 0; i < values.length; i++) {
        if (left != null && fromLeft[i] >= 0) {
          values[i] = left.get(fromLeft[i]);
        } else {
          values[i] = right != null && fromRight[i] >= 0 ? right.get(fromRight[i]) : null;
        }
      }
      return Row.of(values);
    }
  }
}
