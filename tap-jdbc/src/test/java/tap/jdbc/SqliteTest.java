package tap.jdbc;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static tap.jdbc.TestDatabase.writing;
import static tap.testing.TapAssertions.assertRows;

import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import org.junit.jupiter.api.Test;
import tap.testing.Workspace;

class SqliteTest extends AnyDatabaseSuite {
  @Override
  TestDatabase open(Path folder) {
    return TestDatabase.sqlite(folder);
  }

  @Test
  void whatAColumnsAffinityWouldChangeIsRefused(Workspace workspace) {
    record Entry(BigDecimal price, String code, double weight) {}
    JdbcTable table =
        db.create("entries", "price decimal(30, 2), code numeric, weight real").replacing();
    for (Entry changed :
        List.of(
            new Entry(new BigDecimal("12345678901234567890.12"), "a", 1),
            new Entry(BigDecimal.ONE, "007", 1),
            new Entry(BigDecimal.ONE, "a", Double.NaN))) {
      assertThatThrownBy(() -> workspace.run(writing(table, Entry.class, List.of(changed))))
          .hasMessageContaining("SQLite would");
    }
    Entry kept = new Entry(new BigDecimal("10.50"), "7", 0.1);
    workspace.run(writing(table, Entry.class, List.of(kept)));
    assertThat(workspace.rows(table.pipe(Entry.class))).containsExactly(kept);
  }

  @Test
  void sqlitesOwnTimesNeedAZoneToBeMoments(Workspace workspace) {
    record Visit(Instant at) {}
    JdbcTable table = db.create("visits", "at datetime", "datetime(86400, 'unixepoch')");
    assertThatThrownBy(() -> workspace.rows(table.pipe(Visit.class)))
        .hasMessageContaining("Jdbc.zone");
    assertRows(workspace.rows(db.jdbc().zone(ZoneOffset.UTC).table("visits").pipe(Visit.class)))
        .are(new Visit(Instant.ofEpochSecond(86400)));
  }
}
