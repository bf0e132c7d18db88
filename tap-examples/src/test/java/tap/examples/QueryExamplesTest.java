package tap.examples;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;
import static tap.testing.TapAssertions.assertRows;
import static tap.testing.TapAssertions.assertRun;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import tap.Pipe;
import tap.examples.TfIdfExample.Weight;
import tap.formats.TsvFormat;
import tap.query.Subquery;
import tap.testing.Workspace;
import tap.testing.WorkspaceExtension;

@ExtendWith(WorkspaceExtension.class)
class QueryExamplesTest {
  private Workspace workspace;

  @BeforeEach
  void use(Workspace fresh) {
    workspace = fresh;
  }

  private String path(String name) {
    return workspace.path(name).toString();
  }

  private List<String> lines(String folder) throws IOException {
    List<String> lines = new ArrayList<>();
    try (Stream<Path> files = Files.list(workspace.path(folder))) {
      for (Path part : files.filter(file -> !file.endsWith("_SUCCESS")).sorted().toList()) {
        lines.addAll(Files.readAllLines(part));
      }
    }
    return lines;
  }

  private List<Weight> weights(String path) {
    return workspace.rows(Pipe.of(Weight.class).at(path).format(new TsvFormat().withoutHeader()));
  }

  private static Path conformance(String file) {
    Path path = Path.of(System.getProperty("tap.conformance", "absent"), "impatient", file);
    assumeTrue(Files.exists(path), "the conformance files are absent");
    return path.toAbsolutePath();
  }

  @Test
  void theTourPrintsEachQuerysRowsAndCountsTheLinesOfAFolder() throws IOException {
    workspace.write("text/A.java", "one", "", "three");
    workspace.write("text/B.java", "four");
    Queries queries = new Queries();
    queries.textPath = path("text");
    queries.outputPath = path("count");
    String printed = StandardOut.of(queries);

    Map<String, List<String>> rows = new LinkedHashMap<>();
    for (String section : printed.strip().substring(2).split("\\R# ")) {
      List<String> lines = section.strip().lines().toList();
      rows.put(lines.get(0), lines.subList(lines.indexOf("RESULTS") + 2, lines.size() - 1));
    }
    assertThat(rows).hasSize(11);
    assertRows(rows.get("aged 25")).are("david", "emily");
    assertRows(rows.get("under 30, with their age"))
        .are("david\t25", "emily\t25", "kumar\t27", "alice\t28", "gary\t28");
    assertRows(rows.get("followers"))
        .are("alice", "bob", "david", "emily", "george", "harold", "luanne");
    assertRows(rows.get("men whom emily follows")).are("bob", "george", "gary");
    assertRows(rows.get("the same, with a macro"))
        .are("alice\tbob", "alice\temily", "emily\talice", "emily\tbob");
    assertRows(rows.get("word counts"))
        .are(
            "the\t6",
            "river\t2",
            "runs\t1",
            "to\t2",
            "sea\t2",
            "rises\t1",
            "clouds\t2",
            "rain\t1",
            "on\t1");
    assertThat(lines("count")).containsExactly("4");
  }

  @Test
  void copyKeepsOrderDuplicatesAndEmptyCellsAtAnyWidth() throws IOException {
    workspace.write("in.dat", "a\tb\tc", "z\t\t1", "z\t\t1", "a\tsay \"hi\"\t");

    workspace.run(new Copy(), path("in.dat"), path("out"));

    assertThat(Files.readAllLines(workspace.path("out/part-00000")))
        .containsExactly("z\t\t1", "z\t\t1", "a\tsay \"hi\"\t");
    assertRun(workspace.run(new Copy(), path("in.dat"), path("out"))).ranNothing();
  }

  @Test
  void copyTakesItsWidthFromTheHeaderAsTheFormatReadsIt() throws IOException {
    for (String row : List.of("%s;%s", "%s\t%s\t")) {
      workspace.write("in", row.formatted("Doc ID", "text"), row.formatted("1", "rain"));
      workspace.run(new Copy(), path("in"), path("out"));
      assertThat(lines("out")).containsExactly("1\train");
    }
    workspace.write("in", "doc_id\ttext");
    workspace.run(new Copy(), path("in"), path("out"));
    assertThat(lines("out")).isEmpty();
  }

  @Test
  void copyCanTakeQuotesAsPlainText() {
    workspace.write("in", "id\ttext", "1\t\"Hello\" he said");

    workspace.run(new Copy(), "--without-quoting", path("in"), path("out"));

    assertThat(workspace.path("out/part-00000")).hasContent("1\t\"Hello\" he said");
  }

  @Test
  void copyReproducesTheRainTable() {
    workspace.run(new Copy(), conformance("rain.txt").toString(), path("out"));

    assertThat(workspace.path("out/part-00000"))
        .hasSameBinaryContentAs(conformance("computed-part1-copy.tsv"));
  }

  private void runSeries(Path documents, Path stopWords) {
    workspace.run(new Impatient(), documents.toString(), stopWords.toString(), path("out"));
  }

  @Test
  void theSeriesGivesTheExpectedRowsOfEachPart() throws IOException {
    runSeries(conformance("rain.txt"), conformance("en.stop"));

    for (String part : List.of("1-copy", "2-wordcount", "3-scrubbed", "4-stopped")) {
      assertRows(lines("out/" + part))
          .areAll(Files.readAllLines(conformance("computed-part" + part + ".tsv")));
    }
    List<Weight> expected = weights(conformance("computed-part5-tfidf.tsv").toString());
    assertRows(weights(path("out/5-tfidf"))).within(1e-12).areAll(expected);
    assertThat(lines("out/6-trap")).isEmpty();

    runSeries(conformance("rain-part6.txt"), conformance("en.stop"));

    assertRows(weights(path("out/6-tfidf"))).within(1e-12).areAll(expected);
    assertThat(lines("out/6-trap")).singleElement().asString().startsWith("zoink\t");
  }

  @Test
  void theTfIdfQueryEqualsTheTfIdfExample() {
    List<String> words =
        List.of("The", "the", "of", "Rain", "rain's", "dry-land", "Ünï", "(a)", ".");
    List<String> table = new ArrayList<>(List.of("doc_id\ttext", "empty\t", "stopped\t[the] of"));
    Random random = new Random(7);
    for (int line = 0; line < 30; line++) {
      List<String> text =
          random.ints(1 + random.nextInt(8), 0, words.size()).mapToObj(words::get).toList();
      table.add("id" + random.nextInt(12) + "\t" + String.join(" ", text));
    }
    Path documents = workspace.write("documents", table.toArray(String[]::new));
    Path stopWords = workspace.write("stop", "stop", "the", "of", "of", "Rain");

    runSeries(documents, stopWords);

    List<Weight> expected =
        workspace.rows(
            TfIdfExample.weights(documents.toString(), stopWords.toString(), path("tfidf")));
    assertThat(expected).hasSizeGreaterThan(20);
    assertRows(weights(path("out/5-tfidf"))).areAll(expected);
  }

  record Word(String doc, String word) {}

  @Test
  void aPartOfTheSeriesCanBeTestedOnLists() {
    List<List<String>> documents = List.of(List.of("doc1", "[The] Rain, the END."));
    Subquery words = Impatient.withoutStopWords(Impatient.scrubbed(documents), List.of("the"));

    assertRows(workspace.rows(words.writes(Pipe.of(Word.class))))
        .are(new Word("doc1", "rain"), new Word("doc1", "end"));
  }
}
