package tap.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static tap.jdbc.TestDatabase.writing;
import static tap.testing.TapAssertions.assertRows;
import static tap.testing.TapAssertions.assertRun;

import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.util.List;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.reflect.AvroAlias;
import org.apache.avro.reflect.AvroDefault;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import tap.Phase;
import tap.Pipe;
import tap.Tap;
import tap.TapContext;
import tap.format.Constraint;
import tap.format.Pushdown;
import tap.format.Rejected;
import tap.format.Sink;
import tap.format.Source;
import tap.testing.SinkContract;
import tap.testing.SourceContract;
import tap.testing.Workspace;
import tap.testing.WorkspaceExtension;
import tap.type.RecordType;

/** What holds on every database. */
@ExtendWith(WorkspaceExtension.class)
abstract class AnyDatabaseSuite {
  record Sale(int id, LocalDate soldOn, Long cents) {}

  static final LocalDate MONDAY = LocalDate.of(2026, 3, 2);
  static final LocalDate TUESDAY = MONDAY.plusDays(1);
  static final List<Sale> SALES =
      List.of(new Sale(2, MONDAY, 20L), new Sale(1, MONDAY, null), new Sale(3, TUESDAY, -5L));
  static final List<String> STORED =
      List.of("1 2026-03-02 null", "2 2026-03-02 20", "3 2026-03-03 -5");

  TestDatabase db;

  abstract TestDatabase open(Path folder);

  @BeforeEach
  void connect(@TempDir Path folder) {
    db = open(folder);
  }

  JdbcTable sales(List<Sale> rows) {
    db.create("sales", "id int primary key, sold_on date, cents bigint, note varchar(9)");
    return holding(rows);
  }

  private JdbcTable holding(List<Sale> rows) {
    db.run(
        Stream.concat(
                Stream.of("delete from sales"),
                rows.stream()
                    .map(
                        sale ->
                            "insert into sales values (%s, '%s', %s, 'theirs')"
                                .formatted(sale.id(), sale.soldOn(), sale.cents())))
            .toArray(String[]::new));
    return db.jdbc().table("sales");
  }

  List<String> stored() {
    return db.select("select id, sold_on, cents from sales order by id");
  }

  @Test
  void tablesAndQueriesAreReadWithTheirValuesBound(Workspace workspace) {
    JdbcTable sales = sales(SALES);
    assertRows(
            workspace.rows(
                sales
                    .where("sold_on = ? -- a comment", MONDAY)
                    .where("id = 2 or id = 3")
                    .pipe(Sale.class)))
        .are(SALES.get(0));
    assertRows(workspace.rows(sales.where("note = ?", "' or '' = '").pipe(Sale.class))).areNone();
    JdbcQuery query = db.jdbc().query("select * from sales where id > ? order by id desc;", 1);
    assertRows(workspace.rows(query.pipe(Sale.class))).areInOrder(SALES.get(2), SALES.get(0));
    assertThat(workspace.rows(query.pipe(GenericRecord.class)).get(0).get(3)).hasToString("theirs");
    assertThatThrownBy(() -> workspace.rows(sales.where("id = ?").pipe(Sale.class)))
        .hasMessageContaining("cannot read table sales where id = ?");
  }

  @Test
  void columnsAreBoundAsAFilesAre(Workspace workspace) {
    record Renamed(@AvroAlias(alias = "id") long number, @AvroDefault("\"EUR\"") String currency) {}
    record Typo(int id, Long cnts) {}
    JdbcTable sales = sales(SALES.subList(0, 1));
    assertRows(workspace.rows(sales.pipe(Renamed.class))).are(new Renamed(2, "EUR"));
    assertThatThrownBy(() -> workspace.rows(sales.pipe(Typo.class)))
        .hasMessageContaining("the table has no field cnts");
    assertThatThrownBy(() -> workspace.run(writing(sales.replacing(), Typo.class, List.of())))
        .hasMessageContaining("the table has no column for Typo.cnts");
  }

  @Test
  void namesAreQuoted(Workspace workspace) {
    record Odd(int order, String firstName) {}
    db.create("\"a \"\"b\"\"; --?\"", "\"order\" int primary key, \"First Name\" varchar(9)");
    JdbcTable table = db.jdbc().table("a \"b\"; --?");
    workspace.run(writing(table.replacing(), Odd.class, List.of(new Odd(1, "ann"))));
    workspace.run(writing(table.upserting(), Odd.class, List.of(new Odd(1, "'); --"))));
    assertRows(workspace.rows(table.pipe(Odd.class))).are(new Odd(1, "'); --"));
  }

  @Test
  void aRowThatDoesNotFitIsAnErrorOrAReject(Workspace workspace) {
    record Strict(int id, long cents) {}
    record Narrow(int id, Byte cents) {}
    JdbcTable sales = sales(List.of(SALES.get(1), new Sale(2, MONDAY, 300L)));
    assertThatThrownBy(() -> workspace.rows(sales.pipe(Narrow.class)))
        .hasMessageContaining("300 does not fit");
    Pipe<Rejected> rejects = Pipe.of(Rejected.class);
    Pipe<Strict> copy = Pipe.of(Strict.class);
    new Phase().reads(sales.pipe(Strict.class).rejects(rejects, 1)).writes(copy);
    assertRows(workspace.rows(copy)).are(new Strict(2, 300));
    assertThat(workspace.rows(rejects)).singleElement().asString().contains("it is null");
  }

