package tap.internal.build;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import tap.Phase;
import tap.Pipe;
import tap.Tap;
import tap.TapContext;
import tap.TapException;
import tap.internal.build.ProjectFolder.Append;
import tap.internal.build.ProjectFolder.Upper;
import tap.internal.plan.Plan;
import tap.internal.storage.ForwardingStorage;
import tap.internal.storage.Storages;
import tap.spi.Storage;

/** What happens to input files, and what a phase then says. */
class InputChangeTest {
  private interface Edit {
    void apply(ProjectFolder project) throws IOException;
  }

  private ProjectFolder project;

  @BeforeEach
  void writeInput(@TempDir Path folder) throws IOException {
    project = new ProjectFolder(folder.resolve("project"));
    project.write("in/a.txt", "a\n");
    project.write("in/b.txt", "b\n");
  }

  static Stream<Arguments> edits() {
    FileTime lastYear = FileTime.from(Instant.now().minus(Duration.ofDays(365)));
    FileTime later = FileTime.from(Instant.now().plus(Duration.ofDays(1)));
    return Stream.of(
        edit("in/c.txt was added", "A B C", p -> p.write("in/c.txt", "c\n")),
        edit("in/b.txt was deleted", "A", p -> p.delete("in/b.txt")),
        edit(
            "in/a.txt was renamed to in/z.txt",
            "B A",
            p -> Files.move(p.at("in/a.txt"), p.at("in/z.txt"))),
        edit("in/a.txt was modified", "AA B", p -> p.write("in/a.txt", "aa\n")),
        edit(
            "in/a.txt was touched", "A B", p -> Files.setLastModifiedTime(p.at("in/a.txt"), later)),
        edit(
            "in/a.txt was replaced by an older file",
            "X B",
            p -> Files.setLastModifiedTime(p.write("in/a.txt", "x\n"), lastYear)),
        edit(
            "in/a.txt has new content under the same size and time",
            "X B",
            p -> rewriteKeepingTime(p, "x\n")),
        edit(
            "in/b.txt was modified, and 1 more file changed",
            "BB",
            p -> {
              p.delete("in/a.txt");
              p.write("in/b.txt", "bb\n");
            }));
  }

  private static Arguments edit(String reason, String rows, Edit edit) {
    return Arguments.of(reason, rows, edit);
  }

