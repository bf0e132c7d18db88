package tap.internal.build;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tap.Phase;
import tap.Pipe;
import tap.Tap;
import tap.TapContext;
import tap.internal.storage.ForwardingStorage;
import tap.internal.storage.Storages;
import tap.spi.Lock;

/** Where a project lies, and what else is in its folders. */
class SurroundingsTest {
  private ProjectFolder project;

  @BeforeEach
  void writeInput(@TempDir Path folder) throws IOException {
    project = new ProjectFolder(folder.resolve("project"));
    project.write("in/a.txt", "a\n");
  }

  private Tap paths() {
    Pipe<String> out = project.text("out.txt");
    new Phase()
        .named("paths")
        .reads(project.text("in"))
        .map((String line, TapContext<String> context) -> context.write(context.inputPath()))
        .writes(out);
    return project.tap().produces(out);
  }

  @Test
  void aMoveRerunsOnlyAPhaseThatUsesItsInputsPath() throws IOException {
    paths().run();
    project.upper("in", "upper").run();
    assertThat(paths().run().ran()).isEmpty();
    project = new ProjectFolder(Files.move(project.root(), project.root().resolveSibling("moved")));

    assertThat(paths().run().reason("paths")).contains("inputPath()");
    assertThat(project.lines("out.txt")).containsExactly(project.at("in/a.txt").toString());
    assertThat(project.upper("in", "upper").run().ran()).isEmpty();
  }

  @Test
  void everyFileOfADeclaredFolderCountsButForLitter() throws IOException {
    Pipe<String> out = project.text("out");
    new Phase()
        .named("p")
        .reads(project.text("in"))
        .dependsOn(project.at("conf").toString())
        .writes(out);
    Tap tap = project.tap().produces(out);
    project.write("conf/plain", "1");
    tap.run();
    for (String name : List.of("_defaults", ".env", "_index/a")) {
      project.write("conf/" + name, "1");
      assertThat(project.relative(tap.run().reason("p")))
          .isEqualTo("input conf/" + name + " was added");
    }
    for (String name : List.of(".DS_Store", ".plain.swp", ".git/HEAD", ".x.tap/lock", "_SUCCESS")) {
      project.write("conf/" + name, "1");
    }
    assertThat(tap.run().ran()).isEmpty();
  }

  @Test
  void aWorkFolderInsideAnInputOrOutputIsRefused() throws IOException {
    assertThatThrownBy(project.upper("in", "out").workDir(project.at("in/work").toString())::run)
        .hasMessageContaining("is inside the input");
    assertThatThrownBy(project.upper("in", "out").workDir(project.at("out/.work").toString())::run)
        .hasMessageContaining("is inside the output");
    assertThat(project.files("")).containsExactly("in/a.txt");
    assertThat(project.upper("in", "out").workDir(project.at("in/.work").toString()).run().ran())
        .hasSize(1);
  }

  @Test
  void outputsThatAreUpToDateNeedNoPermissionToWrite() throws IOException {
    Storages readOnly =
        Storages.standard()
            .decorated(
                storage ->
                    new ForwardingStorage(storage) {
                      @Override
                      public Optional<Lock> tryLock(String path, String holder) throws IOException {
                        throw new AccessDeniedException(path);
                      }
                    });
    project.chain("!").run();
    assertThat(Runs.named(run(project.chain("!"), readOnly), PhaseResult.Status.SKIPPED))
        .containsExactly("append", "upper");
    assertThat(run(project.chain("?"), readOnly).refusal())
        .hasMessageContaining("permission denied");
  }

  @Test
  void aReusedPartIsDigestedOnce() throws IOException {
    AtomicInteger digests = new AtomicInteger();
    Storages counting =
        Storages.standard()
            .decorated(
                storage ->
                    new ForwardingStorage(storage) {
                      @Override
                      public Optional<String> checksum(String path) throws IOException {
                        digests.addAndGet(path.endsWith("part-00000.txt") ? 1 : 0);
                        return super.checksum(path);
                      }
                    });
    project.upper("in", "out").run();
    project.write("in/b.txt", "b\n");
    assertThat(Runs.ran(run(project.upper("in", "out"), counting))).containsExactly("upper");
    assertThat(digests).hasValue(1);
  }

  @Test
  void anOutputThatWasMovedAwaySharesNoFileWithTheNext() throws IOException {
    project.upper("in", "out").run();
    Files.move(project.at("out"), project.at("backup"));
    project.upper("in", "out").run();
    project.write("out/part-00000.txt", "edited in place\n");
    assertThat(project.lines("backup")).containsExactly("A");

    project.upper("in", "out").run();
    project.delete("out");
    assertThat(project.upper("in", "out").run().filesReused("upper")).isEqualTo(1);
  }

  private static RunResult run(Tap tap, Storages storages) {
    return Run.execute(
        Runs.plan(tap), Settings.builder().storages(storages).build(), RunListener.SILENT);
  }
}
