package tap.benchmarks.suites;

import static java.util.Objects.requireNonNull;

import com.datastax.oss.driver.api.core.CqlSession;
import java.io.BufferedWriter;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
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
import tap.benchmarks.harness.Suite;
import tap.benchmarks.peers.DriverLoop;
import tap.benchmarks.programs.CassandraPipelines;

/**
 * A million rows at scale 1, written to and read from a server on this machine, by Tap and by the
 * driver alone. Each write goes to an emptied table and is checked by both readers.
 */
public final class CassandraSuite implements Suite {
  private static final int ROWS_PER_PARTITION = 10;
  private static final Rows ROWS = Rows.inAnyOrder(DriverLoop.HEADER);
  private static final Map<String, Class<?>> PROGRAMS =
      Map.of("tap", CassandraPipelines.class, "driver", DriverLoop.class);

  private final Map<String, List<Measurement>> runs = new HashMap<>();
  private int port;

  @Override
  public void run(Bench bench) throws IOException, InterruptedException {
    Process server = startServer(bench.newFolder());
    try (CqlSession session = DriverLoop.connect(port)) {
      session.execute(
          "CREATE KEYSPACE bench WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1}");
      session.execute(
          "CREATE TABLE bench.visits (user text, ts bigint, page text, cents bigint, PRIMARY KEY (user, ts))");
      int rows = (int) (1_000_000 * bench.scale());
      writeAndRead(bench, session, visits(bench.newFolder(), rows / 2), "driver", "tap");
      runs.clear(); // That was for the server's compiler.

      Path input = visits(bench.newFolder(), rows);
      for (int round = 0; round < bench.rounds(); round++) {
        writeAndRead(bench, session, input, "tap", "driver");
        writeAndRead(bench, session, input, "driver", "tap");
      }
    } finally {
      server.destroyForcibly().waitFor();
    }
    report(bench, "write", 1.2);
    report(bench, "read", 1);
  }

  private Process startServer(Path folder) throws IOException {
    int storagePort;
    try (ServerSocket first = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        ServerSocket second = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = first.getLocalPort();
      storagePort = second.getLocalPort();
    }
    String script = Path.of(System.getProperty("tap.home", "."), "bin", "cassandra").toString();
    ProcessBuilder command = new ProcessBuilder(script, "--dir", folder.toString());
    command.command().addAll(List.of("--port", "" + port, "--storage-port", "" + storagePort));
    command.environment().put("CASSANDRA_OPTS", "-Xms2g -Xmx2g");
    Process server = command.redirectError(ProcessBuilder.Redirect.INHERIT).start();
    Runtime.getRuntime().addShutdownHook(new Thread(server::destroyForcibly));
    String line = server.inputReader().readLine();
    if (line == null || !line.startsWith("Cassandra is ready")) {
      throw new IOException("Cassandra did not start: " + line);
    }
    return server;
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

  private void writeAndRead(
      Bench bench, CqlSession session, Path input, String writer, String other)
      throws IOException, InterruptedException {
    session.execute("TRUNCATE bench.visits");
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
    List<String> command = new ArrayList<>(Commands.program(requireNonNull(PROGRAMS.get(program))));
    command.addAll(List.of(direction, "" + port, path.toString()));
    Measurement measurement = Measurement.of(command, bench.newFolder());
    System.err.printf(
        Locale.ROOT, "Cassandra %-12s %-14s %7.2f s%n", direction, program, measurement.seconds());
    runs.computeIfAbsent(direction + program, key -> new ArrayList<>()).add(measurement);
  }

  private void report(Bench bench, String direction, double atMost) {
    List<Measurement> tap = requireNonNull(runs.get(direction + "tap"));
    List<Measurement> driver = requireNonNull(runs.get(direction + "driver"));
    String title = "Cassandra " + direction;
    bench.addTimes(title, "tap", tap);
    bench.addTimes(title, "driver", driver);
    double ratio = Measurement.median(tap) / Measurement.median(driver);
    bench.addRatio(title, "tap / driver", ratio, atMost);
  }
}
