package tap.relational;

import java.util.Iterator;
import tap.BaseMapper;
import tap.Phase;
import tap.ReduceFunction;
import tap.TapContext;

/** Passes the first records of a split, so that one task can pick the first of all. */
final class Take<T> extends BaseMapper<T, T> {
  private static final long serialVersionUID = 1;

  private long remaining;

  private Take(long n) {
    remaining = n;
  }

  static <T> Relation<T> first(Relation<T> input, long n) {
    Declared.notNegative("take", n);
    ReduceFunction<T, T> firstOfAll =
        (records, out) -> {
          Iterator<T> next = records.iterator();
          for (long taken = 0; taken < n && next.hasNext(); taken++) {
            out.write(next.next());
          }
        };
    Phase phase = input.step("take " + n).map(new Take<T>(n)).shuffles(input.type());
    return input.result(phase.groupAll().reduce(firstOfAll), input.type());
  }

  @Override
  public void map(T record, TapContext<T> context) {
    if (remaining > 0) {
      remaining--;
      context.write(record);
    }
  }
}
