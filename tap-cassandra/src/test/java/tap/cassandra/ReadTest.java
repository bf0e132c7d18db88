package tap.cassandra;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static tap.cassandra.Server.cql;
import static tap.cassandra.Server.select;
import static tap.testing.TapAssertions.assertRows;
import static tap.testing.TapAssertions.assertRun;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import tap.Phase;
import tap.Pipe;
import tap.RunReport;
import tap.Tap;
import tap.TapException;
import tap.format.Constraint;
import tap.format.Pushdown;
import tap.format.Rejected;
import tap.servers.TcpProxy;
import tap.testing.SourceContract;
import tap.testing.Workspace;
import tap.testing.WorkspaceExtension;
import tap.type.RecordType;

@ExtendWith(WorkspaceExtension.class)
class ReadTest {
  record Item(int id, String label) {}

  private static final List<Item> ITEMS =
      IntStream.range(0, 1000).mapToObj(i -> new Item(i, "label-" + i + ".")).toList();

  private static CassandraTable items;

  @BeforeAll
  static void fill() {
    items = Server.create("items", "(id int PRIMARY KEY, label text, unread text, n int)");
    ITEMS.stream()
        .map(
            item ->
                Server.session()
                    .executeAsync(
                        "INSERT INTO items (id, label, unread, n) VALUES (?, ?, 'not wanted', ?)",
                        item.id(),
                        item.label(),
                        item.id() == 7 ? null : item.id() % 10))
        .toList()
        .forEach(write -> write.toCompletableFuture().join());
  }

  @Test
  void everyRowComesOnceAndInOneOrderWhateverTheSplits(Workspace workspace) {
    TreeSet<Long> nodeTokens = new TreeSet<>();
    requireNonNull(Server.session().execute("SELECT tokens FROM system.local").one())
        .getSet(0, String.class)
        .forEach(token -> nodeTokens.add(Long.valueOf(token)));
    assertThat(nodeTokens).hasSize(16);
    assertThat(select("SELECT token(id) FROM items").stream().map(Long::valueOf))
        .as("keys in the range that wraps around")
        .anyMatch(token -> token <= nodeTokens.first() || token > nodeTokens.last());

    List<Item> inTokenOrder =
        select("SELECT id FROM items").stream().map(id -> ITEMS.get(Integer.parseInt(id))).toList();
    assertRows(inTokenOrder).areAll(ITEMS);
    for (CassandraTable table : List.of(items.splits(1), items.splits(2), items.splits(7), items)) {
      assertRows(workspace.rows(table.pageSize(7).pipe(Item.class))).areAllInOrder(inTokenOrder);
    }
  }

  @Test
  void aConditionIsMetByTheServerWithBoundValues(Workspace workspace) {
    assertRows(workspace.rows(items.where("n = ?", 3L).where("id < ?", 30).pipe(Item.class)))
        .are(ITEMS.get(3), ITEMS.get(13), ITEMS.get(23));
    assertRows(workspace.rows(items.where("id = ? -- a comment", 5).pipe(Item.class)))
        .are(ITEMS.get(5));
    assertRows(workspace.rows(items.where("id IN ?", List.of(5, 900)).pipe(Item.class)))
        .are(ITEMS.get(5), ITEMS.get(900));
    assertRows(workspace.rows(items.where("label = ?", "x' OR id > 0").pipe(Item.class))).areNone();
  }

  record Typo(int id, String lable) {}

  record WrongType(int id, long label) {}

  @Test
  void mistakesAreNamedBeforeReading(Workspace workspace) {
    Map<String, Pipe<?>> mistakes =
        Map.of(
            "has no column lable. Its columns: id, label, n, unread", items.pipe(Typo.class),
            "field label and column label do not agree", items.pipe(WrongType.class),
            "a row needs a record", items.pipe(String.class),
            "there is no table itmes", Server.table("itmes").pipe(Item.class),
            "there is no keyspace nowhere", Server.cluster().table("nowhere", "t").pipe(Item.class),
            "has 1 markers, but 0 values", items.where("n = ?").pipe(Item.class),
            "String does not fit the CQL type int", items.where("n = ?", "1").pipe(Item.class),
            "Undefined column name m", items.where("m = 1").pipe(Item.class),
            "cannot use the condition \"n = 1 LIMIT 5\"",
                items.where("n = 1 LIMIT 5").pipe(Item.class));
    mistakes.forEach(
        (message, pipe) ->
            assertThatThrownBy(() -> workspace.rows(pipe))
                .isInstanceOf(TapException.class)
                .hasMessageContaining(message));
  }

