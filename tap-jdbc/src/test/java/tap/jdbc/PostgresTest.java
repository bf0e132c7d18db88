package tap.jdbc;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static tap.jdbc.TestDatabase.writing;
import static tap.testing.TapAssertions.assertRows;
import static tap.testing.TapAssertions.assertRun;

import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.assertj.core.util.Throwables;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import tap.Phase;
import tap.Pipe;
import tap.format.ReadContext;
import tap.format.RecordReader;
import tap.format.SourceSnapshot;
import tap.format.Split;
import tap.relational.Relation;
import tap.servers.Postgres;
import tap.servers.TcpProxy;
import tap.testing.Workspace;
import tap.type.RecordType;
import tap.type.Row;

@ExtendWith(Postgres.Installed.class)
class PostgresTest extends AnyDatabaseSuite {
  record Item(int id) {}

  private static final List<Item> ITEMS = IntStream.range(0, 5000).mapToObj(Item::new).toList();

  @Override
  TestDatabase open(Path folder) {
    return TestDatabase.postgres();
  }

  private static Jdbc through(TcpProxy proxy) {
    return Jdbc.at(Postgres.url(proxy.port())).login(Postgres.USER, Postgres.PASSWORD);
  }

  @Test
  void slicesSeeOneSnapshotWhateverHappensToTheTable() throws IOException {
    db.create("plain", "id int");
    db.run(
        "create table parted (id int) partition by range (id)",
        "create table low partition of parted for values from (0) to (1000)",
        "create table high partition of parted default");
    for (String table : List.of("plain", "parted")) {
      db.run("insert into " + table + " select generate_series(0, 4999)");
      try (SourceSnapshot<Item> snapshot =
          db.jdbc().table("public." + table).<Item>source().openSnapshot()) {
        List<Split<Item>> splits = snapshot.splits(RecordType.of(Item.class), 20_000);
        assertThat(splits).hasSize(16);
        assertThatThrownBy(() -> db.run("set lock_timeout = 1", "truncate " + table))
            .hasMessageContaining("lock timeout");
        List<Item> read = new ArrayList<>();
        for (Split<Item> split : splits) {
          db.run("update " + table + " set id = id + 1 where id % 50 = 0");
          try (RecordReader<Item> reader = split.open(ReadContext.STRICT)) {
            while (reader.next()) {
              read.add(reader.record());
            }
          }
        }
        assertRows(read).areAll(ITEMS);
      }
    }
  }

  /** The server fails at the last row, so a reader that fetched them all would see none. */
  @Test
  void rowsAreStreamed() throws IOException {
    JdbcQuery query =
        db.jdbc().query("select 1 / (n - 100000) as id from generate_series(1, 100000) n");
    try (RecordReader<Item> reader =
        query.<Item>source().splits(RecordType.of(Item.class), 1).get(0).open(ReadContext.STRICT)) {
      assertThat(reader.next()).isTrue();
    }
  }

  @Test
  void aValueThatTheServerWouldRoundOrCutIsRefused(Workspace workspace) {
    record Case(String column, Object value, String message) {}
    for (Case each :
        List.of(
            new Case("numeric(5, 2)", new BigDecimal("1.005"), "does not fit 5 digits with 2"),
            new Case("numeric(5, -2)", 150, "does not fit"),
            new Case("int", 1.5, "does not fit"),
            new Case("real", 0.1, "does not fit"),
            new Case("varchar(3)", "abc ", "longer than 3"),
            new Case("text", "a\0", "U+0000"),
            new Case("timestamptz", Instant.ofEpochSecond(0, 1), "more than 6 digits"),
            new Case("timestamptz(0)", Instant.ofEpochMilli(1), "more than 0 digits"),
            new Case("timestamp", Instant.EPOCH, "Jdbc.zone"),
            new Case("date", Instant.EPOCH, "cannot be converted"),
            new Case("interval", Duration.ofNanos(1), "more than 6 digits"),
            new Case("money", 1.005, "might round"),
            new Case("numeric(3, 1)[]", List.of(0.25), "does not fit"))) {
      RecordType<Row> type = RecordType.tuple(List.of("v"), List.of(RecordType.any()));
      Pipe<Row> sink = db.create("fits", "v " + each.column()).replacing().pipe(type);
      new Phase().reads(Pipe.from(type, List.of(Row.of(each.value())))).writes(sink);
      assertThatThrownBy(() -> workspace.run(sink), "%s", each)
          .hasMessageContainingAll("record 1", "column v", each.message());
    }
  }

