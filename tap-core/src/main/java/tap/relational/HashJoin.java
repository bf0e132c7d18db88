package tap.relational;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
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
  private transient int batchSize;
  private transient List<L> batch = List.of();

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
    batchSize = index.batchSize();
    batch = new ArrayList<>(batchSize);
  }

  @Override
  public void map(L record, TapContext<O> context) {
    if (batchSize == 1) {
      join(record, Objects.requireNonNull(index).matches(record), context);
      return;
    }
    batch.add(record);
    if (batch.size() == batchSize) {
      joinBatch(context);
    }
  }

  @Override
  public void cleanup(TapContext<O> context) {
    if (!batch.isEmpty()) {
      joinBatch(context);
    }
  }

  private void joinBatch(TapContext<O> context) {
    List<Iterable<R>> matches = Objects.requireNonNull(index).matchesOfEach(batch);
    for (int i = 0; i < batch.size(); i++) {
      join(batch.get(i), matches.get(i), context);
    }
    batch.clear();
  }

  private void join(L record, Iterable<R> found, TapContext<O> context) {
    Iterator<R> matches = found.iterator();
    boolean hasMatch = matches.hasNext() && !pairing.left().matchesNothing(record);
    if (hasMatch && !pairing.kind().filters()) {
      pairing.matched(record, matches, context);
    } else {
      pairing.alone(record, hasMatch, context);
    }
  }
}
