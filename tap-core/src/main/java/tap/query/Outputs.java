package tap.query;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import tap.MapFunction;
import tap.Phase;
import tap.Pipe;
import tap.TapException;
import tap.query.Filling.Style;
import tap.type.RecordType;

/** Declares the phases that write results and trapped rows to their sinks. */
final class Outputs {
  private Outputs() {}

  /** A sink, and the pipe that stands for it. */
  record Output(Object sink, Pipe<?> pipe) {}

  static boolean isSink(@Nullable Object sink) {
    return sink instanceof QueryTap || sink instanceof Pipe<?>;
  }

  /** A query in a pipeline. Its traps are written whenever its result is needed. */
  static Pipe<?> step(DeclaredRows table, Object sink) {
    List<Output> traps = traps(List.of(table));
    if (sink instanceof StdoutTap || traps.stream().anyMatch(o -> o.sink() instanceof StdoutTap)) {
      throw TapException.declaration(
          "only Api.execute prints to a StdoutTap. In a pipeline, use a pipe or a file");
    }
    return result(table, sink, traps).pipe();
  }

  static Output result(DeclaredRows table, Object sink, List<Output> after) {
    Pipe<?> known = table.written.get(sink);
    if (known != null) {
      return new Output(sink, known);
    }
    List<String> names = table.names().stream().map(Variables::shown).toList();
    try {
      Pipe<?> pipe = pipe(sink, names);
      RecordType<?> type = type(pipe, names);
      Filling filling = new Filling(type, style(sink), names, false);
      Columns columns = new Columns(table.pipe().type(), names.size());
      int[] all = IntStream.range(0, names.size()).toArray();
      MapFunction<Object, Object> fill =
          (record, out) -> filling.write(columns.pick(record, all).toList(), out);
      QueryLowering.erased(table.pipe())
          .process(type.erased(), fill)
          .named("(fill)")
          .with(phase -> after.forEach(trap -> phase.dependsOn(trap.pipe())))
          .writes(QueryLowering.untyped(pipe));
      table.written.put(sink, pipe);
      return new Output(sink, pipe);
    } catch (IllegalArgumentException e) {
      throw TapException.declaration(String.valueOf(e.getMessage()));
    }
  }

  /** One output for each sink among the traps behind these tables. */
  static List<Output> traps(List<DeclaredRows> tables) {
    Map<Object, List<Trap>> bySink = new LinkedHashMap<>();
    for (Trap trap : tables.stream().flatMap(table -> table.traps().stream()).distinct().toList()) {
      String path = path(trap.sink);
      bySink.computeIfAbsent(path != null ? path : trap.sink, sink -> new ArrayList<>()).add(trap);
    }
    List<Output> outputs = new ArrayList<>();
    for (List<Trap> shared : bySink.values()) {
      Trap first = shared.get(0);
      outputs.add(new Output(first.sink, first.written.computeIfAbsent(shared, Outputs::collect)));
    }
    return outputs;
  }

  private static Pipe<?> collect(List<Trap> traps) {
    Object sink = traps.get(0).sink;
    List<String> names =
        traps.stream().flatMap(trap -> trap.variables.stream()).distinct().toList();
    Pipe<?> pipe = pipe(sink, names);
    RecordType<?> type = type(pipe, names);
    Style style = type.javaClass() == String.class ? Style.LINE : style(sink);
    MapFunction<Trap.Caught, Object> fill =
        (row, out) -> new Filling(type, style, row.variables(), true).write(row.values(), out);
    Phase phase = new Phase().named("trap").map(fill).shuffles(type).writes(pipe);
    traps.forEach(trap -> trap.pipes.forEach(phase::reads));
    if (traps.stream().allMatch(trap -> trap.pipes.isEmpty())) {
      phase.reads(Pipe.from(Trap.Caught.class, List.of()));
    }
    return pipe;
  }

  private static Pipe<?> pipe(Object sink, List<String> variables) {
    if (sink instanceof Pipe<?> pipe) {
      return pipe;
    } else if (sink instanceof QueryTap tap) {
      return tap.sink(variables);
    }
    throw new IllegalArgumentException(sink + " is not a sink: a tap or a Pipe");
  }

  /** A pipe with no type of its own gets one column for each variable. */
  private static RecordType<?> type(Pipe<?> pipe, List<String> variables) {
    return pipe.hasType() ? pipe.type() : Variables.rowType(variables, RecordType.any());
  }

  private static Style style(Object sink) {
    if (sink instanceof StdoutTap || sink instanceof TextLineTap) {
      return Style.LINE;
    }
    return sink instanceof DelimitedTap ? Style.CELLS : Style.TYPED;
  }

  /** The path of a file tap, else null. */
  private static @Nullable String path(Object sink) {
    if (sink instanceof TextLineTap lines) {
      return lines.path();
    }
    return sink instanceof DelimitedTap table ? table.path() : null;
  }
}
