package tap.examples;

import com.datastax.oss.driver.api.core.AllNodesFailedException;
import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.config.DefaultDriverOption;
import com.datastax.oss.driver.api.core.config.DriverConfigLoader;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import tap.Phase;
import tap.Pipe;
import tap.Tap;
import tap.TapApp;
import tap.TapException;
import tap.cassandra.Cassandra;
import tap.cassandra.CassandraCQL3Scheme;
import tap.cassandra.CassandraTap;
import tap.examples.TfIdfExample.Weight;
import tap.query.Api;
import tap.query.StdoutTap;
import tap.query.Subquery;

/** Loads TF-IDF scores into a table with a typed pipe, and reads the best back with a query. */
@Command(
    name = "cassandra",
    description = "Loads TF-IDF scores into the table tap_examples.scores and queries them back.",
    footer = "bin/cassandra starts a local server.")
public final class CassandraScores extends TapApp {
  private static final int SHOWN = 10;
  private static final Path HOME = Path.of(System.getProperty("tap.examples.home", ""));

  @Option(names = "--host", description = "A node of the cluster (default: 127.0.0.1).")
  String host = "127.0.0.1";

  @Option(names = "--port", description = "Its CQL port (default: 9042).")
  int port = 9042;

  @Option(names = "--sample", description = "A folder with documents.tsv and stopwords.tsv.")
  Path sample = HOME.resolve("tap-examples/sample");

  @Option(names = "--output", description = "Where to keep the scores as files.")
  Path output = HOME.resolve("target/cassandra/tfidf");

  private boolean createsTable;

  @Override
  protected void define(Tap tap) {
    Pipe<Weight> weights =
        TfIdfExample.weights(
            sample.resolve("documents.tsv").toString(),
            sample.resolve("stopwords.tsv").toString(),
            output.toString());
    Pipe<Weight> table =
        Cassandra.at(host, port).table("tap_examples", "scores").pipe(Weight.class);
    new Phase().named("load").reads(weights).writes(table);
    tap.named("cassandra").produces(table);
    if (createsTable) {
      createTable();
    }
  }

  /** Tap creates no tables, so this uses the driver. */
  private void createTable() {
    DriverConfigLoader settings =
        DriverConfigLoader.programmaticBuilder()
            .withString(
                DefaultDriverOption.LOAD_BALANCING_POLICY_CLASS, "DcInferringLoadBalancingPolicy")
            .withDuration(DefaultDriverOption.REQUEST_TIMEOUT, Duration.ofSeconds(30))
            .withBoolean(DefaultDriverOption.METADATA_SCHEMA_ENABLED, false)
            .withInt(DefaultDriverOption.NETTY_IO_SHUTDOWN_QUIET_PERIOD, 0)
            .withInt(DefaultDriverOption.NETTY_ADMIN_SHUTDOWN_QUIET_PERIOD, 0)
            .build();
    try (CqlSession session =
        CqlSession.builder()
            .addContactPoint(new InetSocketAddress(host, port))
            .withConfigLoader(settings)
            .build()) {
      session.execute(
          """
          CREATE KEYSPACE IF NOT EXISTS tap_examples
          WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1}""");
      session.execute(
          """
          CREATE TABLE IF NOT EXISTS tap_examples.scores (
            doc_id text, word text, tfidf double, PRIMARY KEY (doc_id, word))""");
    } catch (AllNodesFailedException e) {
      throw new TapException(
          "No Cassandra without a login answers at %s:%d. Start one with bin/cassandra, or give --host and --port."
              .formatted(host, port));
    }
  }

  private void printBest() {
    Map<String, Object> settings =
        Map.of(
            "db.host",
            host,
            "db.port",
            port,
            "db.keyspace",
            "tap_examples",
            "db.columnFamily",
            "scores",
            "mappings.cqlKeys",
            List.of("doc_id", "word"),
            "mappings.cqlValues",
            List.of("tfidf"));
    CassandraTap table = new CassandraTap(new CassandraCQL3Scheme(settings));
    Subquery scores =
        new Subquery("?tfidf", "?doc", "?word").predicate(table, "?doc", "?word", "?tfidf");
    Api.FirstNArgs highest = new Api.FirstNArgs().sort(scores.getOutputFields()).reverse(true);
    Api.execute(new StdoutTap(), Api.firstN(scores, SHOWN, highest));
  }

  /** Runs the example. */
  public static void main(String[] args) {
    CassandraScores example = new CassandraScores();
    example.createsTable = !List.of(args).contains("--dry-run");
    try {
      // A table is read as it stands, so the query is a second run, after the one that loads it.
      if (!example.run(args).reasons().isEmpty() && example.createsTable) {
        example.printBest();
      }
    } catch (TapException e) {
      System.err.println(e.getMessage());
      System.exit(e.exitCode());
    }
  }
}
