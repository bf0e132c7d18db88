package tap.query;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tap.Pipe;
import tap.TapContext;
import tap.type.Row;

/** One query's trap: its sink, and the further outputs of the phases that set rows aside. */
final class Trap {
  /** A row on which an operation threw, with the variables that were bound by then. */
  record Caught(List<String> variables, List<@Nullable Object> values) {}

  final Object sink;
  final List<Pipe<Caught>> pipes = new ArrayList<>();

  /** Every variable that a row may have. */
  final List<String> variables = new ArrayList<>();

  /** The pipes declared so far for this trap together with others that have the same sink. */
  final Map<List<Trap>, Pipe<?>> written = new HashMap<>();

  Trap(Object sink) {
    this.sink = sink;
  }

  /** A further output for a phase whose rows have these variables. */
  Pipe<Caught> newPipe(List<String> bound) {
    bound.stream().filter(name -> !variables.contains(name)).forEach(variables::add);
    Pipe<Caught> pipe = Pipe.of(Caught.class);
    pipes.add(pipe);
    return pipe;
  }

  /** Sets aside the first values of a row, one for each variable. */
  static void write(TapContext<?> context, Pipe<Caught> pipe, List<String> variables, Row row) {
    context.write(pipe, new Caught(variables, row.toList().subList(0, variables.size())));
    context.count("trapped rows", 1);
  }
}
