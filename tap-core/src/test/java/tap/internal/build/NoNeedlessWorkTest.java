package tap.internal.build;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tap.Phase;
import tap.Pipe;
import tap.RunReport;
import tap.Tap;
import tap.TapContext;
import tap.internal.build.ProjectFolder.Append;
import tap.internal.build.ProjectFolder.Upper;
import tap.relational.Relation;

/** What a run leaves alone, and what it clears away. */
class NoNeedlessWorkTest {
  private ProjectFolder project;

  @BeforeEach
  void writeInput(@TempDir Path folder) throws IOException {
    project = new ProjectFolder(folder);
    project.write("in/a.txt", "a\n");
    project.write("in/b.txt", "b\n");
  }

  @ParameterizedTest
  @ValueSource(strings = {"in/a.txt", "in/0-one-more-part.txt"})
  void theSameRowsKeepTheirTimestampsAndStopTheRerun(String edited) throws IOException {
    Pipe<String> middle = project.text("middle");
    Pipe<String> out = project.text("out");
    new Phase().named("upper").reads(project.text("in")).map(Upper.class).writes(middle);
    new Phase().named("append").reads(middle).map(new Append("!")).writes(out);
    Tap tap = project.tap().produces(out);
    tap.run();
    Object before = project.stamps("middle");
    project.write(edited, edited.equals("in/a.txt") ? "a\n# comment\n" : "# comment\n");
    assertThat(tap.run().ran()).containsExactly("upper");
    assertThat(project.stamps("middle")).isEqualTo(before);
    assertThat(tap.run().ran()).isEmpty();
  }

  @Test
  void aSampleDoesNotDependOnThePartsOfAnEarlierRun() throws IOException {
    project.write("in/b.txt", String.join("\n", "bcdefghijklmnopqrstuvwxyz".split("")));
    sampled("old").run();
    project.write("in/0-one-more-part.txt", "# comment\n");
    sampled("old").run();
    sampled("new").run();
    assertThat(project.lines("old/sample")).isNotEmpty().isEqualTo(project.lines("new/sample"));
  }

  private Tap sampled(String folder) {
    Pipe<String> upper = project.text(folder + "/upper");
    Pipe<String> marked = project.text(folder + "/marked");
    Pipe<String> sample = project.text(folder + "/sample");
    new Phase().reads(project.text("in")).map(Upper.class).writes(upper);
    new Phase().reads(upper).map(new Append("!")).writes(marked);
    Relation.of(marked).sample(0.5, 1).writes(sample);
    return project.tap().produces(sample);
  }

  @Test
  void theSameInputGivesTheSameAvroBytes() throws IOException {
    Pipe<String> out = Pipe.of(String.class).at(project.at("out.avro").toString());
    new Phase().reads(project.text("in")).map(Upper.class).writes(out);
    Tap tap = project.tap().produces(out);
    tap.run();
    byte[] first = Files.readAllBytes(project.at("out.avro"));
    project.delete("out.avro");
    assertThat(tap.run().ran()).hasSize(1);
    assertThat(project.at("out.avro")).hasBinaryContent(first);
  }

  @Test
  void editingTheLastPhaseDoesNotRerunTheFirst() throws IOException {
    project.chain("!").run();
    assertThat(project.chain("?").run().ran()).containsExactly("append");
    assertThat(project.lines("out")).containsExactly("A?", "B?");
  }

  @Test
  void deletingTheWorkFolderRerunsNothingAndKeepsTheCounters() throws IOException {
    project.chain("!").run();
    project.write("in/a.txt", "a\n# the same rows\n");
    assertThat(project.chain("!").run().ran()).containsExactly("upper");
    project.delete(".tap");
    RunReport skipped = project.chain("!").run();
    assertThat(skipped.skipped()).containsExactly("upper", "append");
    assertThat(skipped.counters("upper")).containsExactly(entry("lines", 2L));

    RunReport edited = project.chain("?").run();
    assertThat(edited.ran()).containsExactly("upper", "append");
    assertThat(edited.reason("upper")).startsWith("append needs its intermediate output");
  }

