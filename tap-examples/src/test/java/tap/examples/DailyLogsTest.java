package tap.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static tap.testing.TapAssertions.assertRows;
import static tap.testing.TapAssertions.assertRun;

import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import tap.Pipe;
import tap.RunReport;
import tap.Tap;
import tap.TapApp;
import tap.TimePeriod;
import tap.examples.DailyLogs.Hit;
import tap.examples.DailyLogs.Views;
import tap.format.Rejected;
import tap.formats.CsvFormat;
import tap.relational.Relation;
import tap.testing.Workspace;
import tap.testing.WorkspaceExtension;

@ExtendWith(WorkspaceExtension.class)
class DailyLogsTest {
  private static final String HEADER = "time\tuser\tpage";

  record Visit(LocalDate day, String page) {}

  /** Each day's hits, also those that were logged with the day before, in one table by page. */
  static final class Visits extends TapApp {
    @Override
    protected void define(Tap tap) {
      TimePeriod day = tap.period();
      Pipe<Hit> hits = Pipe.of(Hit.class).at("logs/{yyyy-MM-dd}").span(-1, 0);
      Pipe<Visit> visits =
          Pipe.of(Visit.class).at("visits").format(new CsvFormat()).partitionBy("page");
      Relation.of(hits)
          .filter(hit -> day.contains(hit.time()))
          .map(Visit.class, hit -> new Visit(day.date(), hit.page()))
          .writes(visits);
      tap.produces(visits);
    }
  }

  @BeforeEach
  void writeLogs(Workspace workspace) {
    workspace.at(Instant.parse("2026-12-31T00:10:00Z"));
    workspace.write("logs/2026-12-28/a.tsv", HEADER);
    workspace.write(
        "logs/2026-12-29/a.tsv",
        HEADER,
        "2026-12-29T10:00:00Z\tann\t/",
        "2026-12-30T00:00:00Z\tann\t/late");
    workspace.write("logs/2026-12-29/_DONE");
    workspace.write(
        "logs/2026-12-30/a.tsv",
        HEADER,
        "2026-12-30T01:00:00Z\tann\t/",
        "2026-12-30T02:00:00Z\tbob\t/");
  }

  @Test
  void aDayIsPublishedOnlyOnceItIsComplete(Workspace workspace) {
    String[] catchUp = {"logs", "views", "--from", "2026-12-29"};
    assertRun(workspace.run(new DailyLogs(), catchUp).periods().get("2026-12-30"))
        .waiting("reject bad records", "count views")
        .because("count views", "_DONE");
    assertRows(workspace.rows("views/2026-12-29/views.tsv", Views.class)).are(new Views("/", 1));
    assertThat(workspace.path("views/2026-12-30/views.tsv")).doesNotExist();

    workspace.write(
        "logs/2026-12-30/b.tsv", HEADER, "noon\tcy\t/", "2026-12-30T23:59:59Z\tcy\t/about");
    workspace.write("logs/2026-12-30/_DONE");
    RunReport report = workspace.run(new DailyLogs(), catchUp);

    assertRun(report.periods().get("2026-12-29")).ranNothing().counted("hits of another day", 1);
    assertRows(workspace.rows("views/2026-12-30/views.tsv", Views.class))
        .are(new Views("/", 2), new Views("/about", 1));
    assertThat(workspace.rows("views/2026-12-30/rejected.tsv", Rejected.class))
        .map(Rejected::text)
        .containsExactly("noon\tcy\t/");
    assertRun(workspace.run(new DailyLogs(), "logs", "views")).ranNothing();
  }

  @Test
  void daysShareAPartitionedTableThatDuckDbReads(Workspace workspace) throws SQLException {
    workspace.run(new Visits(), "--from", "2026-12-29");

    LocalDate last = LocalDate.of(2026, 12, 30);
    List<Visit> expected =
        List.of(
            new Visit(last.minusDays(1), "/"),
            new Visit(last, "/late"),
            new Visit(last, "/"),
            new Visit(last, "/"));
    assertRows(workspace.rows("visits", Visit.class)).areAll(expected);
    assertRows(readWithDuckDb(workspace.path("visits") + "/*/*.csv")).areAll(expected);
    assertThat(workspace.path("visits/page=%2Flate")).isDirectory();
    assertRun(workspace.run(new Visits(), "--from", "2026-12-29")).ranNothing();
  }

  private static List<Visit> readWithDuckDb(String glob) throws SQLException {
    List<Visit> visits = new ArrayList<>();
    try (Connection duck = DriverManager.getConnection("jdbc:duckdb:");
        PreparedStatement query =
            duck.prepareStatement(
                "SELECT day::VARCHAR, page FROM read_csv(?, hive_partitioning = true)")) {
      query.setString(1, glob);
      for (ResultSet row = query.executeQuery(); row.next(); ) {
        visits.add(new Visit(LocalDate.parse(row.getString(1)), row.getString(2)));
      }
    }
    return visits;
  }
}
