package tap.examples.conformance;

import static java.util.stream.Collectors.counting;
import static java.util.stream.Collectors.groupingBy;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tap.Tap;
import tap.examples.Playground;
import tap.examples.Queries;
import tap.query.Api;
import tap.query.ClojureOp;
import tap.query.DelimitedTap;
import tap.query.Option;
import tap.query.Subquery;
import tap.query.op.Div;
import tap.query.op.Limit;
import tap.query.op.Sum;

/** What queries promise on every engine. */
abstract class QueryConformance extends Conformance {
  private static Path published(String name) {
    Path file =
        Path.of(System.getProperty("tap.conformance", "absent"), "playground", name + ".tsv");
    assumeTrue(Files.exists(file), "the conformance files are absent");
    return file.toAbsolutePath();
  }

  private static DelimitedTap table(String name) {
    return Api.hfsDelimited(published(name).toString()).withHeader();
  }

  private static List<String[]> cells(String name) throws IOException {
    return Files.readAllLines(published(name)).stream()
        .skip(1)
        .map(line -> line.split("\t"))
        .toList();
  }

  private List<String> written(String name) throws IOException {
    List<String> lines = new ArrayList<>();
    try (Stream<Path> files = Files.list(dir.resolve(name))) {
      for (Path part : files.filter(f -> f.getFileName().toString().startsWith("part-")).toList()) {
        lines.addAll(Files.readAllLines(part));
      }
    }
    return lines;
  }

  @Test
  void theTourIsRightOnThePublishedPlayground() throws IOException {
    Map<String, Subquery> tour =
        Queries.tour(
            table("age").classes(String.class, Long.class),
            table("gender"),
            table("follows"),
            table("sentence"));
    tour.put("lines", Queries.lineCount(Api.hfsTextline(published("sentence").toString())));
    Tap tap = tap();
    tour.forEach((title, query) -> tap.produces(query.writes(Api.hfsTextline(path(title)))));

    tap.run();

    Map<String, List<String>> expected = expectedTour();
    assertThat(expected.keySet()).isEqualTo(tour.keySet());
    for (String title : tour.keySet()) {
      assertThat(written(title)).as(title).containsExactlyInAnyOrderElementsOf(expected.get(title));
    }
  }

  private static Map<String, List<String>> expectedTour() throws IOException {
    List<String> followers = cells("follows").stream().map(link -> link[0]).toList();
    List<String> keen = List.of("alice\tbob", "alice\temily", "emily\talice", "emily\tbob");
    Map<String, Long> words =
        cells("sentence").stream()
            .flatMap(sentence -> Stream.of(sentence[0].split(" ")))
            .collect(groupingBy(word -> word, counting()));
    assertThat(words).containsEntry("", 4L);
    Map<String, List<String>> rows = new LinkedHashMap<>();
    rows.put("aged 25", List.of("david", "emily"));
    rows.put("under 30", List.of("david", "emily", "kumar", "alice", "gary"));
    rows.put(
        "under 30, with their age",
        List.of("david\t25", "emily\t25", "kumar\t27", "alice\t28", "gary\t28"));
    rows.put(
        "twice their age",
        cells("age").stream()
            .map(a -> a[0] + "\t" + a[1] + "\t" + 2 * Long.parseLong(a[1]))
            .toList());
    rows.put("followers", followers.stream().distinct().toList());
    rows.put("followers, once for each link", followers);
    rows.put("men whom emily follows", List.of("bob", "george", "gary"));
    rows.put("links between keen followers", keen);
    rows.put("the same, with a macro", keen);
    rows.put("words", List.copyOf(words.keySet()));
    rows.put("word counts", words.keySet().stream().map(w -> w + "\t" + words.get(w)).toList());
    rows.put("lines", List.of("" + (cells("sentence").size() + 1)));
    return rows;
  }

  @Test
  void anOuterJoinATrapClojureASumAndASortedBufferWorkTogether() throws IOException {
    Subquery shares =
        new Subquery("?gender", "?sum")
            .predicate(Playground.GENDER, "?person", "?gender")
            .predicate(Playground.AGE, "?person", "!!age")
            .predicate(new Div(), "!!age", 2)
            .out("?half")
            .predicate(new Sum(), "?half")
            .out("?sum")
            .predicate(Option.TRAP, Api.hfsTextline(path("trap")));
    Subquery sums =
        new Subquery("?upper", "?total")
            .predicate(shares, "?gender", "?sum")
            .predicate(new ClojureOp("clojure.string", "upper-case"), "?gender")
            .out("?upper")
            .predicate(new Sum(), "?sum")
            .out("?total");
    Subquery largest =
        new Subquery("?gender", "?sum")
            .predicate(sums, "?g", "?s")
            .predicate(Option.SORT, "?s")
            .predicate(Option.REVERSE, true)
            .predicate(new Limit(1), "?g", "?s")
            .out("?gender", "?sum");

    tap().produces(largest.writes(Api.hfsTextline(path("out")))).run();

    assertThat(written("out")).containsExactly("M\t63.5");
    assertThat(written("trap")).containsExactly("ingrid\tf\tnull");
  }
}