  @Test
  void postgresOwnTypesGoBothWays(Workspace workspace) {
    record Own(
        int id,
        List<String> tags,
        long[] counts,
        String doc,
        Size size,
        Duration took,
        LocalDate born,
        Instant at) {}
    db.run("create type size as enum ('SMALL', 'LARGE')");
    db.create(
        "own",
        "id int generated always as identity primary key, tags text[], counts int4[], doc jsonb,"
            + " size size, took interval, born date, at timestamp");
    JdbcTable table = db.jdbc().zone(ZoneId.of("Europe/Berlin")).table("own");
    Own own =
        new Own(
            5,
            Arrays.asList("a\"\\,{", null, "NULL", ""),
            new long[] {1, 2},
            "{\"a\": 1}",
            Size.SMALL,
            Duration.ofMillis(-90_000_500),
            LocalDate.of(-43, 3, 15),
            Instant.parse("2026-07-01T00:00:00Z"));
    workspace.run(writing(table.upserting(), Own.class, List.of(own)));
    assertThat(db.select("select tags[3], doc ->> 'a', took, born, at from own"))
        .containsExactly("NULL 1 -25:00:00.5 0044-03-15 BC 2026-07-01 02:00:00");
    JdbcTable chosen =
        table.where(
            "size = ? and id = any(?) and born < ?", Size.SMALL, List.of(4, 5), "2026-01-01");
    assertRows(workspace.rows(chosen.pipe(Own.class))).are(own);
  }

  @Test
  void aFilterMayCompareAnEnumWithTextThatIsNoLabel(Workspace workspace) {
    record Shirt(String fit) {}
    db.run("create type fit as enum ('slim', 'wide')");
    db.create("shirts", "fit fit");
    db.run("insert into shirts values ('slim'), ('wide')");
    Relation<Shirt> shirts = Relation.of(db.jdbc().table("shirts").pipe(Shirt.class));
    assertRows(workspace.rows(shirts.filter(s -> s.fit().equals("slim") || s.fit().equals("odd"))))
        .are(new Shirt("slim"));
  }

  @Test
  void aConnectionLostAtAnyStepOfAWriteLeavesTheOldRowsOrTheNew(Workspace workspace)
      throws IOException {
    AtomicInteger countdown = new AtomicInteger();
    AtomicBoolean writing = new AtomicBoolean();
    TcpProxy.Watcher cut =
        bytes -> {
          writing.compareAndSet(false, bytes.contains("pg_advisory"));
          if (writing.get() && countdown.decrementAndGet() == 0) {
            throw new IOException("cut");
          }
        };
    try (TcpProxy proxy = new TcpProxy(Postgres.get()::port, cut, cut)) {
      JdbcTable table = through(proxy).table("lossy").where("id >= ?", 0).replacing();
      Pipe<Item> sink = writing(table, Item.class, List.of(new Item(1), new Item(2)));
      List<List<String>> seen = new ArrayList<>();
      while (!seen.contains(List.of("-1", "1", "2"))) {
        db.create("lossy", "id int", "-1", "7");
        writing.set(false);
        countdown.set(seen.size() + 1);
        assertThatThrownBy(() -> workspace.run(sink)).hasMessageContaining("table lossy");
        seen.add(db.select("select id from lossy order by id"));
      }
      assertThat(seen.subList(0, seen.size() - 1))
          .hasSizeGreaterThan(6)
          .containsOnly(List.of("-1", "7"));
      assertRun(workspace.run(sink)).ran("write");
      assertThat(db.select("select id from lossy order by id")).containsExactly("-1", "1", "2");
    }
  }

  @Test
  void aConnectionLostInAReadPublishesNothing(Workspace workspace) throws IOException {
    TcpProxy.Watcher cut =
        bytes -> {
          if (bytes.contains("row-4000")) {
            throw new IOException("cut");
          }
        };
    record Label(String label) {}
    try (TcpProxy proxy = new TcpProxy(Postgres.get()::port, bytes -> {}, cut)) {
      String query = "select repeat('row-' || n, 2) as label from generate_series(1, 5000) n";
      Pipe<Label> copy = Pipe.of(Label.class).at("copy");
      new Phase().reads(through(proxy).query(query).pipe(Label.class)).writes(copy);
      assertThatThrownBy(() -> workspace.run(copy)).hasMessageContaining("cannot read query");
      assertThat(workspace.path("copy")).doesNotExist();
    }
  }

  @Test
  void noPasswordIsStoredOrShown(Workspace workspace) throws IOException {
    sales(SALES);
    db.create("copied", "id int");
    String login = Postgres.USER + ":" + Postgres.PASSWORD + "@";
    for (Jdbc database :
        List.of(
            db.jdbc(),
            Jdbc.at(db.url() + "?user=tap&password=" + Postgres.PASSWORD),
            Jdbc.at(db.url().replace("//", "//" + login)))) {
      Pipe<Item> sink = database.table("copied").replacing().pipe(Item.class);
      new Phase().reads(database.table("sales").version("1").pipe(Item.class)).writes(sink);
      workspace.run(sink).write(workspace.path("report.json"));
      try (Stream<Path> files = Files.walk(workspace.path(""))) {
        for (Path file : files.filter(Files::isRegularFile).toList()) {
          assertThat(file + Files.readString(file, ISO_8859_1)).doesNotContain(Postgres.PASSWORD);
        }
      }
    }
    for (String url :
        List.of(db.url() + "?user=tap&password=hunter2", "jdbc:nothing://u:hunter2@/x")) {
      Throwable failure =
          catchThrowable(() -> workspace.rows(Jdbc.at(url).table("sales").pipe(Item.class)));
      assertThat(failure).hasMessageContaining("cannot connect to jdbc:");
      assertThat(Throwables.getStackTrace(failure)).doesNotContain("hunter2");
    }
  }
}
