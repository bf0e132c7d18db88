package tap.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static tap.testing.TapAssertions.assertRows;
import static tap.testing.TapAssertions.assertRun;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import tap.RunReport;
import tap.examples.PageRank.Rank;
import tap.examples.RevenueByCountry.Revenue;
import tap.examples.TfIdfExample.Weight;
import tap.testing.Workspace;
import tap.testing.WorkspaceExtension;

@ExtendWith(WorkspaceExtension.class)
class RelationalExamplesTest {
  @Test
  void revenueSumsTheSalesOfKnownUsersInOnePhase(Workspace workspace) {
    workspace.write(
        "events.tsv",
        "user\tts\tpage\tcents",
        "a\t1\tp\t5",
        "b\t2\tp\t7",
        "a\t3\tp\t10",
        "z\t4\tp\t99",
        "c\t5\tp\t-1");
    workspace.write("users.csv", "user,country", "a,NO", "b,PE", "c,NO", "d,FR");
    assertRun(workspace.run(new RevenueByCountry(), "events.tsv", "users.csv", "out"))
        .ran("join Event with User > sum of Sale");
    assertRows(workspace.rows("out", Revenue.class))
        .are(new Revenue("NO", 14), new Revenue("PE", 7));
    assertThat(workspace.path("out/part-00000.tsv")).content().startsWith("country\tcents\n");
  }

  @Test
  void tfidfGivesTheScoresOfTheImpatientSeries(Workspace workspace) throws IOException {
    Path impatient =
        Path.of(System.getProperty("tap.conformance", ""), "impatient").toAbsolutePath();
    assumeTrue(Files.isDirectory(impatient), "no conformance files");
    List<Weight> expected =
        Files.readAllLines(impatient.resolve("computed-part5-tfidf.tsv")).stream()
            .map(line -> line.split("\t", -1))
            .map(row -> new Weight(row[0], Double.parseDouble(row[1]), row[2]))
            .toList();
    workspace.run(new TfIdfExample(), impatient + "/rain.txt", impatient + "/en.stop", "out");
    assertRows(workspace.rows("out", Weight.class)).within(1e-12).areAll(expected);
    assertThat(workspace.path("out/part-00000.tsv")).content().startsWith("doc_id\ttfidf\tword\n");
  }

  @Test
  void newStopWordsDoNotReadTheDocumentsAgain(Workspace workspace) {
    workspace.write("docs", "doc_id\ttext", "1\tA b b", "2\tb c", "3\td");
    workspace.write("stop", "stop", "a");
    workspace.run(new TfIdfExample(), "docs", "stop", "out");
    assertRun(workspace.run(new TfIdfExample(), "docs", "stop", "out")).ranNothing();

    workspace.write("stop", "stop", "a", "", " d ");
    assertRun(workspace.run(new TfIdfExample(), "docs", "stop", "out"))
        .skipped("split words > term frequency");
    double inBoth = Math.log(2 / 3.0);
    assertRows(workspace.rows("out", Weight.class))
        .within(1e-12)
        .are(
            new Weight("1", 2 * inBoth, "b"),
            new Weight("2", inBoth, "b"),
            new Weight("2", 0, "c"));
  }

  @Test
  void pageRankIsThePowerIteration(Workspace workspace) {
    workspace.write(
        "links.tsv", "from\tto", "0\t1", "0\t2", "0\t2", "1\t2", "2\t0", "2\t3", "4\t4", "5\t");
    int[][] targets = {{1, 2}, {2}, {0, 3}, {}, {4}, {}};
    double[] ranks = new double[targets.length];
    Arrays.fill(ranks, 1.0 / ranks.length);
    for (int round = 0; round < 3; round++) {
      double[] next = new double[ranks.length];
      Arrays.fill(next, 0.15 / ranks.length);
      for (int page = 0; page < ranks.length; page++) {
        int[] to = targets[page].length > 0 ? targets[page] : new int[] {0, 1, 2, 3, 4, 5};
        for (int target : to) {
          next[target] += 0.85 * ranks[page] / to.length;
        }
      }
      ranks = next;
    }
    List<Rank> expected = new ArrayList<>();
    for (double rank : ranks) {
      expected.add(new Rank(Integer.toString(expected.size()), rank));
    }

    workspace.run(new PageRank(), "links.tsv", "out", "--rounds", "2");
    RunReport longer = workspace.run(new PageRank(), "links.tsv", "out", "--rounds", "3");
    assertThat(longer.skipped()).anyMatch(name -> name.endsWith("shares 1 > rank 1"));
    assertRows(workspace.rows("out", Rank.class)).within(1e-12).areAll(expected);
  }

  @Test
  void theDemoShowsItsResultAndFollowsItsInput(@TempDir Path folder) throws IOException {
    Path sample = Path.of(Files.exists(Path.of("sample")) ? "sample" : "tap-examples/sample");
    Files.copy(sample.resolve("documents.tsv"), folder.resolve("documents.tsv"));
    Path stopWords = Files.copy(sample.resolve("stopwords.tsv"), folder.resolve("stopwords.tsv"));
    String[] args = {
      "--sample", folder.toString(), "--output", folder + "/out", "--quiet", "--dry-run"
    };
    assertThat(new Demo().show(args)).isEmpty();

    args = Arrays.copyOf(args, 5);
    // "dough" is 3 times in one of the 6 documents: 3 ln(6 / 2).
    assertThat(new Demo().show(args)).containsPattern("bread +3.30 dough").contains("Run it again");
    assertThat(new Demo().show(args)).contains("dough", "Now add a word");
    Files.writeString(stopWords, "dough\n", StandardOpenOption.APPEND);
    assertThat(new Demo().show(args)).containsPattern("bread +2.20 flour").doesNotContain("dough");
  }
}