  @Test
  void unchangedRowsRerunNothingFurther(Workspace workspace) {
    JdbcTable sales = sales(SALES);
    Supplier<Pipe<Sale>> pipeline =
        () -> {
          Pipe<Sale> copy = Pipe.of(Sale.class).at("copy");
          Pipe<Sale> further = Pipe.of(Sale.class).at("further");
          new Phase().named("read").reads(sales.pipe(Sale.class)).writes(copy);
          new Phase().named("further").reads(copy).writes(further);
          return further;
        };
    workspace.run(pipeline.get());
    assertRun(workspace.run(pipeline.get())).ran("read");
    db.run("update sales set cents = 1 where id = 3");
    assertRun(workspace.run(pipeline.get())).ran("read", "further");
  }

  @Test
  void aVersionSparesTheRead(Workspace workspace) {
    JdbcTable sales =
        sales(SALES).versionQuery("select max(id), count(*) from sales where id > ?", 0);
    Pipe<Sale> copy = Pipe.of(Sale.class).at("copy");
    new Phase().named("read").reads(sales.pipe(Sale.class)).writes(copy);
    workspace.run(copy);
    assertRun(workspace.run(copy)).ranNothing();
    db.run("delete from sales where id = 1");
    assertRun(workspace.run(copy)).ran("read");
    assertRows(workspace.rows(copy)).are(SALES.get(0), SALES.get(2));
  }

  @Test
  void replacingTouchesOnlyTheRowsOfItsWhere(Workspace workspace) {
    JdbcTable monday = sales(SALES).where("sold_on = ?", MONDAY).replacing();
    Pipe<Sale> sink = writing(monday, Sale.class, List.of(new Sale(7, MONDAY, 70L)));
    workspace.run(sink);
    assertThat(stored()).containsExactly(STORED.get(2), "7 2026-03-02 70");
    db.run("update sales set cents = 0 where id = 3");
    assertRun(workspace.run(sink)).ranNothing();
    db.run("update sales set cents = 0 where id = 7");
    workspace.run(sink);
    assertThat(stored()).containsExactly("3 2026-03-03 0", "7 2026-03-02 70");
  }

  @Test
  void upsertingKeepsOtherRowsAndColumns(Workspace workspace) {
    Sale added = new Sale(4, TUESDAY, 4L);
    workspace.run(
        writing(
            sales(SALES).upserting(),
            Sale.class,
            List.of(added, new Sale(2, MONDAY, null), added)));
    assertThat(db.select("select id, cents, note from sales order by id"))
        .containsExactly("1 null theirs", "2 null theirs", "3 -5 theirs", "4 4 null");
  }

  @Test
  void aWriteThatCannotBeRightLeavesTheTableAsItWas(Workspace workspace) {
    JdbcTable sales = sales(SALES);
    JdbcTable monday = sales.where("sold_on = ?", MONDAY);
    Sale fine = new Sale(8, MONDAY, 1L);
    record Case(JdbcTable table, Sale second, String message) {}
    for (Case each :
        List.of(
            new Case(sales, fine, "Add replacing()"),
            new Case(
                monday.replacing(),
                new Sale(9, TUESDAY, 1L),
                "1 of the 2 rows would be outside its where"),
            new Case(monday.replacing(), new Sale(9, null, 1L), "outside its where"),
            new Case(monday.upserting(), new Sale(9, TUESDAY, 1L), "9"),
            new Case(monday.replacing(), new Sale(3, MONDAY, 1L), "is left as it was"),
            new Case(sales.upserting(), new Sale(8, MONDAY, 2L), "the same primary key"))) {
      assertThatThrownBy(
              () -> workspace.run(writing(each.table(), Sale.class, List.of(fine, each.second()))))
          .hasMessageContaining(each.message());
      assertThat(stored()).isEqualTo(STORED);
    }
    db.create("keyless", "id int, sold_on date, cents bigint");
    assertThatThrownBy(
            () -> workspace.run(writing(db.jdbc().table("keyless").upserting(), Sale.class, SALES)))
        .hasMessageContaining("upserting() needs a primary key");
  }

  private Pipe<Sale> copy(Pipe<Sale> source, String name) {
    Pipe<Sale> copy = Pipe.of(Sale.class).at(name);
    new Phase().named(name).reads(source).writes(copy);
    return copy;
  }

