package tap.internal.build;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tap.Phase;
import tap.Pipe;
import tap.Tap;
import tap.TapException;
import tap.internal.build.PhaseResult.Status;
import tap.internal.build.ProjectFolder.Upper;
import tap.internal.storage.ForwardingStorage;
import tap.internal.storage.Storages;
import tap.spi.Storage;

/** Tap never destroys bytes that it did not write, nor a good output for a failed one. */
class OutputSafetyTest {
  private ProjectFolder project;

  @BeforeEach
  void writeInput(@TempDir Path folder) throws IOException {
    project = new ProjectFolder(folder);
    project.write("in/a.txt", "a\n");
  }

  private RunResult run(Tap tap, UnaryOperator<Storage> decorator) {
    Settings settings =
        Settings.builder().storages(Storages.standard().decorated(decorator)).build();
    return Run.execute(Runs.plan(tap), settings, RunListener.SILENT);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"out/thesis.doc", "out/part-00000.txt", "out/_notes", "out/deep/er", "out"})
  void aPathWithForeignFilesIsRefusedAndNothingIsTouched(String foreign) throws IOException {
    project.write(foreign, "mine");
    Object before = project.stamps("");
    assertThatThrownBy(project.chain("!").force()::run)
        .isInstanceOf(TapException.class)
        .hasMessageContaining("Tap did not write")
        .hasMessageContaining(foreign.replace("out/", ""));
    assertThat(project.stamps("")).isEqualTo(before);
  }

  @Test
  void aFileAddedToTapsOwnOutputIsRefusedToo() throws IOException {
    project.upper("in", "out").run();
    project.write("out/notes.txt", "mine");
    project.write("in/a.txt", "b\n");
    Object before = project.stamps("out");
    assertThatThrownBy(project.upper("in", "out")::run).hasMessageContaining("notes.txt");
    assertThat(project.stamps("out")).isEqualTo(before);
  }

  @Test
  void hiddenFilesAreKept() throws IOException {
    project.write("out/.DS_Store", "finder");
    project.upper("in", "out").run();
    project.write("out/.git/config", "git");
    assertThat(project.upper("in", "out").run().ran()).isEmpty();
    project.write("in/a.txt", "b\n");
    project.upper("in", "out").run();
    assertThat(project.lines("out")).containsExactly("B");
    assertThat(project.at("out/.DS_Store")).hasContent("finder");
    assertThat(project.at("out/.git/config")).hasContent("git");
  }

  @ParameterizedTest
  @ValueSource(strings = {"out", "out.txt"})
  void anEditedPartIsMovedAsideAndTheRunSaysWhere(String output) throws IOException {
    Tap tap = project.upper("in", output);
    tap.run();
    Path part = project.at(output.equals("out") ? "out/part-00000.txt" : output);
    FileTime time = Files.getLastModifiedTime(part);
    Files.setLastModifiedTime(Files.writeString(part, "Z\n"), time);
    RunResult result = run(tap, local -> local);
    assertThat(result.phases().get(0).reason().text()).isEqualTo("output " + part + " was edited");
    assertThat(project.lines(output)).containsExactly("A");
    String notice = result.notices().get(0);
    assertThat(Path.of(notice.substring(notice.indexOf("aside to ") + "aside to ".length())))
        .hasContent("Z");
  }

  @ParameterizedTest
  @ValueSource(strings = {"out", "out/part-00000.txt", "out/_SUCCESS"})
  void whatIsDeletedComesBack(String deleted) throws IOException {
    Tap tap = project.upper("in", "out");
    tap.run();
    project.delete(deleted);
    assertThat(project.relative(tap.run().reason("upper")))
        .isEqualTo("output " + deleted + (deleted.equals("out") ? " is missing" : " was deleted"));
    assertThat(project.files("out")).containsExactly("_SUCCESS", "part-00000.txt");
    assertThat(project.files(".out.tap")).containsExactly("manifest.json");
  }

  @ParameterizedTest
  @ValueSource(strings = {"out", "out.txt"})
  void aPrivateOutputStaysPrivate(String output) throws IOException {
    Tap tap = project.upper("in", output);
    tap.run();
    Files.setPosixFilePermissions(project.at(output), PosixFilePermissions.fromString("rwx------"));
    assertThat(tap.run().ran()).isEmpty();
    project.write("in/a.txt", "b\n");
    tap.run();
    assertThat(project.lines(output)).containsExactly("B");
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(project.at(output))))
        .isEqualTo("rwx------");
  }

  @Test
  void linksAreNotFollowedWhenDeleting() throws IOException {
    project.write("precious/file", "mine");
    Tap tap = project.chain("!");
    tap.run();
    project.delete("out/part-00000.txt");
    Files.createSymbolicLink(project.at("out/part-00000.txt"), project.at("precious"));
    Files.createSymbolicLink(
        Files.createDirectory(project.at(".out.tap/staging-dead")).resolve("new"),
        project.at("precious"));
    Files.createSymbolicLink(project.at(".out.tap/staging-link"), project.at("precious"));
    assertThat(tap.run().ran()).containsExactly("append");
    assertThat(project.lines("out")).containsExactly("A!");
    assertThat(project.at("precious/file")).hasContent("mine");
  }

  @Test
  void anOutputPathThatIsALinkIsWrittenWhereItLeads() throws IOException {
    Files.createSymbolicLink(
        project.at("out"), Files.createDirectories(project.at("disk/results")));
    project.upper("in", "out").run();
    project.write("in/a.txt", "b\n");
    project.upper("in", "out").run();
    assertThat(project.at("out")).isSymbolicLink();
    assertThat(project.lines("disk/results")).containsExactly("B");
  }

  @Test
  void aDamagedManifestMeansARebuildWithTheOldOutputAside() throws IOException {
    Tap tap = project.upper("in", "out");
    tap.run();
    project.write(".out.tap/manifest.json", "{\"version\": 1, \"chec");
    project.write("in/a.txt", "b\n");
    assertThat(project.relative(tap.run().reason("upper")))
        .isEqualTo("the manifest of output out is damaged");
    assertThat(project.lines("out")).containsExactly("B");
    assertThat(project.lines(".out.tap/aside")).containsExactly("A");
  }

  @Test
  void aManifestFromANewerTapIsRefused() throws IOException {
    project.upper("in", "out").run();
    project.write(".out.tap/manifest.json", "{\"new\": [1], \"version\": 2}");
    assertThatThrownBy(project.upper("in", "out").force()::run).hasMessageContaining("newer Tap");
    assertThat(project.lines("out")).containsExactly("A");
  }

  @Test
  void aFailedRerunLeavesThePreviousOutput() throws IOException {
    project.upper("in", "out").run();
    project.write("in/a.txt", "b\nboom\n");
    assertThatThrownBy(project.upper("in", "out")::run).isInstanceOf(TapException.class);
    assertThat(project.lines("out")).containsExactly("A");
    assertThat(project.files(".out.tap")).containsExactly("manifest.json");
  }

  @Test
  void phasesThatDoNotDependOnAFailureFinishAndAreKept() throws IOException {
    project.write("bad.txt", "boom\n");
    Pipe<String> middle = Pipe.of(String.class);
    Pipe<String> after = project.text("after");
    Pipe<String> other = project.text("other");
    new Phase().named("bad").reads(project.text("bad.txt")).map(Upper.class).writes(middle);
    new Phase().named("after").reads(middle).map(Upper.class).writes(after);
    new Phase().named("other").reads(project.text("in")).map(Upper.class).writes(other);
    Tap tap = project.tap().produces(after, other).threads(1);
    RunResult result = run(tap, local -> local);
    assertThat(Runs.named(result, Status.FAILED)).containsExactly("bad");
    assertThat(Runs.named(result, Status.NOT_RUN)).containsExactly("after");
    assertThat(project.lines("other")).containsExactly("A");
    project.write("bad.txt", "fine\n");
    assertThat(tap.run().skipped()).containsExactly("other");
  }

  @Test
  void anOutputBelowAFileIsRefusedByName() throws IOException {
    project.write("file", "mine");
    assertThatThrownBy(project.upper("in", "file/out")::run)
        .hasMessageContaining("Cannot write " + project.at("file/out"));
  }

  @Test
  void aStoreWithoutAtomicRenameIsRefused() {
    RunResult result =
        run(
            project.upper("in", "out"),
            local ->
                new ForwardingStorage(local) {
                  @Override
                  public boolean renamesAtomically() {
                    return false;
                  }
                });
    assertThat(result.refusal()).hasMessageContaining("no atomic rename");
    assertThat(project.at("out")).doesNotExist();
  }

  @Test
  void nothingIsPublishedUnderALostLock() throws IOException {
    Tap tap = project.upper("in", "out");
    tap.run();
    project.write("in/a.txt", "b\n");
    RunResult result =
        run(
            tap,
            local ->
                new ForwardingStorage(local) {
                  @Override
                  public OutputStream create(String path) throws IOException {
                    project.delete(".out.tap/lock");
                    return super.create(path);
                  }
                });
    assertThat(Runs.failures(result)).singleElement().asString().contains("lock");
    assertThat(project.lines("out")).containsExactly("A");
  }
}
