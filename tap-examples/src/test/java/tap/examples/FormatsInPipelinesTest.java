package tap.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.apache.avro.generic.GenericRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import tap.Phase;
import tap.Pipe;
import tap.RunReport;
import tap.format.Format;
import tap.format.Rejected;
import tap.formats.CsvFormat;
import tap.formats.JsonLinesFormat;
import tap.formats.ParquetFormat;
import tap.formats.TsvFormat;
import tap.testing.Workspace;
import tap.testing.WorkspaceExtension;

@ExtendWith(WorkspaceExtension.class)
class FormatsInPipelinesTest {
  record Order(long orderId, LocalDate placed, double total) {}

  record Sale(long id, String shop) {}

  @Test
  void optionsAndRejectsAsTheManualShowsThem(Workspace work) {
    work.write("orders.csv", "Order ID;Total;Placed", "1;1.234,50;03/04/2026", "2;free;04/04/2026");

    Pipe<Order> orders =
        Pipe.of(Order.class)
            .at("orders.csv")
            .format(new CsvFormat().numberMarks(',', '.').datePattern("dd/MM/uuuu"));
    Pipe<Order> clean = Pipe.of(Order.class).at("clean").format(new TsvFormat().gzipped());

    new Phase().reads(orders).writes(clean);
    assertThatThrownBy(() -> work.run(clean))
        .hasMessageContaining("orders.csv, line 3: field total: \"free\" is not a number");

    Pipe<Rejected> rejects = Pipe.of(Rejected.class).at("rejects.tsv");
    orders.rejects(rejects, 100);

    RunReport report = work.run(clean);
    assertThat(report.counter("rejected records")).isEqualTo(1);
    assertThat(work.rows("clean", Order.class))
        .containsExactly(new Order(1, LocalDate.of(2026, 4, 3), 1234.5));
    assertThat(work.path("clean/part-00000.tsv.gz")).exists();
    assertThat(work.rows("rejects.tsv", Rejected.class))
        .extracting(Rejected::text)
        .containsExactly("2;free;04/04/2026");
  }

  @Test
  void tooManyRejectsFailTheRun(Workspace work) {
    work.write("in.tsv", "id\tshop", "x\ta", "y\tb");
    Pipe<Sale> out = Pipe.of(Sale.class).at("out");
    new Phase()
        .reads(Pipe.of(Sale.class).at("in.tsv").rejects(Pipe.of(Rejected.class).at("bad"), 1))
        .writes(out);
    assertThatThrownBy(() -> work.run(out)).hasMessageContaining("in.tsv, line 3");
    assertThat(work.path("out")).doesNotExist();
  }

  @Test
  void eachFileOfAFolderHasItsOwnFormatAndHeader(Workspace work) {
    work.write("in/1.csv", "ID,Shop", "1,a");
    work.write("in/2.TSV", "shop\textra\tid", "b\t\t2");
    work.write("in/3.jsonl", "{\"id\":3,\"shop\":\"c\"}");
    work.write("in/4.edn", "{:id 4 :shop :d}");
    assertThat(work.rows("in", Sale.class))
        .containsExactly(new Sale(1, "a"), new Sale(2, "b"), new Sale(3, "c"), new Sale(4, "d"));
  }

  @Test
  void aTableWithoutAClassGivesGenericRecords(Workspace work) {
    work.write("in.csv", "Doc ID,text", "007,a");
    assertThat(work.rows("in.csv", GenericRecord.class))
        .extracting(record -> record.get("Doc_ID").toString())
        .containsExactly("007");
  }

  @Test
  void duckDbAndTapReadEachOthersPartitions(Workspace work) throws SQLException {
    List<Sale> sales = new ArrayList<>();
    Stream.of("north", "../a=b", "50% off+", "null", "", null)
        .forEach(shop -> sales.add(new Sale(sales.size(), shop)));
    // In Hive's layout, other tools see the empty string as null.
    List<Sale> forOthers = new ArrayList<>(sales);
    forOthers.set(4, new Sale(4, null));
    try (Connection duck = DriverManager.getConnection("jdbc:duckdb:");
        Statement sql = duck.createStatement()) {
      for (Format format : List.of(new TsvFormat(), new JsonLinesFormat(), new ParquetFormat())) {
        String name = format.extensions().get(0);
        Pipe<Sale> out = Pipe.of(Sale.class).at(name).format(format).partitionBy("shop");
        new Phase().reads(Pipe.from(Sale.class, sales)).writes(out);
        work.run(out);
        assertThat(work.rows(name, Sale.class)).containsExactlyInAnyOrderElementsOf(sales);

        sql.execute("CREATE OR REPLACE TABLE t AS FROM '" + work.path(name) + "/*/*." + name + "'");
        List<Sale> seen = new ArrayList<>();
        try (ResultSet rows = sql.executeQuery("SELECT id, shop FROM t ORDER BY id")) {
          while (rows.next()) {
            seen.add(new Sale(rows.getLong(1), rows.getString(2)));
          }
        }
        assertThat(seen).as(name).isEqualTo(forOthers);
      }
      sql.execute("UPDATE t SET shop = '' WHERE id = 4");
      sql.execute("INSERT INTO t BY NAME SELECT 6 AS id, 'Zürich 1' AS shop");
      sales.add(new Sale(6, "Zürich 1"));
      sql.execute("COPY t TO '" + work.path("duck") + "' (FORMAT csv, PARTITION_BY shop)");
    }
    assertThat(work.rows("duck", Sale.class)).containsExactlyInAnyOrderElementsOf(sales);
  }
}
