package tap.cassandra;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static tap.cassandra.Server.cql;
import static tap.cassandra.Server.select;
import static tap.cassandra.Server.writing;
import static tap.testing.TapAssertions.assertRows;
import static tap.testing.TapAssertions.assertRun;

import java.io.IOException;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import tap.Phase;
import tap.Pipe;
import tap.RunReport;
import tap.servers.TcpProxy;
import tap.testing.Workspace;
import tap.testing.WorkspaceExtension;

@ExtendWith(WorkspaceExtension.class)
class WriteTest {
  record Stock(String shop, String region, int item, Integer count) {}

  record Update(String shop, String region, int item, Integer count, Instant at, boolean gone) {}

  private static final String COLUMNS =
      """
      (shop text, region text, item int, count int, note text, owner text STATIC, log list<int>,
       PRIMARY KEY ((shop, region), item))""";

  private static final AtomicInteger TESTS = new AtomicInteger();
  private static CassandraTable stock;

  /** Each test has a partition of its own. */
  private String shop;

  @BeforeAll
  static void createTable() {
    stock = Server.create("stock", COLUMNS);
  }

  @BeforeEach
  void chooseShop() {
    shop = "shop" + TESTS.incrementAndGet();
  }

  private Stock row(int item, Integer count) {
    return new Stock(shop, "north", item, count);
  }

  private Update update(int item, Integer count, int second, boolean gone) {
    return new Update(shop, "north", item, count, Instant.ofEpochSecond(second), gone);
  }

  private List<String> stored(String columns) {
    return select(
        "SELECT %s FROM stock WHERE shop = '%s' AND region = 'north'".formatted(columns, shop));
  }

  @Test
  void anUpsertClearsNullsAndLeavesOtherRowsAndColumns(Workspace workspace) {
    String insert =
        "INSERT INTO stock (shop, region, item, count, note) VALUES ('%s', 'north', %d, 5, 'kept')";
    cql(insert.formatted(shop, 1), insert.formatted(shop, 2));
    assertRun(
            workspace.run(writing(stock, Stock.class, List.of(row(1, null), row(3, 9), row(3, 9)))))
        .counted("Cassandra rows written", 3);
    assertThat(stored("item, count, note")).containsExactly("1 null kept", "2 5 kept", "3 9 null");
  }

  @Test
  void aLaterPhaseGetsTheWrittenRowsAndNotTheTable(Workspace workspace) {
    cql("INSERT INTO stock (shop, region, item) VALUES ('%s', 'north', 1)".formatted(shop));
    Pipe<Stock> written = writing(stock, Stock.class, List.of(row(2, 2)));
    workspace.run(written);
    Pipe<Stock> copy = Pipe.of(Stock.class);
    new Phase().reads(written).writes(copy);
    assertRows(workspace.rows(copy)).are(row(2, 2));
  }

  record Owned(String shop, String region, int item, String owner) {}

  @Test
  void differingRowsWithOneKeyFailBeforeAnyWrite(Workspace workspace) {
    Pipe<Stock> rows = writing(stock, Stock.class, List.of(row(1, 1), row(2, 2), row(2, null)));
    assertThatThrownBy(() -> workspace.run(rows))
        .hasMessageContainingAll(
            "records 2 and 3",
            "same primary key (shop = '" + shop + "', region = 'north', item = 2)",
            "one has count = 2, the other count = NULL",
            "writeTime");
    List<Owned> owners =
        List.of(new Owned(shop, "north", 1, "ann"), new Owned(shop, "north", 2, "bob"));
    assertThatThrownBy(() -> workspace.run(writing(stock, Owned.class, owners)))
        .hasMessageContainingAll("same partition key", "owner = 'ann'");
    assertThat(stored("item")).isEmpty();
  }

  record Price(String name, BigDecimal price, int n) {}

  @Test
  void keysAreComparedAndCheckedAsTheServerWould(Workspace workspace) {
    CassandraTable prices =
        Server.create("prices", "(name text, price decimal, n int, PRIMARY KEY (name, price))");
    Price first = new Price("a", new BigDecimal("1.0"), 1);
    Map.of(
            "same primary key", new Price("a", new BigDecimal("1.00"), 2),
            "column price: it is null, but part of the primary key", new Price("a", null, 2),
            "the partition key name cannot be empty", new Price("", BigDecimal.ONE, 2),
            "65,535 bytes", new Price("a".repeat(65_536), BigDecimal.ONE, 2))
        .forEach(
            (message, second) ->
                assertThatThrownBy(
                        () -> workspace.run(writing(prices, Price.class, List.of(first, second))))
                    .hasMessageContaining(message));
    assertThat(select("SELECT name FROM prices")).isEmpty();
  }

