package tap.benchmarks.suites;

import static java.util.Objects.requireNonNull;

import java.io.BufferedWriter;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import tap.benchmarks.harness.Bench;
import tap.benchmarks.harness.Commands;
import tap.benchmarks.harness.Measurement;
import tap.benchmarks.harness.Rows;
import tap.benchmarks.peers.DriverLoop;
import tap.benchmarks.programs.TablePipelines;

/**
 * A million rows at scale 1, written to and read from a server on this machine, by Tap and by the
 * driver alone. Each write goes to an emptied table and is checked by both readers.
 */
final class TableComparison {
  private static final int ROWS_PER_PARTITION = 10;
  private static final Rows ROWS = Rows.inAnyOrder(DriverLoop.HEADER);

  private final Map<String, List<Measurement>> runs = new HashMap<>();
  private final String name;
  private final String server;
  private final Class<?> loop;
  private final Runnable emptyTable;

  /** Both Tap's program and the {@code loop} are given {@code server} as their second argument. */
  TableComparison(String name, String server, Class<?> loop, Runnable emptyTable) {
    this.name = name;
    this.server = server;
    this.loop = loop;
    this.emptyTable = emptyTable;
  }

  /** Gives a server that runs on the JVM time to compile. */
  void warmUp(Bench bench) throws IOException, InterruptedException {
    writeAndRead(
        bench, visits(bench.newFolder(), (int) (500_000 * bench.scale())), "driver", "tap");
    runs.clear();
  }

  void run(Bench bench) throws IOException, InterruptedException {
    Path input = visits(bench.newFolder(), (int) (1_000_000 * bench.scale()));
    for (int round = 0; round < bench.rounds(); round++) {
      writeAndRead(bench, input, "tap", "driver");
      writeAndRead(bench, input, "driver", "tap");
    }
  }

  private static Path visits(Path folder, int rows) throws IOException {
    Random random = new Random(1);
    int users = Math.max(1, rows / ROWS_PER_PARTITION);
    try (BufferedWriter out = Files.newBufferedWriter(folder.resolve("visits.tsv"))) {
      out.write(DriverLoop.HEADER + "\n");
      for (int i = 0; i < rows; i++) {
        out.write("u" + i % users + "\t" + i + "\t/page/" + random.nextInt(50_000));
        out.write("\t" + random.nextInt(10_000) + "\n");
      }
    }
    return folder;
  }

  private void writeAndRead(Bench bench, Path input, String writer, String other)
      throws IOException, InterruptedException {
    emptyTable.run();
    measure(bench, "write", writer, input.resolve("visits.tsv"));
    for (String reader : List.of(writer, other)) {
      Path out = bench.newFolder().resolve("out");
      measure(bench, "read", reader, out);
      if (!ROWS.digest(out).equals(ROWS.digest(input))) {
        throw new IllegalStateException(
            "written by " + writer + " and read by " + reader + ", the rows differ");
      }
    }
  }

  private void measure(Bench bench, String direction, String program, Path path)
      throws IOException, InterruptedException {
    List<String> command =
        new ArrayList<>(Commands.program(program.equals("tap") ? TablePipelines.class : loop));
    command.addAll(List.of(direction, server, path.toString()));
    Measurement measurement = Measurement.of(command, bench.newFolder());
    System.err.printf(
        Locale.ROOT, "%s %-12s %-14s %7.2f s%n", name, direction, program, measurement.seconds());
    runs.computeIfAbsent(direction + program, key -> new ArrayList<>()).add(measurement);
  }

  void report(Bench bench, String direction, double atMost) {
    List<Measurement> tap = requireNonNull(runs.get(direction + "tap"));
    List<Measurement> driver = requireNonNull(runs.get(direction + "driver"));
    String title = name + " " + direction;
    bench.addTimes(title, "tap", tap);
    bench.addTimes(title, "driver", driver);
    double ratio = Measurement.median(tap) / Measurement.median(driver);
    bench.addRatio(title, "tap / driver", ratio, atMost);
  }
}
