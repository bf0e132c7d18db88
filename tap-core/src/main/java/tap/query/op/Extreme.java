package tap.query.op;

import java.util.Comparator;
import org.jspecify.annotations.Nullable;
import tap.query.MergeableAggregator;
import tap.query.Tuple;
import tap.type.RecordType;

/** Keeps the least or the greatest number of each input column. */
abstract class Extreme extends MergeableAggregator<Extreme.Best> {
  private static final long serialVersionUID = 1;
  private static final Comparator<Object> ORDER = RecordType.any().order();

  static final class Best {
    private @Nullable Object value;
  }

  private final int sign;

  /** The sign is that of a winner's comparison with a loser. */
  Extreme(int sign) {
    super(Scope.EACH_COLUMN);
    this.sign = sign;
  }

  @Override
  public final Best create() {
    return new Best();
  }

  @Override
  public final Best add(Best best, Tuple input) {
    return offer(best, Numbers.require(input.get(0)));
  }

  @Override
  public final Best merge(Best earlier, Best later) {
    return later.value == null ? earlier : offer(earlier, later.value);
  }

  private Best offer(Best best, Object value) {
    if (best.value == null || Integer.signum(ORDER.compare(value, best.value)) == sign) {
      best.value = value;
    }
    return best;
  }

  @Override
  public final Tuple finish(Best best) {
    return new Tuple(best.value);
  }
}
