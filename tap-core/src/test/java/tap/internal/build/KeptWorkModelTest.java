package tap.internal.build;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import tap.Aggregate;
import tap.Phase;
import tap.Pipe;
import tap.Tap;
import tap.TapContext;
import tap.internal.storage.Storages;

/**
 * Random edits to a folder of logs, and random damage to the work kept for them. Rows are checked
 * against plain Java, and bytes and counters against a run from nothing.
 */
class KeptWorkModelTest {
  private static final int SCALE = Integer.getInteger("tap.model.scale", 1);
  private static final List<String> OUTPUTS =
      List.of("clean", "long", "counts.txt", "joined.txt", "sorted.txt");

  public record Count(String word, long n) {}

  /** Associative but not commutative, so it shows partial results merged out of order. */
  static final class Concatenate implements Aggregate<String, String, String> {
    private static final long serialVersionUID = 1;

    @Override
    public String create() {
      return "";
    }

    @Override
    public String add(String text, String word) {
      return text + word;
    }

    @Override
    public String merge(String earlier, String later) {
      return earlier + later;
    }

    @Override
    public String finish(String text) {
      return "=" + text;
    }
  }

  private ProjectFolder project;
  private Random random;
  private final List<String> history = new ArrayList<>();
  private String suffix = "";
  private int weight = 1;

  static IntStream seeds() {
    return IntStream.range(0, 3 * SCALE);
  }

  /** Two map-only phases in a chain, then a combiner, an aggregate and a plain reducer. */
  private Tap pipeline(String folder, String suffix) {
    Pipe<String> stop = project.text("stop.txt");
    Pipe<String> words = Pipe.of(String.class);
    Pipe<String> clean = project.text(folder + "/clean");
    Pipe<String> longOnes = project.text(folder + "/long");
    Pipe<String> counts = project.text(folder + "/counts.txt");
    Pipe<String> joined = project.text(folder + "/joined.txt");
    Pipe<String> sorted = project.text(folder + "/sorted.txt");
    new Phase()
        .named("words")
        .reads(project.text("in").allowEmpty())
        .dependsOn(stop)
        .map(
            (String word, TapContext<String> context) -> {
              boolean wanted = !context.read(stop).iterator().next().equals(word);
              context.count(wanted ? "kept" : "stopped", 1);
              if (wanted) {
                context.write(word);
              }
            })
        .writes(words);
    new Phase()
        .named("clean")
        .reads(words)
        .map(
            (String word, TapContext<String> context) -> {
              context.write(word + suffix);
              if (word.length() > 1) {
                context.write(longOnes, word);
              }
            })
        .writes(clean, longOnes);
    new Phase()
        .named("counts")
        .set("weight", weight)
        .reads(clean)
        .map(
            (String word, TapContext<Count> context) -> {
              context.count("counted", 1);
              context.write(new Count(word, Long.parseLong(context.get("weight"))));
            })
        .shuffles(Count.class)
        .groupBy("word")
        .combine((Iterable<Count> group, TapContext<Count> context) -> context.write(sum(group)))
        .reduce(
            (Iterable<Count> group, TapContext<String> context) ->
                context.write(sum(group).toString()))
        .writes(counts);
    new Phase()
        .named("joined")
        .reads(project.text("in").allowEmpty())
        .groupAll()
        .aggregate(new Concatenate())
        .writes(joined);
    new Phase()
        .named("sorted")
        .reads(words)
        .groupAll()
        .sortBy((String word) -> word)
        .writes(sorted);
    return project.tap().produces(clean, longOnes, counts, joined, sorted);
  }

