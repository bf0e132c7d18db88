package tap.query;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tap.MapFunction;
import tap.Phase;
import tap.Pipe;
import tap.Tap;
import tap.query.Outputs.Output;
import tap.spi.CallSite;

/** Runs queries as a pipeline of their own, for {@link Api#execute}. */
final class Execution {
  private Execution() {}

  private static volatile Map<String, String> settings = Map.of();

  /** A line to print, in the block with this index. */
  record Printed(int block, String line) {}

  static void configure(Map<String, String> applicationConf) {
    settings = applicationConf;
  }

  /** A pipeline whose main class is the caller's, with the application's settings. */
  static Tap newTap() {
    Tap tap = new Tap(CallSite.callerClass());
    settings.forEach(tap::set);
    return tap;
  }

  static void run(@Nullable String name, List<?> sinks, List<DeclaredRows> tables) {
    List<Output> outputs = new ArrayList<>();
    for (int i = 0; i < tables.size(); i++) {
      outputs.add(Outputs.result(tables.get(i), sinks.get(i), List.of()));
    }
    outputs.addAll(Outputs.traps(tables));
    List<Output> printed = outputs.stream().filter(o -> o.sink() instanceof StdoutTap).toList();
    List<Output> stored = outputs.stream().filter(o -> !(o.sink() instanceof StdoutTap)).toList();
    Tap tap = newTap().named(name != null ? name : defaultName(stored, tables.get(0)));
    try {
      if (stored.isEmpty()) {
        tap.temporary();
      }
      stored.forEach(output -> tap.produces(output.pipe()));
      if (printed.isEmpty()) {
        tap.run();
      } else {
        print(tap, printed, stored);
      }
    } finally {
      tap.close();
    }
  }

  /**
   * Named after its first output, so that queries with outputs side by side keep their own work.
   */
  private static String defaultName(List<Output> stored, DeclaredRows first) {
    String path = stored.stream().flatMap(o -> o.pipe().path().stream()).findFirst().orElse(null);
    if (path == null) {
      return "query-" + String.join("-", first.names().stream().map(Variables::bare).toList());
    }
    String trimmed = path.replaceAll("/+$", "");
    return "query-" + trimmed.substring(trimmed.lastIndexOf('/') + 1);
  }

  /** Reads one pipe that needs the others, so that everything is built in one run. */
  private static void print(Tap tap, List<Output> printed, List<Output> stored) {
    Pipe<Printed> lines = Pipe.of(Printed.class);
    Phase gather = new Phase().named("print").fusable().writes(lines);
    for (int i = 0; i < printed.size(); i++) {
      read(gather, printed.get(i).pipe(), i);
    }
    if (stored.stream().allMatch(output -> output.pipe().path().isPresent())) {
      stored.forEach(output -> gather.dependsOn(output.pipe()));
    } else {
      tap.run(); // A connector may have no source, so nothing can depend on it.
    }
    try (Stream<Printed> stream = tap.read(lines)) {
      Iterator<Printed> rows = stream.iterator();
      Printed row = rows.hasNext() ? rows.next() : null;
      for (int i = 0; i < printed.size(); i++) {
        try (StdoutTap.Block block = new StdoutTap.Block()) {
          for (; row != null && row.block() == i; row = rows.hasNext() ? rows.next() : null) {
            block.print(row.line());
          }
        }
      }
    }
  }

  private static <T> void read(Phase gather, Pipe<T> lines, int block) {
    MapFunction<T, Printed> tag = (line, out) -> out.write(new Printed(block, line.toString()));
    gather.reads(lines, tag);
  }
}