  @Test
  void aTableIsReadAfterThePipelinesOwnWriteToIt(Workspace workspace) {
    JdbcTable sales = sales(List.of());
    db.run("create view recent as select * from sales");
    try {
      // Only the databases that have a dialect say what is behind a view.
      JdbcTable view = db.jdbc().table("recent");
      List<Pipe<Sale>> sources =
          List.of(
              db.jdbc().table("SALES").versionQuery("select count(*) from sales").pipe(Sale.class),
              db.jdbc()
                  .query("select s.* from (select 1) one join sales s on 1 = 1")
                  .pipe(Sale.class),
              (db.url().contains(":h2:") ? view.after(sales) : view).pipe(Sale.class));
      Tap tap = workspace.tap();
      for (int i = 0; i < sources.size(); i++) {
        tap.produces(copy(sources.get(i), "copy" + i));
      }
      tap.produces(writing(sales.replacing(), Sale.class, SALES)).run();
      for (int i = 0; i < sources.size(); i++) {
        assertRows(workspace.rows("copy" + i, Sale.class)).areAll(SALES);
      }
    } finally {
      db.run("drop view recent");
    }
  }

  @Test
  void aTableThatIsUpdatedFromItselfIsReadFirst(Workspace workspace) {
    JdbcTable sales = sales(SALES);
    Pipe<Sale> before = sales.pipe(Sale.class);
    Pipe<Sale> cleared = sales.replacing().pipe(Sale.class);
    new Phase().reads(before).map((Sale sale, TapContext<Sale> out) -> {}).writes(cleared);
    workspace.run(cleared, copy(sales.pipe(Sale.class), "after"), copy(before, "before"));
    assertRows(workspace.rows("before", Sale.class)).areAll(SALES);
    assertRows(workspace.rows("after", Sale.class)).areNone();
  }

  enum Size {
    SMALL,
    LARGE
  }

  record Everything(
      long id,
      boolean isPaid,
      short small,
      float ratio,
      Double weight,
      BigDecimal price,
      String note,
      Size size,
      byte[] data,
      UUID token,
      LocalDate soldOn,
      LocalTime opens,
      LocalDateTime seenAt,
      Instant paidAt) {}

  @Test
  void theStatementForAMissingTableMakesOneThatHoldsEveryValue(Workspace workspace) {
    List<Everything> rows =
        List.of(
            new Everything(
                Long.MIN_VALUE,
                true,
                (short) -7,
                0.1f,
                1e-300,
                new BigDecimal("12345678901234567890.123456789"),
                "tab\t \\N \\. \r\n'\" zoë 😀",
                Size.LARGE,
                new byte[] {0, -1, '\\'},
                new UUID(1, -1),
                LocalDate.of(1500, 1, 1),
                LocalTime.NOON,
                LocalDateTime.of(2026, 3, 29, 2, 30),
                Instant.parse("1969-12-31T23:59:59.999999Z")),
            new Everything(
                0, false, (short) 0, 0, null, null, "", null, null, null, null, null, null, null));
    db.run("drop table if exists everything");
    JdbcTable table = db.jdbc().table("everything");
    Pipe<Everything> sink = writing(table.upserting(), Everything.class, rows);
    assertThatThrownBy(() -> workspace.run(sink))
        .hasMessageContaining("Tap creates none")
        .satisfies(e -> db.run(e.getMessage().replaceFirst("(?s).*(CREATE TABLE [^;]*);.*", "$1")));
    workspace.run(sink);
    assertRows(workspace.rows(table.pipe(Everything.class))).areAll(rows);
  }

  @Test
  void columnsThatAreNotNeededAreNotRead() throws IOException {
    Pushdown offer =
        Pushdown.NONE
            .withFields(List.of("id"))
            .with(new Constraint("id", Constraint.Sign.AT_LEAST, List.of(2)));
    assertRows(SourceContract.read(sales(SALES).source(), RecordType.of(Sale.class), offer))
        .are(new Sale(2, null, null), new Sale(3, null, null));
  }

  @Nested
  class AsSource extends SourceContract<Sale> {
    @BeforeEach
    void create() {
      sales(List.of());
    }

    @Override
    protected RecordType<Sale> type() {
      return RecordType.of(Sale.class);
    }

    @Override
    protected List<Sale> records() {
      return SALES;
    }

    @Override
    protected Source<Sale> sourceHolding(List<Sale> records) {
      return holding(records).versionQuery("select sum(id) from sales").source();
    }

    @Override
    protected boolean pinsRecords() {
      return db.url().contains("postgres");
    }
  }

  abstract class AsSink extends SinkContract<Sale> {
    @Override
    protected RecordType<Sale> type() {
      return RecordType.of(Sale.class);
    }

    @Override
    protected List<Sale> records() {
      return SALES;
    }

    @Override
    protected boolean isAtomic() {
      return true;
    }

    @Override
    protected List<Sale> stored() {
      return AnyDatabaseSuite.this.stored().stream()
          .map(row -> row.split(" "))
          .map(
              row ->
                  new Sale(
                      Integer.parseInt(row[0]),
                      LocalDate.parse(row[1]),
                      row[2].equals("null") ? null : Long.valueOf(row[2])))
          .toList();
    }
  }

  @Nested
  class AsReplacingSink extends AsSink {
    @Override
    protected Sink<Sale> emptySink() {
      return db.create("sales", "id int, sold_on date, cents bigint")
          .where("id < ?", 9)
          .replacing()
          .sink();
    }
  }

  @Nested
  class AsUpsertingSink extends AsSink {
    @Override
    protected Sink<Sale> emptySink() {
      return sales(List.of()).upserting().sink();
    }
  }
}
