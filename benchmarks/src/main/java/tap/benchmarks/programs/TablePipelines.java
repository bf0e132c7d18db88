package tap.benchmarks.programs;

import picocli.CommandLine.Parameters;
import tap.Phase;
import tap.Pipe;
import tap.Tap;
import tap.TapApp;
import tap.cassandra.Cassandra;
import tap.formats.TsvFormat;
import tap.jdbc.Jdbc;

/**
 * {@code write SERVER FILE} copies TSV to the table bench.visits, and {@code read SERVER DIR} back.
 * The server is a JDBC URL, or Cassandra's port.
 */
public final class TablePipelines extends TapApp {
  record Visit(String user, long ts, String page, long cents) {}

  @Parameters(index = "0")
  String direction = "";

  @Parameters(index = "1")
  String server = "";

  @Parameters(index = "2")
  String path = "";

  @Override
  protected void define(Tap tap) {
    Pipe<Visit> table =
        server.startsWith("jdbc:")
            ? Jdbc.at(server).table("bench.visits").replacing().pipe(Visit.class)
            : Cassandra.at("127.0.0.1:" + server).table("bench", "visits").pipe(Visit.class);
    Pipe<Visit> files = Pipe.of(Visit.class).at(path).format(new TsvFormat());
    boolean writes = direction.equals("write");
    new Phase().reads(writes ? files : table).writes(writes ? table : files);
    tap.produces(writes ? table : files);
  }

  /** Runs one direction. */
  public static void main(String[] args) {
    new TablePipelines().runAndExit(args);
  }
}