  private static Count sum(Iterable<Count> group) {
    Count sum = new Count("", 0);
    for (Count count : group) {
      sum = new Count(count.word(), sum.n() + count.n());
    }
    return sum;
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void theResultIsAlwaysThatOfARunFromNothing(int seed, @TempDir Path folder) throws IOException {
    project = new ProjectFolder(folder);
    random = new Random(seed * 7919L);
    project.write("stop.txt", "a\n");
    for (int i = seed % 3 == 0 ? 24 : 4; i > 0; i--) {
      project.write("in/" + random.nextInt(1000) + ".txt", words());
    }
    long reused = 0;
    for (int round = 0; round < 8; round++) {
      if (round % 2 == 1) {
        halt(random.nextInt(120));
        project.write("in/" + random.nextInt(1000) + ".txt", words());
        edit();
      }
      RunResult result = run("out", Settings.builder().threads(1 + random.nextInt(3)));
      RunResult fromNothing = run("fresh", Settings.builder().keepBytes(0));
      checkRows();
      for (String output : OUTPUTS) {
        assertThat(project.lines("out/" + output))
            .as("%s after %s", output, history)
            .isEqualTo(project.lines("fresh/" + output));
      }
      assertThat(counted(result)).as("%s", history).isEqualTo(counted(fromNothing));
      assertThat(Runs.ran(run("out", Settings.builder()))).as("%s", history).isEmpty();
      reused += result.phases().stream().mapToLong(PhaseResult::filesReused).sum();
      project.delete("fresh");
      project.write("in/" + random.nextInt(1000) + ".txt", words());
      for (int edits = random.nextInt(3); edits > 0; edits--) {
        edit();
      }
    }
    assertThat(reused).isPositive();
  }

  @Test
  void addingAFileReadsOnlyThatFileAllAlongTheChain(@TempDir Path folder) throws IOException {
    project = new ProjectFolder(folder);
    project.write("stop.txt", "a\n");
    for (int i = 0; i < 5; i++) {
      project.write("in/" + i + ".txt", "word" + i + "\n");
    }
    run("out", Settings.builder());
    project.write("in/2b.txt", "new\n");
    RunResult result = run("out", Settings.builder());
    assertThat(result.phases())
        .filteredOn(phase -> !phase.name().equals("sorted"))
        .hasSize(4)
        .allSatisfy(
            phase ->
                assertThat(List.of(phase.filesRead(), phase.filesReused()))
                    .as(phase.name())
                    .containsExactly(1, 5));
    assertThat(run("out", Settings.builder().forceAll(true)).phases())
        .allMatch(phase -> phase.filesReused() == 0);
  }

  /** A run that can create, sync, rename or delete nothing of its outputs from this step on. */
  private void halt(int step) {
    history.add("halt at " + step);
    AtomicInteger left = new AtomicInteger(step);
    Storages halting = Storages.standard().decorated(storage -> new Halting(storage, left));
    Run.execute(
        Runs.plan(pipeline("out", suffix)),
        Settings.builder().storages(halting).build(),
        RunListener.SILENT);
  }

  private RunResult run(String folder, Settings.Builder settings) {
    RunResult result =
        Run.execute(Runs.plan(pipeline(folder, suffix)), settings.build(), RunListener.SILENT);
    assertThat(Runs.failures(result)).as("%s", history).isEmpty();
    return result;
  }

  private static List<String> counted(RunResult result) {
    return result.phases().stream()
        .map(
            phase ->
                phase.name()
                    + phase.counters()
                    + phase.tally().recordsIn()
                    + "/"
                    + phase.tally().recordsOut())
        .toList();
  }

  private void checkRows() throws IOException {
    List<String> all = new ArrayList<>();
    for (String file : project.files("in")) {
      all.addAll(project.lines("in/" + file));
    }
    String stop = project.lines("stop.txt").get(0);
    List<String> words = all.stream().filter(word -> !word.equals(stop)).toList();
    Map<String, Long> counts = new TreeMap<>();
    words.forEach(word -> counts.merge(word + suffix, (long) weight, Long::sum));
    String what = history.toString();
    assertThat(project.lines("out/clean"))
        .as(what)
        .isEqualTo(words.stream().map(word -> word + suffix).toList());
    assertThat(project.lines("out/long"))
        .as(what)
        .isEqualTo(words.stream().filter(word -> word.length() > 1).toList());
    assertThat(project.lines("out/joined.txt"))
        .as(what)
        .containsExactly("=" + String.join("", all));
    assertThat(project.lines("out/sorted.txt"))
        .as(what)
        .isEqualTo(words.stream().sorted().toList());
    assertThat(project.lines("out/counts.txt"))
        .as(what)
        .containsExactlyInAnyOrderElementsOf(
            counts.entrySet().stream()
                .map(count -> new Count(count.getKey(), count.getValue()).toString())
                .toList());
  }

  private void edit() throws IOException {
    List<String> logs = project.files("in");
    String log = "in/" + logs.get(random.nextInt(logs.size()));
    int kind = random.nextInt(12);
    history.add(kind + " " + log);
    switch (kind) {
      case 0 -> project.write(log, words());
      case 1 -> project.delete(log);
      case 2 -> Files.move(project.at(log), project.at("in/" + history.size() + "-moved.txt"));
      case 3 -> {
        FileTime time = Files.getLastModifiedTime(project.at(log));
        Files.setLastModifiedTime(
            project.write(log, Files.readString(project.at(log)).replace('b', 'c')), time);
      }
      case 4 -> project.write("stop.txt", "abc".charAt(random.nextInt(3)) + "\n");
      case 5 -> suffix = "x".repeat(random.nextInt(3));
      case 6 -> weight = 1 + random.nextInt(3);
      case 7 -> project.delete("out/" + OUTPUTS.get(random.nextInt(OUTPUTS.size())));
      case 8 -> {
        if (Files.exists(project.at("out/clean/part-00000.txt"))) {
          project.write("out/clean/part-00000.txt", "edited in place\n");
        }
      }
      default -> damageKeptWork();
    }
  }

  private void damageKeptWork() throws IOException {
    // The files' names differ from run to run, which must not change the edits that follow.
    Random damage = new Random(random.nextLong());
    for (String name : project.files("out/.tap/test/kept")) {
      Path file = project.at("out/.tap/test/kept/" + name);
      byte[] bytes = Files.readAllBytes(file);
      int kind = bytes.length == 0 ? 0 : damage.nextInt(10);
      if (kind == 0) {
        Files.delete(file);
      } else if (kind == 1) {
        Files.write(file, Arrays.copyOf(bytes, damage.nextInt(bytes.length)));
      } else if (kind == 2) {
        bytes[damage.nextInt(bytes.length)] ^= 1;
        Files.write(file, bytes);
      }
    }
  }

  private String words() {
    return random
        .ints(random.nextInt(6), 0, 5)
        .mapToObj(i -> List.of("a", "b", "c", "ab", "bc").get(i) + "\n")
        .collect(Collectors.joining());
  }
}