  @Test
  void theLatestWriteTimeWinsAmongRowsAndDeletions(Workspace workspace) {
    CassandraTable timed = stock.writeTime("at").deleteWhen("gone");
    List<Update> updates =
        List.of(
            update(1, 20, 2, false), update(1, 10, 1, false),
            update(2, null, 2, true), update(2, 10, 1, false),
            update(3, 30, 3, false), update(3, null, 2, true));
    workspace.run(writing(timed, Update.class, updates));
    assertThat(stored("item, count, writetime(count)"))
        .containsExactly("1 20 2000000", "3 30 3000000");

    List<Update> tied = List.of(update(4, 1, 5, false), update(4, 1, 5, true));
    assertThatThrownBy(() -> workspace.run(writing(timed, Update.class, tied)))
        .hasMessageContaining("and write time but differ: one is a deletion");
  }

  @Test
  void rowsCanBeDeletedOrExpire(Workspace workspace) {
    CassandraTable expiring = stock.timeToLive(Duration.ofDays(1));
    workspace.run(writing(expiring, Stock.class, List.of(row(1, 1), row(2, 2))));
    assertRun(workspace.run(writing(stock.deleting(), Stock.class, List.of(row(1, 5), row(1, 6)))))
        .counted("Cassandra rows deleted", 2);
    assertThat(stored("item")).containsExactly("2");
    assertThat(Integer.valueOf(stored("ttl(count)").get(0))).isBetween(80_000, 86_400);
  }

  record Hits(String page, long hits) {}

  record Keyless(String shop, int item) {}

  record Logged(String shop, String region, int item, List<Integer> log, long at) {}

  @Test
  void whatCannotBeWrittenSafelyIsRefused(Workspace workspace) {
    CassandraTable hits = Server.create("hits", "(page text PRIMARY KEY, hits counter)");
    Map.of(
            "counter table", writing(hits, Hits.class, List.of()),
            "no field for region, which is in the primary key",
                writing(stock, Keyless.class, List.of()),
            "has no column at", writing(stock, Update.class, List.of()),
            "has no field when", writing(stock.writeTime("when"), Stock.class, List.of()),
            "deleteWhen needs a field of the kind boolean",
                writing(stock.deleteWhen("item"), Stock.class, List.of()),
            "both go to column item",
                writing(stock.column("count", "item"), Stock.class, List.of()),
            "column log is a list", writing(stock.writeTime("at"), Logged.class, List.of()))
        .forEach(
            (message, pipe) ->
                assertThatThrownBy(() -> workspace.tap().dryRun(true).produces(pipe).run())
                    .hasMessageContaining(message));
    cql("UPDATE hits SET hits = hits + 3 WHERE page = '/'");
    assertRows(workspace.rows(hits.pipe(Hits.class))).are(new Hits("/", 3));
  }

  @Test
  void aSinkIsWrittenAgainWhenItsRowsChangeOrItsTableLosesThem(Workspace workspace) {
    CassandraTable table = Server.create("fragile", COLUMNS);
    assertRun(workspace.run(writing(table, Stock.class, List.of(row(1, 1))))).ran("write");
    Supplier<RunReport> run = () -> workspace.run(writing(table, Stock.class, List.of(row(1, 2))));
    assertRun(run.get()).ran("write");
    for (List<String> loss :
        List.of(
            List.of("TRUNCATE fragile"),
            List.of(
                "TRUNCATE fragile",
                "INSERT INTO fragile (shop, region, item) VALUES ('x', 'y', 9)"),
            List.of(
                "DROP TABLE fragile",
                "CREATE TABLE fragile " + COLUMNS.replace("count int", "count bigint")))) {
      assertRun(run.get()).ranNothing();
      loss.forEach(Server::cql);
      assertRun(run.get()).ran("write");
      assertThat(select("SELECT item, count FROM fragile")).contains("1 2");
    }
  }

  record Note(int id, String note) {}

  private static List<Note> notes(int count) {
    return IntStream.range(0, count).mapToObj(i -> new Note(i, "note-" + i + ".")).toList();
  }

  private static void assertHolds(String table, List<Note> notes) {
    assertRows(select("SELECT id, note FROM " + table))
        .areAll(notes.stream().map(note -> note.id() + " " + note.note()).toList());
  }

