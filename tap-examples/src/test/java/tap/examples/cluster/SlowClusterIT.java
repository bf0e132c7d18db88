package tap.examples.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.config.DefaultDriverOption;
import com.datastax.oss.driver.api.core.config.DriverConfigLoader;
import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import tap.BaseMapper;
import tap.Phase;
import tap.Pipe;
import tap.Tap;
import tap.TapApp;
import tap.TapContext;
import tap.cassandra.Cassandra;
import tap.cassandra.CassandraTable;

/** Cases on the real daemons that take too long for every build. */
@EnabledIfSystemProperty(named = "tap.slow", matches = "true")
class SlowClusterIT extends OnCluster {
  private static final int PORT = 29042;
  private static final int ROWS = 200;

  /** Copies lines. The first attempt to meet "slow" has written and counted it, and then hangs. */
  public static final class Straggler extends TapApp {
    static final class Hangs extends BaseMapper<String, String> {
      @Override
      public void map(String line, TapContext<String> context) throws InterruptedException {
        context.write(line);
        context.count("lines", 1);
        if (line.equals("slow") && new File(context.get("mark")).mkdir()) {
          Thread.sleep(Long.MAX_VALUE);
        }
      }
    }

    @Override
    protected void define(Tap tap) {
      Pipe<String> out = Pipe.of(String.class).at("straggler/out.txt");
      new Phase()
          .reads(Pipe.of(String.class).at("straggler/in"))
          .map(Hangs.class)
          .version(1)
          .writes(out);
      tap.produces(out).splitSize(1_000).set("mapreduce.input.fileinputformat.split.maxsize", 1);
    }

    public static void main(String[] args) {
      System.out.println("counted " + new Straggler().run(args).counters());
    }
  }

  @Test
  void aSpeculativeAttemptOvertakesOneThatHangs() throws Exception {
    Path in = Files.createDirectories(dir.resolve("straggler/in"));
    List<String> quick = IntStream.range(0, 250).mapToObj(Integer::toString).toList();
    Files.write(in.resolve("a.txt"), quick);
    Files.writeString(in.resolve("b.txt"), "x".repeat(900) + "\nslow\nlast\n");
    cluster.fs("-put", in.getParent(), "straggler");

    String printed =
        cluster
            .hadoopJar(
                userJar,
                true,
                Straggler.class.getName(),
                "-Dmark=" + dir.resolve("hung"),
                "-Dmapreduce.map.speculative=true")
            .exitsWith(0);

    assertThat(dir.resolve("hung")).exists();
    assertThat(printed).contains("counted {lines=253}");
    assertThat(cluster.fs("-cat", "straggler/out.txt"))
        .hasSize(253)
        .startsWith(quick.toArray(String[]::new))
        .endsWith("slow", "last");
  }

  /** Fills a table by one job, and reads it back in two containers by another. */
  public static final class Table {
    private static final String PASSWORD = "open-sesame";

    record Square(int n, int square) {}

    static final class Show extends BaseMapper<Square, String> {
      @Override
      public void setup(TapContext<String> context) throws IOException {
        String shown =
            Files.readString(Path.of("job.xml"))
                + Files.readString(Path.of("tap-job"), StandardCharsets.ISO_8859_1);
        context.count("saw the password", shown.contains(PASSWORD) ? 1 : 0);
      }

      @Override
      public void map(Square row, TapContext<String> context) {
        context.write(row.n() + " " + row.square());
      }
    }

    private Table() {}

    public static void main(String[] args) {
      Tap tap = new Tap(Table.class).set("mapreduce.job.ubertask.enable", true);
      create();
      CassandraTable table =
          Cassandra.at("127.0.0.1", PORT).login("ann", PASSWORD).table("k", "squares");
      Pipe<Square> sink = table.pipe(Square.class);
      new Phase()
          .reads(
              Pipe.from(
                  Square.class,
                  IntStream.range(0, ROWS).mapToObj(n -> new Square(n, n * n)).toList()))
          .writes(sink);
      tap.produces(sink).run();

      Pipe<String> text = Pipe.of(String.class).at("squares.txt");
      new Phase().reads(table.splits(2).pipe(Square.class)).map(Show.class).writes(text);
      System.out.println("counted " + new Tap(Table.class).produces(text).run().counters());
    }

    private static void create() {
      try (CqlSession session =
          CqlSession.builder()
              .addContactPoint(new InetSocketAddress(InetAddress.getLoopbackAddress(), PORT))
              .withLocalDatacenter("datacenter1")
              .withAuthCredentials("cassandra", "cassandra")
              .withConfigLoader(
                  DriverConfigLoader.programmaticBuilder()
                      .withBoolean(DefaultDriverOption.RECONNECT_ON_INIT, true)
                      .withDuration(DefaultDriverOption.REQUEST_TIMEOUT, Duration.ofMinutes(1))
                      .build())
              .build()) {
        session.execute(
            "CREATE KEYSPACE k WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1}");
        session.execute("CREATE TABLE k.squares (n int PRIMARY KEY, square int)");
        session.execute("CREATE ROLE ann WITH PASSWORD = '" + PASSWORD + "' AND LOGIN = true");
      }
    }
  }

  @Test
  void containersReadATableThatAsksForALogin() throws Exception {
    cluster.startCassandra(PORT);

    String printed = cluster.hadoopJar(userJar, true, Table.class.getName()).exitsWith(0);

    assertThat(printed).contains("saw the password=0").doesNotContain(Table.PASSWORD);
    assertThat(cluster.fs("-cat", "squares.txt"))
        .containsExactlyInAnyOrderElementsOf(
            IntStream.range(0, ROWS).mapToObj(n -> n + " " + n * n).toList());
    assertThat(cluster.jobs("Table")).hasSize(2);
  }
}
