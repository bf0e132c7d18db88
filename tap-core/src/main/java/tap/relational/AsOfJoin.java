package tap.relational;

import tap.BaseReducer;
import tap.TapContext;
import tap.type.Row;

/**
 * Joins one key's records, which come in order of time, the right ones first among equal times. It
 * holds only the latest right record.
 */
final class AsOfJoin<L, R, O> extends BaseReducer<Row, O> {
  static final String STEP = "asOfJoin";
  private static final long serialVersionUID = 1;

  final Pairing<L, R, O> pairing;
  final Side<L> leftTime;
  final Side<R> rightTime;

  AsOfJoin(Pairing<L, R, O> pairing, Side<L> leftTime, Side<R> rightTime) {
    this.pairing = pairing;
    this.leftTime = leftTime;
    this.rightTime = rightTime;
  }

  @Override
  public void reduce(Iterable<Row> group, TapContext<O> context) {
    Side<R> right = pairing.right();
    R latest = Erased.cast(null);
    for (Row row : group) {
      if (Tagged.side(row) == MergeJoin.LEFT) {
        // The function may change its arguments, so each call gets its own.
        R match = right.type().copy(latest);
        context.write(pairing.function().apply(Erased.cast(Tagged.record(row)), match));
      } else {
        R record = Erased.cast(Tagged.record(row));
        if (!right.matchesNothing(record) && !rightTime.matchesNothing(record)) {
          latest = record;
        }
      }
    }
  }
}