  record Counted(int id, int n) {}

  @Test
  void aNullForAPrimitiveNamesTheRowOrIsRejected(Workspace workspace) {
    Pipe<Counted> strict = Pipe.of(Counted.class);
    new Phase().reads(items.pipe(Counted.class)).writes(strict);
    assertThatThrownBy(() -> workspace.run(strict))
        .hasMessageContaining("the row with id = 7: column n: it is null");

    Pipe<Rejected> rejects = Pipe.of(Rejected.class).at("rejects");
    Pipe<Counted> rest = Pipe.of(Counted.class);
    new Phase().reads(items.pipe(Counted.class).rejects(rejects, 1)).writes(rest);
    assertThat(workspace.rows(rest)).hasSize(999);
    assertThat(workspace.rows(rejects))
        .extracting(Rejected::position)
        .containsExactly("the row with id = 7");
  }

  record Lucky(int id) {
    Lucky {
      if (id == 7) {
        throw new IllegalArgumentException("seven is taken");
      }
    }
  }

  @Test
  void aRowThatTheConstructorRefusesIsRejected(Workspace workspace) {
    Pipe<Rejected> rejects = Pipe.of(Rejected.class).at("rejects");
    Pipe<Lucky> rest = Pipe.of(Lucky.class);
    new Phase().reads(items.pipe(Lucky.class).rejects(rejects, 1)).writes(rest);

    assertThat(workspace.rows(rest)).hasSize(999);
    List<Rejected> refused = workspace.rows(rejects);
    assertThat(refused).extracting(Rejected::position).containsExactly("the row with id = 7");
    assertThat(refused.get(0).reason()).contains("seven is taken");
  }

  private static Pipe<Item> copyOf(CassandraTable table) {
    Pipe<Item> copy = Pipe.of(Item.class).at("copy");
    new Phase().named("read").reads(table.pipe(Item.class)).writes(copy);
    return copy;
  }

  /** With one split and pages of 7, the second page starts with this label. */
  private static String eighthLabel() {
    return select("SELECT label FROM items LIMIT 8").get(7);
  }

  private static CassandraTable impatient(Cassandra cluster) {
    return cluster
        .timeout(Duration.ofSeconds(1))
        .table(Server.KEYSPACE, "items")
        .splits(1)
        .pageSize(7);
  }

  @Test
  void aPageThatTimesOutIsReadAgainAndOnlyNeededColumnsTravel(Workspace workspace)
      throws Exception {
    String eighth = eighthLabel();
    AtomicInteger seen = new AtomicInteger();
    List<String> answers = new CopyOnWriteArrayList<>();
    CountDownLatch askedAgain = new CountDownLatch(1);
    TcpProxy.Watcher noteRetry =
        bytes -> {
          if (seen.get() > 0 && bytes.contains("token(")) {
            askedAgain.countDown();
          }
        };
    TcpProxy.Watcher slowOnce =
        bytes -> {
          answers.add(bytes);
          if (bytes.contains(eighth) && seen.incrementAndGet() == 1) {
            askedAgain.await();
          }
        };
    try (TcpProxy proxy = Server.proxy(noteRetry, slowOnce)) {
      RunReport report = workspace.run(copyOf(impatient(Server.cluster(proxy.port()))));
      assertThat(report.counter(Retries.COUNTER)).isPositive();
    }
    assertRows(workspace.rows("copy", Item.class)).areAll(ITEMS);
    assertThat(String.join("", answers)).contains(eighth).doesNotContain("not wanted");
  }

  @Test
  void aPageThatKeepsTimingOutFailsTheRunAndPublishesNothing(Workspace workspace) throws Exception {
    String eighth = eighthLabel();
    TcpProxy.Watcher slow = bytes -> Thread.sleep(bytes.contains(eighth) ? 10_000 : 0);
    try (TcpProxy proxy = Server.proxy(bytes -> {}, slow)) {
      Pipe<Item> copy = copyOf(impatient(Server.cluster(proxy.port()).retries(1)));
      assertThatThrownBy(() -> workspace.run(copy))
          .hasMessageContainingAll("cannot read table", "after 1 retries", "timed out");
    }
    assertThat(workspace.path("copy")).doesNotExist();
  }

