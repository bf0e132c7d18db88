package tap.query;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tap.BaseMapper;
import tap.Pipe;
import tap.TapContext;
import tap.type.Row;

/**
 * The work of a query on single rows. It binds a record's columns to the slots of one array, the
 * frame, passes that through a chain of filters and functions, each of which fills further slots,
 * and writes the slots that later steps need.
 */
final class RowMapper extends BaseMapper<Object, Row> {
  private static final long serialVersionUID = 1;

  /**
   * A filter or a function.
   *
   * @param bound the names of the slots that are filled before it
   */
  record Step(Call call, Binding outputs, boolean isFilter, List<String> bound)
      implements Serializable {}

  private final Columns columns;
  private final Binding binding;
  private final List<Step> steps;
  private final ArgumentSlots result;
  private final int slots;
  private final @Nullable Pipe<Trap.Caught> trap;
  private transient @Nullable Object[] frame = new Object[0];
  private transient List<RowCall> calls = List.of();
  private transient Runnable chain = () -> {};

  RowMapper(
      Columns columns,
      Binding binding,
      List<Step> steps,
      ArgumentSlots result,
      int slots,
      @Nullable Pipe<Trap.Caught> trap) {
    this.columns = columns;
    this.binding = binding;
    this.steps = steps;
    this.result = result;
    this.slots = slots;
    this.trap = trap;
  }

  @Override
  public void setup(TapContext<Row> context) {
    @Nullable Object[] row = new Object[slots];
    frame = row;
    calls = new ArrayList<>();
    Pipe<Trap.Caught> caught = trap;
    Consumer<List<String>> setAside =
        caught == null ? null : bound -> Trap.write(context, caught, bound, Row.of(row));
    Runnable next = () -> context.write(result.row(row));
    for (int end = steps.size(); end > 0; ) {
      int start = end - 1;
      while (start > 0 && steps.get(start).isFilter() && steps.get(start - 1).isFilter()) {
        start--;
      }
      List<RowCall> link = new ArrayList<>();
      for (Step step : steps.subList(start, end)) {
        link.add(new RowCall(step, row, new TaskProcess(context), setAside, next));
      }
      calls.addAll(0, link);
      next = steps.get(start).isFilter() ? new Filters(link, next) : link.get(0);
      end = start;
    }
    chain = next;
    calls.forEach(RowCall::prepare);
  }

  @Override
  public void map(Object record, TapContext<Row> context) {
    columns.check(record);
    for (int i = 0; i < binding.size(); i++) {
      if (!binding.bind(i, columns.get(record, i), frame)) {
        return;
      }
    }
    chain.run();
  }

  @Override
  public void cleanup(TapContext<Row> context) {
    calls.forEach(RowCall::cleanup);
  }

  /**
   * Neighbouring filters. One that throws counts only if no other drops the row, so any of them can
   * guard the rest, whatever their order.
   */
  private record Filters(List<RowCall> filters, Runnable next) implements Runnable {
    @Override
    public void run() {
      RowCall failed = null;
      Call.Failure failure = null;
      for (int i = 0; i < filters.size(); i++) {
        try {
          if (!filters.get(i).keeps()) {
            return;
          }
        } catch (Call.Failure e) {
          failed = filters.get(i);
          failure = e;
        }
      }
      if (failed != null && failure != null) {
        failed.trapOrThrow(failure);
      } else {
        next.run();
      }
    }
  }
}
