package tap.relational;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import tap.BaseMapper;
import tap.Lookup;
import tap.Pipe;
import tap.TapContext;
import tap.type.KeyFunction;

/** Finds each left record's matches in an index of the right side. */
final class Probe<L, R, O> extends BaseMapper<L, O> {
  private static final long serialVersionUID = 1;

  /** What is written for a record and its matches, of which there may be none. */
  interface Handler<L, R, O> extends Serializable {
    void accept(L record, Iterator<R> matches, TapContext<O> out);

    /** Whether nothing is written for a record without matches. */
    default boolean dropsUnmatched() {
      return false;
    }
  }

  /** Writes one value for each record that has a match. */
  record IfMatched<L, R, O>(KeyFunction<L, O> value) implements Handler<L, R, O> {
    @Override
    public void accept(L record, Iterator<R> matches, TapContext<O> out) {
      if (matches.hasNext()) {
        out.write(value.apply(record));
      }
    }

    @Override
    public boolean dropsUnmatched() {
      return true;
    }
  }

  private final Side<L> left;
  private final Pipe<R> indexed;
  private final Side<R> right;
  private final Handler<L, R, O> handler;
  private transient @Nullable Lookup<L, R> index;
  private transient int batchSize;
  private transient List<L> batch = List.of();

  Probe(Side<L> left, Pipe<R> indexed, Side<R> right, Handler<L, R, O> handler) {
    this.left = left;
    this.indexed = indexed;
    this.right = right;
    this.handler = handler;
  }

  @Override
  public void setup(TapContext<O> context) {
    index = context.lookup(indexed, right.key(), left.type(), left.key());
    if (handler.dropsUnmatched()) {
      index.skipUnmatchedInput();
    }
    batchSize = index.batchSize();
    batch = new ArrayList<>(batchSize);
  }

  @Override
  public void map(L record, TapContext<O> context) {
    if (batchSize == 1) {
      handle(record, Objects.requireNonNull(index).matches(record), context);
      return;
    }
    batch.add(record);
    if (batch.size() == batchSize) {
      handleBatch(context);
    }
  }

  @Override
  public void cleanup(TapContext<O> context) {
    if (!batch.isEmpty()) {
      handleBatch(context);
    }
  }

  private void handleBatch(TapContext<O> context) {
    List<Iterable<R>> matches = Objects.requireNonNull(index).matchesOfEach(batch);
    for (int i = 0; i < batch.size(); i++) {
      handle(batch.get(i), matches.get(i), context);
    }
    batch.clear();
  }

  private void handle(L record, Iterable<R> found, TapContext<O> context) {
    Iterator<R> matches = found.iterator();
    if (matches.hasNext() && left.matchesNothing(record)) {
      matches = Collections.emptyIterator();
    }
    handler.accept(record, matches, context);
  }
}