  private static Pipe<Item> sorted(CassandraTable table) {
    Pipe<Item> sorted = Pipe.of(Item.class).at("sorted");
    new Phase().named("sort").reads(copyOf(table)).sortBy("id").writes(sorted);
    return sorted;
  }

  @Test
  void aTableIsReadOnEachRunUnlessItHasAVersion(Workspace workspace) {
    CassandraTable table = Server.create("changing", "(id int PRIMARY KEY, label text)");
    cql("INSERT INTO changing (id, label) VALUES (1, 'a')");
    assertRun(workspace.run(sorted(table))).ran("read", "sort");
    assertRun(workspace.run(sorted(table))).ran("read");
    cql("INSERT INTO changing (id, label) VALUES (2, 'b')");
    assertRun(workspace.run(sorted(table))).ran("read", "sort");

    assertRun(workspace.run(sorted(table.version("1")))).ran("read");
    cql("DELETE FROM changing WHERE id = 1");
    assertRun(workspace.run(sorted(table.version("1")))).ranNothing();
    assertRun(workspace.run(sorted(table.version("2")))).ran("read", "sort");
    assertRows(workspace.rows("sorted", Item.class)).are(new Item(2, "b"));
    assertRun(workspace.run(sorted(table.version("2").where("id = ?", 1)))).ran("read", "sort");
  }

  record Chunk(int n, byte[] bytes) {}

  /** Prints how many bytes the table {@code wide} holds. */
  static final class SmallHeap {
    public static void main(String[] args) {
      CassandraTable table =
          Server.cluster(Integer.parseInt(args[0])).table(Server.KEYSPACE, "wide");
      Tap tap = new Tap(SmallHeap.class).temporary().quiet(true);
      try (Stream<Chunk> chunks = tap.read(table.pipe(Chunk.class))) {
        System.out.print(chunks.mapToLong(chunk -> chunk.bytes().length).sum());
      }
    }
  }

  @Test
  void aPartitionMayBeLargerThanTheHeap(Workspace workspace) throws Exception {
    Server.create("wide", "(k int, n int, bytes blob, PRIMARY KEY (k, n))");
    for (int n = 0; n < 320; n++) {
      Server.session()
          .execute(
              "INSERT INTO wide (k, n, bytes) VALUES (1, ?, ?)", n, ByteBuffer.allocate(250_000));
    }
    Path output = workspace.path("output");
    Process reader =
        new ProcessBuilder(
                Server.jdkTool("java"),
                "-Xmx48m",
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-cp",
                System.getProperty("java.class.path"),
                SmallHeap.class.getName(),
                "" + Server.get().port)
            .redirectErrorStream(true)
            .redirectOutput(output.toFile())
            .start();
    try {
      assertThat(reader.waitFor(2, TimeUnit.MINUTES)).as("the JVM ends by itself").isTrue();
    } finally {
      reader.destroyForcibly();
    }
    assertThat(Files.readString(output)).endsWith("80000000");
    cql("DROP TABLE wide");
  }

  @Test
  void theNumberOfSlicesFollowsTheSize() {
    assertThat(
            Stream.of(0.0, 32e6, 33e6, 1e9, 1e30)
                .map(size -> TableSource.slicesFor(size, 1_000_000)))
        .containsExactly(16, 16, 64, 1024, Ring.MAX_SLICES);
  }

  @Test
  void theServerLeavesOutTheColumnsAndRowsThatAreNotWanted() throws IOException {
    record Reading(int sensor, long at, String note, int level) {}
    CassandraTable table =
        Server.create(
            "offered", "(sensor int, at int, note text, level int, PRIMARY KEY (sensor, at))");
    for (int at = 0; at < 6; at++) {
      Server.cql(
          "INSERT INTO offered (sensor, at, note, level) VALUES (1, %d, 'n', 7)".formatted(at));
    }
    Pushdown offer =
        Pushdown.NONE
            .withFields(List.of("at", "level"))
            .with(new Constraint("at", Constraint.Sign.LESS, List.of(1L << 40)))
            .with(new Constraint("at", Constraint.Sign.ONE_OF, List.of(4L, 2L)));
    assertRows(SourceContract.read(table.source(), RecordType.of(Reading.class), offer))
        .areAll(LongStream.of(2, 3, 4).mapToObj(at -> new Reading(1, at, null, 7)).toList());
  }
}