  @Test
  void writesAreBoundedAndRetriedWhenTheConnectionBreaks(Workspace workspace) throws Exception {
    Server.create("retried", "(id int PRIMARY KEY, note text)");
    AtomicInteger cuts = new AtomicInteger();
    AtomicInteger mostAtOnce = new AtomicInteger();
    TcpProxy.Watcher cutOnce =
        bytes -> {
          mostAtOnce.accumulateAndGet(bytes.split("note-", -1).length - 1, Math::max);
          Thread.sleep(10); // Whatever else is sent meanwhile arrives together.
          if (bytes.contains("note-50.") && cuts.incrementAndGet() == 1) {
            throw new IOException("cut");
          }
        };
    try (TcpProxy proxy = Server.proxy(cutOnce, bytes -> {})) {
      CassandraTable table =
          Server.cluster(proxy.port()).table(Server.KEYSPACE, "retried").maxInFlight(8);
      RunReport report = workspace.run(writing(table, Note.class, notes(100)));
      assertThat(report.counter(Retries.COUNTER)).isPositive();
    }
    assertThat(mostAtOnce).hasValueBetween(1, 8);
    assertHolds("retried", notes(100));
  }

  @Test
  void aServerThatStopsFailsTheRunAndTheNextRunCompletesIt(Workspace workspace) throws Exception {
    Server.create("stopped", "(id int PRIMARY KEY, note text)");
    AtomicInteger kills = new AtomicInteger();
    TcpProxy.Watcher killOnce =
        bytes -> {
          if (bytes.matches("(?s).*note-1\\d\\d\\d\\..*") && kills.incrementAndGet() == 1) {
            Server.get().kill();
          }
        };
    try (TcpProxy proxy = Server.proxy(killOnce, bytes -> {})) {
      CassandraTable table =
          Server.cluster(proxy.port()).retries(2).table(Server.KEYSPACE, "stopped");
      try {
        assertThatThrownBy(() -> workspace.run(writing(table, Note.class, notes(2000))))
            .hasMessageContainingAll("cannot write table", "after 2 retries", "the next run");
      } finally {
        Server.get().kill();
        Server.get().restart();
      }
      assertThat(select("SELECT id FROM stopped")).hasSizeLessThan(2000);
      assertRun(workspace.run(writing(table, Note.class, notes(2000)))).ran("write");
      assertHolds("stopped", notes(2000));
      assertRun(workspace.run(writing(table, Note.class, notes(2000)))).ranNothing();
    }
  }

  @Test
  void bothDirectionsWantALocalQuorum(Workspace workspace) {
    cql(
        "CREATE KEYSPACE triple WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 3}",
        "CREATE TABLE triple.notes (id int PRIMARY KEY, note text)");
    CassandraTable table = Server.cluster().retries(0).table("triple", "notes");
    assertThatThrownBy(() -> workspace.run(writing(table, Note.class, notes(1))))
        .hasMessageContaining("LOCAL_QUORUM");
    workspace.run(writing(table.consistency("one"), Note.class, notes(1)));
    assertThatThrownBy(() -> workspace.rows(table.pipe(Note.class)))
        .hasMessageContaining("LOCAL_QUORUM");
    assertRows(workspace.rows(table.consistency("ONE").pipe(Note.class))).areAll(notes(1));
  }

  @Test
  void aTimeToLiveThatEndsAfter2038IsRefusedInADryRun(Workspace workspace) {
    record Lasting(int id) {}
    CassandraTable table = Server.create("lasting", "(id int PRIMARY KEY)");
    Pipe<Lasting> sink = table.timeToLive(Duration.ofDays(20 * 365)).pipe(Lasting.class);
    new Phase().reads(Pipe.from(Lasting.class, List.of(new Lasting(1)))).writes(sink);
    assertThatThrownBy(() -> workspace.tap().dryRun(true).produces(sink).run())
        .hasMessageContaining("the time to live would end after 2038-01-19T03:14:06Z");
  }

  @Test
  void aSecondPipeOnATableIsReadAfterTheWrite(Workspace workspace) {
    record Later(int id) {}
    CassandraTable table = Server.create("later", "(id int PRIMARY KEY)");
    Pipe<Later> copy = Pipe.of(Later.class).at("copy");
    new Phase().reads(table.pipe(Later.class)).writes(copy);
    Pipe<Later> sink = table.pipe(Later.class);
    new Phase().reads(Pipe.from(Later.class, List.of(new Later(1)))).writes(sink);
    workspace.run(copy, sink);
    assertThat(workspace.rows("copy", Later.class)).containsExactly(new Later(1));
  }
}
