package tap.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tap.RunReport;

class RelationalExamplesTest {
  @TempDir Path folder;

  @Test
  void revenueSumsTheSalesOfKnownUsersInOnePhase() throws IOException {
    String events =
        file(
            "events.tsv",
            "user\tts\tpage\tcents\na\t1\tp\t5\nb\t2\tp\t7\na\t3\tp\t10\nz\t4\tp\t99\nc\t5\tp\t1\n");
    String users = file("users.csv", "user,country\na,NO\nb,PE\nc,NO\nd,FR\n");
    RunReport report = new RevenueByCountry().run(events, users, out(), "--quiet");
    assertThat(report.ran()).hasSize(1);
    assertThat(table("country\tcents")).containsExactlyInAnyOrder("NO\t16", "PE\t7");
  }

  @Test
  void tfidfGivesTheScoresOfTheImpatientSeries() throws IOException {
    Path impatient = Path.of(System.getProperty("tap.conformance", ""), "impatient");
    assumeTrue(Files.isDirectory(impatient), "no conformance files");
    new TfIdfExample().run(impatient + "/rain.txt", impatient + "/en.stop", out(), "--quiet");
    assertClose(
        numbers(table("doc_id\ttfidf\tword")),
        numbers(Files.readAllLines(impatient.resolve("computed-part5-tfidf.tsv"))));
  }

  @Test
  void newStopWordsDoNotReadTheDocumentsAgain() throws IOException {
    String documents = file("docs", "doc_id\ttext\n1\tA b b\n2\tb c\n3\td\n");
    String[] args = {documents, file("stop", "stop\na\n"), out(), "--quiet"};
    new TfIdfExample().run(args);
    assertThat(new TfIdfExample().run(args).ran()).isEmpty();

    file("stop", "stop\na\nd\n");
    assertThat(new TfIdfExample().run(args).skipped())
        .containsExactly("split words > term frequency");
    double twoOfThree = Math.log(2 / 3.0);
    assertClose(
        numbers(table("doc_id\ttfidf\tword")),
        Map.of("1 b", 2 * twoOfThree, "2 b", twoOfThree, "2 c", 0.0));
  }

  @Test
  void pageRankIsThePowerIteration() throws IOException {
    String links = file("links.tsv", "from\tto\n0\t1\n0\t2\n0\t2\n1\t2\n2\t0\n2\t3\n4\t4\n5\t\n");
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
    Map<String, Double> expected = new TreeMap<>();
    for (double rank : ranks) {
      expected.put(Integer.toString(expected.size()), rank);
    }

    new PageRank().run(links, out(), "--rounds", "2", "--quiet");
    RunReport longer = new PageRank().run(links, out(), "--rounds", "3", "--quiet");
    assertThat(longer.skipped()).anyMatch(name -> name.endsWith("rank 1"));
    assertClose(numbers(table("page\trank")), expected);
  }

  @Test
  void theDemoShowsItsResultAndFollowsItsInput() throws IOException {
    Path sample = Path.of(Files.exists(Path.of("sample")) ? "sample" : "tap-examples/sample");
    Files.copy(sample.resolve("documents.tsv"), folder.resolve("documents.tsv"));
    Path stopWords = Files.copy(sample.resolve("stopwords.tsv"), folder.resolve("stopwords.tsv"));
    String[] args = {"--sample", folder.toString(), "--output", out(), "--quiet", "--dry-run"};
    assertThat(new Demo().show(args)).isEmpty();

    args = Arrays.copyOf(args, 5);
    // "dough" is 3 times in one of the 6 documents: 3 ln(6 / 2).
    assertThat(new Demo().show(args)).containsPattern("bread +3.30 dough").contains("Run it again");
    assertThat(new Demo().show(args)).contains("dough", "Now add a word");
    Files.writeString(stopWords, "dough\n", StandardOpenOption.APPEND);
    assertThat(new Demo().show(args)).containsPattern("bread +2.20 flour").doesNotContain("dough");
  }

  private String file(String name, String text) throws IOException {
    return Files.writeString(folder.resolve(name), text).toString();
  }

  private String out() {
    return folder.resolve("out").toString();
  }

  private List<String> table(String header) throws IOException {
    List<String> rows = new ArrayList<>();
    try (Stream<Path> files = Files.list(Path.of(out()))) {
      for (Path part : files.filter(file -> file.toString().endsWith(".tsv")).sorted().toList()) {
        List<String> lines = Files.readAllLines(part);
        assertThat(lines).startsWith(header);
        rows.addAll(lines.subList(1, lines.size()));
      }
    }
    return rows;
  }

  /** The number in each row's second column, by the other columns, which must be unique. */
  private static Map<String, Double> numbers(List<String> rows) {
    return rows.stream()
        .map(row -> row.split("\t", -1))
        .collect(
            Collectors.toMap(
                row -> row.length > 2 ? row[0] + " " + row[2] : row[0],
                row -> Double.valueOf(row[1])));
  }

  private static void assertClose(Map<String, Double> actual, Map<String, Double> expected) {
    assertThat(actual).containsOnlyKeys(expected.keySet());
    expected.forEach(
        (key, value) -> assertThat(actual.get(key)).as(key).isCloseTo(value, within(1e-12)));
  }
}
