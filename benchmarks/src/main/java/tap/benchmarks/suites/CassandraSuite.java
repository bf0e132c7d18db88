package tap.benchmarks.suites;

import com.datastax.oss.driver.api.core.CqlSession;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.List;
import tap.benchmarks.harness.Bench;
import tap.benchmarks.harness.Suite;
import tap.benchmarks.peers.DriverLoop;

/** A {@link TableComparison} on Cassandra. */
public final class CassandraSuite implements Suite {
  private int port;

  @Override
  public void run(Bench bench) throws IOException, InterruptedException {
    Process server = startServer(bench.newFolder());
    try (CqlSession session = DriverLoop.connect(port)) {
      session.execute(
          "CREATE KEYSPACE bench WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1}");
      session.execute(
          "CREATE TABLE bench.visits (user text, ts bigint, page text, cents bigint, PRIMARY KEY (user, ts))");
      TableComparison comparison =
          new TableComparison(
              "Cassandra",
              "" + port,
              DriverLoop.class,
              () -> session.execute("TRUNCATE bench.visits"));
      comparison.warmUp(bench);
      comparison.run(bench);
      comparison.report(bench, "write", 1.2);
      comparison.report(bench, "read", 1);
    } finally {
      server.destroyForcibly().waitFor();
    }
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
}
