package tap.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static tap.testing.TapAssertions.assertRows;
import static tap.testing.TapAssertions.assertRun;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import tap.Phase;
import tap.Pipe;
import tap.RunReport;
import tap.query.Subquery;
import tap.query.op.GT;
import tap.relational.Aggregates;
import tap.relational.Relation;
import tap.testing.Words.Count;

@ExtendWith(WorkspaceExtension.class)
class WorkspaceTest {
  @Test
  void countsWords(Workspace workspace) {
    Pipe<Count> counts = Words.count(Pipe.from(String.class, List.of("a b", "a")));

    assertRows(workspace.rows(counts)).are(new Count("a", 2), new Count("b", 1));
    workspace.consistencyOf(counts).verify();
  }

  @Test
  void runsAnApplication(Workspace workspace) {
    workspace.at(Instant.parse("2026-12-31T06:00:00Z"));
    workspace.replace("/var/text/{yyyy-MM-dd}", Pipe.from(String.class, List.of("a a")));

    RunReport report = workspace.run(new Words(), "out");

    assertRun(report).ran("count").counted("lines", 1);
    assertRows(workspace.rows("out/2026-12-30", Count.class)).are(new Count("a", 2));
    assertRun(workspace.run(new Words(), "out")).ranNothing();
  }

  @Test
  void runsARelationAndChecksItsAggregate(Workspace workspace) {
    Relation<Count> counts =
        Relation.of(Pipe.from(String.class, List.of("a", "b", "a")))
            .groupBy(word -> word)
            .aggregate(Aggregates.count(), Count.class, Count::new);

    assertRows(workspace.rows(counts)).are(new Count("a", 2), new Count("b", 1));
    workspace.consistencyOf(counts.pipe()).verify();
  }

  @Test
  void runsAQuery(Workspace workspace) {
    Pipe<Count> counts = Pipe.from(Count.class, List.of(new Count("a", 1), new Count("b", 5)));
    Subquery frequent =
        new Subquery("?word", "?count")
            .predicate(counts, "?word", "?count")
            .predicate(new GT(), "?count", 2);

    assertRows(workspace.rows(frequent.writes(Pipe.of(Count.class)))).are(new Count("b", 5));
  }

  @Test
  void relativePathsLeadIntoTheWorkspace(Workspace workspace) {
    Pipe<Count> counts = Words.count(new Pipe<>("in/a.txt")).at("counts");
    workspace.write("in/a.txt", "a");
    workspace.run(counts);
    workspace.write("in/a.txt", "b", "b");

    assertRun(workspace.run(counts)).ran("count").because("count", "a.txt");
    assertThat(workspace.path("counts/_SUCCESS")).exists();
    assertThat(Path.of("counts")).doesNotExist();
  }

  @Test
  void thePhasesBehindAReplacedPipeDoNotRun(Workspace workspace) {
    Pipe<Count> counts = Words.count(new Pipe<>("missing.txt"));
    Pipe<Count> copy = Pipe.of(Count.class);
    new Phase().named("copy").reads(counts).writes(copy);
    workspace.replace(counts, Pipe.from(Count.class, List.of(new Count("z", 9))));

    assertRun(workspace.run(copy)).ran("copy").skipped();
    assertRows(workspace.rows(copy)).are(new Count("z", 9));
  }

  @Test
  void aReplacementThatFitsNothingIsRefused(Workspace workspace) {
    workspace.replace("/var/txt", Pipe.from(String.class, List.of()));
    assertThatThrownBy(() -> workspace.run(new Words(), "out"))
        .hasMessageContainingAll("no pipe /var/txt", "/var/text/{yyyy-MM-dd}");

    workspace.replace("/var/text/{yyyy-MM-dd}", Pipe.from(Long.class, List.of(1L)));
    assertThatThrownBy(() -> workspace.run(new Words(), "out"))
        .hasMessageContaining("its replacement holds");
  }

  @Test
  void closingRemovesTheFolderButNotWhatItLinksTo(@TempDir Path outside) throws IOException {
    Path kept = Files.writeString(outside.resolve("kept"), "x");
    Workspace workspace = new Workspace(getClass());
    Files.createSymbolicLink(workspace.path("link"), outside);

    workspace.close();

    assertThat(workspace.path("")).doesNotExist();
    assertThat(kept).exists();
  }

  @Test
  void aWrongRunIsShownWithEveryReason(Workspace workspace) {
    RunReport report = workspace.run(Words.count(Pipe.from(String.class, List.of("a"))));

    assertThatThrownBy(() -> assertRun(report).ranNothing())
        .hasMessage("Expected [] to run, but found [count].\n  count: " + report.reason("count"));
    assertThatThrownBy(() -> assertRun(report).counted("lines", 2))
        .hasMessageContaining("{lines=1}");
    assertThatThrownBy(() -> assertRun(report).because("count", "moon"))
        .isInstanceOf(AssertionError.class);
  }
}
