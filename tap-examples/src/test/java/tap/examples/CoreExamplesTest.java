package tap.examples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static tap.testing.TapAssertions.assertRows;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import tap.examples.Sessions.UserSessions;
import tap.testing.Workspace;
import tap.testing.WorkspaceExtension;

@ExtendWith(WorkspaceExtension.class)
class CoreExamplesTest {
  record Count(String word, long count) {}

  record Report(String id, String str, long count) {}

  @Test
  void wordCountAgreesWithTheShellOnTheSystemsLicences(Workspace workspace) throws IOException {
    Path licences = Path.of("/usr/share/common-licenses");
    assumeTrue(Files.isDirectory(licences));
    // Some licences are links to others, and each file is read once.
    String script =
        "export LC_ALL=C; find \"$0\" -type f -exec awk 1 {} + | tr ' \\t' '\\n\\n' | grep . | sort | uniq -c";
    Process shell = new ProcessBuilder("sh", "-c", script, licences.toString()).start();
    List<String> expected =
        List.of(new String(shell.getInputStream().readAllBytes(), UTF_8).split("\n"));

    workspace.run(new WordCountExample(), licences.toString(), "out");

    assertThat(expected).hasSizeGreaterThan(1_000);
    assertRows(
            workspace.rows("out", Count.class).stream()
                .map(c -> "%7d %s".formatted(c.count(), c.word()))
                .toList())
        .areAll(expected);
  }

  @Test
  void wordCountSplitsAtSpacesAndTabsUnderAnyFileName(Workspace workspace) {
    workspace.write("in/notes.csv", "  a\tA  a,", "", "a");
    workspace.run(new WordCountExample(), "in", "out");
    assertThat(workspace.path("out/part-00000.tsv")).hasContent("word\tcount\nA\t1\na\t2\na,\t1\n");
  }

  @Test
  void aSessionStartsOnlyAfterAGapOfMoreThanHalfAnHour(Workspace workspace) {
    String header = "user\tts\tpage\tcents";
    workspace.write("in/1.tsv", header, "ann\t3601\t/\t0", "bob\t9\t/\t0", "ann\t0\t/\t0");
    workspace.write("in/2.tsv", header, "ann\t1800\t/\t0", "bob\t9\t/\t0", "ann\t-1801\t/\t0");
    workspace.run(new Sessions(), "in", "out");
    assertRows(workspace.rows("out", UserSessions.class))
        .are(new UserSessions("ann", 3), new UserSessions("bob", 1));
  }

  @Test
  void analysisCountsEachIdsComments(Workspace workspace) {
    workspace.write(
        "logs.jsonl",
        "{\"id\": \"a\", \"comments\": [\"x\", \"y\", \"x\"]}",
        "{\"id\": \"b\", \"comments\": null}",
        "{\"id\": \"a\", \"comments\": [\"x\"]}");
    workspace.run(new Analysis(), "logs.jsonl", "out");
    assertThat(workspace.path("out/part-00000.avro")).exists();
    assertRows(workspace.rows("out", Report.class))
        .are(new Report("a", "x", 3), new Report("a", "y", 1));
  }
}
