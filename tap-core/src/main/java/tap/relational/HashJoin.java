package tap.relational;

import java.util.Iterator;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import tap.BaseMapper;
import tap.Lookup;
import tap.Phase;
import tap.Pipe;
import tap.TapContext;

/** Joins each left record with its matches in an index of the right side. */
final class HashJoin<L, R, O> extends BaseMapper<L, O> {
  private static final long serialVersionUID = 1;

  private final Pairing<L, R, O> pairing;
  private transient @Nullable Lookup<L, R> index;

  private HashJoin(Pairing<L, R, O> pairing) {
    this.pairing = pairing;
  }

  /** Makes this the plan of a join whose right side has at most so many bytes. */
  static <L, R, O> void offer(Phase join, Pairing<L, R, O> pairing, long maxBytes) {
    if (maxBytes >= 0 && !pairing.kind().keepsUnmatchedRight) {
      Pipe<R> small = pairing.right().pipe();
      Phase shortcut = new Phase().reads(pairing.left().pipe(), new HashJoin<>(pairing));
      join.whenSmall(small, maxBytes, shortcut.dependsOn(small));
    }
  }

  @Override
  public void setup(TapContext<O> context) {
    Side<L> left = pairing.left();
    Side<R> right = pairing.right();
    index = context.lookup(right.pipe(), right.key(), left.type(), left.key());
  }

  @Override
  public void map(L record, TapContext<O> context) {
    Lookup<L, R> rights = Objects.requireNonNull(index);
    if (pairing.left().matchesNothing(record)) {
      pairing.alone(record, false, context);
    } else if (pairing.kind().filters()) {
      pairing.alone(record, rights.contains(record), context);
    } else {
      Iterator<R> matches = rights.matches(record).iterator();
      if (matches.hasNext()) {
        pairing.matched(record, matches, context);
      } else {
        pairing.alone(record, false, context);
      }
    }
  }
}