  @Test
  void aRebuiltIntermediateThatComesOutDifferentReachesAllItsReaders() throws IOException {
    String hidden = project.write("hidden.cfg", "1").toString();
    Function<String, Tap> diamond =
        suffix -> {
          Pipe<String> middle = Pipe.of(String.class);
          Pipe<String> left = project.text("left");
          Pipe<String> right = project.text("right");
          new Phase()
              .named("top")
              .version(1)
              .reads(project.text("in/a.txt"))
              .map(
                  (String line, TapContext<String> context) ->
                      context.write(Files.readString(Path.of(hidden))))
              .writes(middle);
          new Phase().named("left").reads(middle).map(new Append("l")).writes(left);
          new Phase().named("right").reads(middle).map(new Append(suffix)).writes(right);
          return project.tap().produces(left, right);
        };
    diamond.apply("r").run();
    project.delete(".tap");
    project.write("hidden.cfg", "2");
    assertThat(diamond.apply("R").run().ran()).containsExactlyInAnyOrder("top", "left", "right");
    assertThat(project.lines("left")).containsExactly("2l");
    assertThat(project.lines("right")).containsExactly("2R");
  }

  @Test
  void intermediatesThatNothingNeedsAreRemoved() throws IOException {
    project.chain("!").run();
    assertThat(project.files(".tap/test/intermediates")).isNotEmpty();
    project.upper("in", "out").run();
    assertThat(project.at(".tap/test/intermediates")).isEmptyDirectory();
  }

  @Test
  void aDeadRunsStagingAndSpillsAreRemoved() throws IOException {
    project.chain("!").run();
    Path staged = project.write(".out.tap/staging-dead/new/part-00000.txt", "half");
    Path spill = project.write(".tap/test/scratch/tap-spills-dead/0/run-1", "half");
    project.write(".tap/test/scratch/tap-spills-dead/lock", "");
    assertThat(project.chain("!").run().ran()).isEmpty();
    assertThat(staged.getParent().getParent()).doesNotExist();
    assertThat(spill.getParent().getParent()).doesNotExist();
  }

  @Test
  void readingBuildsOnlyWhatIsReadAndKeepsTheRest() throws IOException {
    Pipe<String> input = project.text("in");
    Pipe<String> first = Pipe.of(String.class);
    Pipe<String> second = Pipe.of(String.class);
    Pipe<String> out = project.text("out");
    new Phase().named("first").reads(input).map(Upper.class).writes(first);
    new Phase().named("second").reads(first).map(new Append("!")).writes(second);
    new Phase().named("last").reads(second).map(new Append("?")).writes(out);
    Tap tap = project.tap().produces(out);
    assertThat(rows(tap, input)).containsExactly("a", "b");
    assertThat(rows(tap, second)).containsExactly("A!", "B!");
    assertThat(rows(tap, first)).containsExactly("A", "B");
    assertThat(tap.run().ran()).containsExactly("last");
    project.delete(".tap");
    assertThat(rows(tap, second)).containsExactly("A!", "B!");
    assertThat(rows(tap, out)).containsExactly("A!?", "B!?");
    assertThat(tap.run().ran()).isEmpty();
  }

  private static List<String> rows(Tap tap, Pipe<String> pipe) {
    try (Stream<String> rows = tap.read(pipe)) {
      return rows.toList();
    }
  }

  @Test
  void aDryRunSaysWhyAndWritesNothing() throws IOException {
    Object untouched = project.stamps("");
    assertThat(project.chain("!").dryRun(true).run().wouldRun()).containsExactly("upper", "append");
    assertThat(project.stamps("")).isEqualTo(untouched);

    project.chain("!").run();
    project.delete("in/b.txt");
    untouched = project.stamps("");
    RunReport dry = project.chain("!").dryRun(true).run();
    assertThat(project.relative(dry.reason("upper"))).isEqualTo("input in/b.txt was deleted");
    assertThat(dry.reason("append")).isEqualTo("if upper, which is stale, gives different rows");
    assertThat(project.stamps("")).isEqualTo(untouched);
  }

  @Test
  void forceRerunsAllOrTheNamedPhases() {
    project.chain("!").run();
    assertThat(project.chain("!").force().run().ran()).containsExactly("upper", "append");
    assertThat(project.chain("!").force("upper").run().ran()).containsExactly("upper");
    assertThat(project.chain("!").force("append").run().ran()).containsExactly("append");
    assertThatThrownBy(project.chain("!").force("uper")::run)
        .hasMessageContaining("no phase uper")
        .hasMessageContaining("upper, append");
  }
}