  private static void rewriteKeepingTime(ProjectFolder project, String text) throws IOException {
    FileTime time = Files.getLastModifiedTime(project.at("in/a.txt"));
    Files.setLastModifiedTime(project.write("in/a.txt", text), time);
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("edits")
  void aChangeRerunsAndIsNamed(String reason, String rows, Edit edit) throws IOException {
    Tap tap = project.upper("in", "out");
    tap.run();
    edit.apply(project);
    assertThat(project.relative(tap.run().reason("upper"))).isEqualTo("input " + reason);
    assertThat(project.lines("out")).containsExactly(rows.split(" "));
    assertThat(tap.run().skipped()).containsExactly("upper");
  }

  @Test
  void theSameBytesUnderTheSameTimeRerunNothing() throws IOException {
    Tap tap = project.upper("in", "out");
    tap.run();
    rewriteKeepingTime(project, "a\n");
    assertThat(tap.run().ran()).isEmpty();
  }

  @Test
  void aDigestTakenAcrossSplitsSeesOneChangedByte() throws IOException {
    String text = "some line\n".repeat(70_000);
    project.write("in/a.txt", text);
    Tap tap = project.upper("in", "out").splitSize(300_000);
    tap.run();
    rewriteKeepingTime(project, text);
    assertThat(tap.run().ran()).isEmpty();
    rewriteKeepingTime(project, text.substring(0, 350_000) + "S" + text.substring(350_001));
    assertThat(tap.run().reason("upper")).endsWith("new content under the same size and time");
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void anInputRewrittenWhileItIsReadIsReadAgainByTheNextRun(boolean byRename) throws IOException {
    Pipe<String> out = project.text("out");
    new Phase()
        .named("copy")
        .version(1)
        .reads(project.text("in/a.txt"))
        .map(
            (String line, TapContext<String> context) -> {
              Path input = Path.of(context.inputPath());
              if (line.equals("a")) {
                Path written =
                    Files.writeString(byRename ? input.resolveSibling(".new") : input, "b\n");
                Files.move(written, input, StandardCopyOption.ATOMIC_MOVE);
              }
              context.write(line);
            })
        .writes(out);
    Tap tap = project.tap().produces(out);
    tap.run();
    assertThat(project.relative(tap.run().reason("copy")))
        .isEqualTo("input in/a.txt changed while the last run was reading it");
    assertThat(project.lines("out")).containsExactly("b");
    assertThat(tap.run().ran()).isEmpty();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "mv project elsewhere/deeper",
        "cp -a project elsewhere/deeper",
        "mkdir elsewhere/deeper; tar -C project -cf - . | tar -C elsewhere/deeper -xf -"
      })
  void aMovedOrCopiedProjectStaysUpToDate(String command) throws Exception {
    project.chain("!").run();
    Path top = project.root().getParent();
    Files.createDirectory(top.resolve("elsewhere"));
    assertThat(new ProcessBuilder("sh", "-c", command).directory(top.toFile()).start().waitFor())
        .isZero();
    ProjectFolder moved = new ProjectFolder(top.resolve("elsewhere/deeper"));
    assertThat(moved.chain("!").run().ran()).isEmpty();
    assertThat(moved.chain("?").run().ran()).containsExactly("append");
    assertThat(moved.lines("out")).containsExactly("A?", "B?");
  }

  @Test
  void aCopyIsDigestedOnlyOnce() throws IOException {
    Plan plan = Runs.plan(project.upper("in", "out.txt"));
    List<String> digested = new CopyOnWriteArrayList<>();
    UnaryOperator<Storage> counting =
        local ->
            new ForwardingStorage(local) {
              @Override
              public Optional<String> checksum(String path) throws IOException {
                digested.add(project.relative(path));
                return super.checksum(path);
              }
            };
    Settings settings =
        Settings.builder().storages(Storages.standard().decorated(counting)).build();
    Run.execute(plan, settings, RunListener.SILENT);
    assertThat(digested).noneMatch(path -> path.startsWith("in/"));
    digested.clear();
    rewriteKeepingTime(project, "a\n");
    Run.execute(plan, settings, RunListener.SILENT);
    Run.execute(plan, settings, RunListener.SILENT);
    assertThat(digested).containsExactly("in/a.txt");
  }

  @Test
  void onePipelinesOutputIsAnothersInput() throws IOException {
    Tap first = project.upper("in", "shared");
    Tap second = project.upper("shared", "out").named("second");
    first.run();
    second.run();
    project.write("in/a.txt", "a\n# only a comment\n");
    assertThat(first.run().ran()).containsExactly("upper");
    assertThat(second.run().ran()).isEmpty();
    project.write("in/a.txt", "c\n");
    first.run();
    assertThat(second.run().ran()).containsExactly("upper");
    assertThat(project.lines("out")).containsExactly("C", "B");
  }

  @Test
  void aChainOfPathsFollowsANewInputWhenItsFirstOutputIsDeleted() throws IOException {
    Pipe<String> a = project.text("a");
    Pipe<String> b = project.text("b");
    Pipe<String> c = project.text("c");
    new Phase().named("A").reads(project.text("in/a.txt")).map(new Append("1")).writes(a);
    new Phase().named("B").reads(a).map(new Append("2")).writes(b);
    new Phase().named("C").reads(b).map(new Append("3")).writes(c);
    Tap tap = project.tap().produces(c);
    tap.run();
    project.delete("a");
    project.write("in/a.txt", "x\n");
    assertThat(tap.run().ran()).containsExactly("A", "B", "C");
    assertThat(project.lines("c")).containsExactly("x123");
  }

  @Test
  void aNameThatIsNotValidTextIsExplained() throws Exception {
    ProcessBuilder latin1 = new ProcessBuilder("sh", "-c", "echo x > \"$(printf 'caf\\351.txt')\"");
    assumeTrue(latin1.directory(project.at("in").toFile()).start().waitFor() == 0);
    assertThatThrownBy(project.upper("in", "out")::run).hasMessageContaining("rename the file");
  }

  @Test
  void aMissingInputFailsItsPhaseAndLeavesNoTrace() {
    assertThatThrownBy(project.upper("nowhere", "reports/out")::run)
        .isInstanceOf(TapException.class)
        .hasMessageContaining("nowhere does not exist");
    assertThat(project.at("reports")).doesNotExist();
  }

  @Test
  void aDeclaredFileThatAnotherPhaseWritesIsLookedAtAfterThatPhase() throws IOException {
    Pipe<String> table = project.text("table.txt");
    Pipe<String> out = project.text("out");
    String path = project.at("table.txt").toString();
    new Phase().named("table").reads(project.text("in/b.txt")).map(Upper.class).writes(table);
    new Phase()
        .named("apply")
        .dependsOn(path)
        .reads(project.text("in/a.txt"))
        .map(
            (String line, TapContext<String> context) ->
                context.write(line + Files.readString(Path.of(path)).strip()))
        .writes(out);
    Tap tap = project.tap().produces(out, table);
    tap.run();
    assertThat(tap.run().ran()).isEmpty();
    project.write("in/b.txt", "c\n");
    assertThat(tap.run().ran()).containsExactly("table", "apply");
    assertThat(project.lines("out")).containsExactly("aC");
    assertThat(tap.run().ran()).isEmpty();
  }

  @Test
  void aDeclaredFileCountsWhetherItChangesOrGoes() throws IOException {
    String rules = project.write("rules.cfg", "1").toString();
    Pipe<String> out = project.text("out");
    new Phase()
        .named("apply")
        .dependsOn(rules)
        .reads(project.text("in/a.txt"))
        .map(
            (String line, TapContext<String> context) ->
                context.write(
                    line + (Files.exists(Path.of(rules)) ? Files.readString(Path.of(rules)) : "")))
        .writes(out);
    Tap tap = project.tap().produces(out);
    tap.run();
    assertThat(tap.run().ran()).isEmpty();
    project.write("rules.cfg", "22");
    assertThat(project.relative(tap.run().reason("apply")))
        .isEqualTo("input rules.cfg was modified");
    assertThat(project.lines("out")).containsExactly("a22");
    project.delete("rules.cfg");
    assertThat(project.relative(tap.run().reason("apply")))
        .isEqualTo("input rules.cfg was deleted");
    assertThat(project.lines("out")).containsExactly("a");
  }
}
