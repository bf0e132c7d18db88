package tap.query;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tap.BaseReducer;
import tap.Pipe;
import tap.Spool;
import tap.TapContext;
import tap.type.Row;

/**
 * Runs a buffer, or aggregators that cannot be merged, on whole groups. Rows begin with their keys.
 * Each result is the keys and then one tuple of each operation.
 *
 * <p>With a trap, a row on which an aggregator throws is set aside and the group starts again, so
 * that no aggregate includes it. Any other exception of an operation sets the whole group aside.
 */
final class GroupReducer extends BaseReducer<Row, Row> {
  private static final long serialVersionUID = 1;

  private final List<Call> calls;
  private final ArgumentSlots wholeRow;
  private final ArgumentSlots keys;
  private final @Nullable Pipe<Trap.Caught> trap;

  /** Takes the rows that were not trapped, if other passes need them. */
  private final @Nullable Pipe<Row> untrapped;

  private transient @Nullable Task task;

  GroupReducer(
      List<Call> calls,
      ArgumentSlots wholeRow,
      ArgumentSlots keys,
      @Nullable Pipe<Trap.Caught> trap,
      @Nullable Pipe<Row> untrapped) {
    this.calls = calls;
    this.wholeRow = wholeRow;
    this.keys = keys;
    this.trap = trap;
    this.untrapped = untrapped;
  }

  @Override
  public void setup(TapContext<Row> context) {
    task = new Task(context);
  }

  @Override
  public void reduce(Iterable<Row> rows, TapContext<Row> context) {
    Objects.requireNonNull(task).reduce(rows);
  }

  @Override
  public void cleanup(TapContext<Row> context) {
    Objects.requireNonNull(task).running.forEach(GroupCall::cleanup);
  }

  private final class Task {
    private final TapContext<Row> context;
    private final List<GroupCall> running = new ArrayList<>();

    /** Each operation's tuples for the group. One that runs alone writes its own at once. */
    private final List<List<Tuple>> results = new ArrayList<>();

    private final @Nullable Spool<Row> group;
    private final @Nullable Spool<Row> held;
    private final Consumer<Row> output;
    private final List<@Nullable Object> result = new ArrayList<>();

    Task(TapContext<Row> context) {
      this.context = context;
      int width = keys.names().size() + calls.stream().mapToInt(Call::outputs).sum();
      group = trap == null ? null : context.spool(DeclaredRows.rowType(wholeRow.names().size()));
      held = trap == null ? null : context.spool(DeclaredRows.rowType(width));
      output = held == null ? context::write : held::add;
      for (Call call : calls) {
        List<Tuple> own = new ArrayList<>();
        results.add(own);
        if (call.operation() instanceof MergeableAggregator<?> mergeable) {
          mergeable.setup(context::get);
        }
        TupleEntryCollector collector =
            calls.size() == 1 ? tuple -> extend(tuple, 1) : tuple -> own.add(tuple.snapshot());
        running.add(new GroupCall(call, new TaskProcess(context), collector));
      }
    }

    void reduce(Iterable<Row> rows) {
      if (trap == null || group == null || held == null) {
        pass(rows.iterator(), null);
        return;
      }
      group.clear();
      rows.forEach(group::add);
      Set<Long> bad = new HashSet<>();
      boolean failed = false;
      try {
        do {
          held.clear();
        } while (!pass(group.iterator(), bad) && bad.size() < group.size());
      } catch (Call.Failure e) {
        failed = true;
      }
      if (!failed && bad.size() < group.size()) {
        held.forEach(context::write);
      }
      if (failed || !bad.isEmpty() || untrapped != null) {
        long position = 0;
        for (Row row : group) {
          if (bad.contains(position++) || failed) {
            Trap.write(context, trap, wholeRow.names(), wholeRow.row(row.toArray()));
          } else if (untrapped != null) {
            context.write(untrapped, row);
          }
        }
      }
    }

    /**
     * Goes through a group once.
     *
     * @param bad the positions of rows to leave out, or null to let their exceptions through
     * @return false if it found more such rows, so that its results do not count
     */
    private boolean pass(Iterator<Row> all, @Nullable Set<Long> bad) {
      Row first = all.next();
      TupleEntry key = keys.entry(first);
      result.clear();
      result.addAll(key.getTuple().toList());
      Iterator<Row> rows = new Prepended(first, all);
      if (calls.get(0).operation() instanceof CascalogBuffer) {
        running.get(0).operate(key, rows);
        return true;
      }
      results.forEach(List::clear);
      running.forEach(call -> call.start(key));
      boolean clean = true;
      for (long position = 0; rows.hasNext(); position++) {
        Row row = rows.next();
        try {
          for (int i = 0; i < running.size() && (bad == null || !bad.contains(position)); i++) {
            running.get(i).add(row);
          }
        } catch (Call.Failure e) {
          if (bad == null) {
            throw e;
          }
          bad.add(position);
          clean = false;
        }
      }
      if (clean) {
        running.forEach(GroupCall::complete);
        results.get(0).forEach(tuple -> extend(tuple, 1));
      }
      return clean;
    }

    /** Writes the result so far and a tuple, with each combination of the later operations'. */
    private void extend(Tuple tuple, int nextCall) {
      int size = result.size();
      result.addAll(tuple.toList());
      if (nextCall == calls.size()) {
        output.accept(Row.copyOf(result));
      } else {
        results.get(nextCall).forEach(later -> extend(later, nextCall + 1));
      }
      result.subList(size, result.size()).clear();
    }
  }

  /** A group whose first row has been taken, to learn its keys. */
  private static final class Prepended implements Iterator<Row> {
    private final Iterator<Row> rest;
    private @Nullable Row first;

    Prepended(Row first, Iterator<Row> rest) {
      this.first = first;
      this.rest = rest;
    }

    @Override
    public boolean hasNext() {
      return first != null || rest.hasNext();
    }

    @Override
    public Row next() {
      Row row = first != null ? first : rest.next();
      first = null;
      return row;
    }
  }
}
