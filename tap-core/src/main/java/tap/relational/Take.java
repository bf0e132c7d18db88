package tap.relational;

import java.util.Iterator;
import tap.BaseMapper;
import tap.Phase;
import tap.ReduceFunction;
import tap.TapContext;
import tap.type.RecordType;

/** Passes the first records of a split, so that one task can pick the first of all. */
final class Take<T> extends BaseMapper<T, T> {
  private static final long serialVersionUID = 1;

  private long remaining;

  private Take(long n) {
    remaining = n;
  }

  /** Makes a phase keep the first {@code n} records of its input. */
  static <T> void first(Phase phase, RecordType<T> type, long n) {
    ReduceFunction<T, T> firstOfAll =
        (records, out) -> {
          Iterator<T> next = records.iterator();
          for (long taken = 0; taken < n && next.hasNext(); taken++) {
            out.write(next.next());
          }
        };
    phase.map(new Take<T>(n)).shuffles(type).groupAll().reduce(firstOfAll);
  }

  @Override
  public void map(T record, TapContext<T> context) {
    if (remaining > 0) {
      remaining--;
      context.write(record);
    }
  }
}
