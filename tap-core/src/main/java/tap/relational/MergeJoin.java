package tap.relational;

import java.util.Objects;
import org.jspecify.annotations.Nullable;
import tap.BaseReducer;
import tap.Spool;
import tap.TapContext;
import tap.type.Row;

/** Joins one key's records: the right ones come first and are spooled, the left ones stream by. */
final class MergeJoin<L, R, O> extends BaseReducer<Row, O> {
  static final int RIGHT = 0;
  static final int LEFT = 1;
  private static final long serialVersionUID = 1;

  private final Pairing<L, R, O> pairing;
  private transient @Nullable Spool<R> spool;

  MergeJoin(Pairing<L, R, O> pairing) {
    this.pairing = pairing;
  }

  @Override
  public void setup(TapContext<O> context) {
    spool = context.spool(pairing.right().type());
  }

  @Override
  public void reduce(Iterable<Row> group, TapContext<O> context) {
    JoinKind kind = pairing.kind();
    Spool<R> rights = Objects.requireNonNull(spool);
    rights.clear();
    boolean needsRights = !kind.filters() || pairing.condition() != null;
    boolean anyRight = false;
    boolean anyLeft = false;
    for (Row row : group) {
      if (Tagged.side(row) == LEFT) {
        L record = Erased.cast(Tagged.record(row));
        anyLeft = true;
        if (anyRight && needsRights) {
          pairing.accept(record, rights.iterator(), context);
        } else {
          pairing.alone(record, anyRight, context);
        }
        continue;
      }
      R record = Erased.cast(Tagged.record(row));
      // Only a join that keeps them shuffles right records with null keys.
      if (kind.keepsUnmatchedRight && pairing.right().matchesNothing(record)) {
        pairing.unmatchedRight(record, context);
      } else {
        anyRight = true;
        if (needsRights) {
          rights.add(record);
        }
      }
    }
    if (kind.keepsUnmatchedRight && !anyLeft) {
      for (R record : rights) {
        pairing.unmatchedRight(record, context);
      }
    }
  }
}
