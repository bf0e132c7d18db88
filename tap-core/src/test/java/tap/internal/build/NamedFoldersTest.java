package tap.internal.build;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tap.Phase;
import tap.Pipe;
import tap.Tap;

/** Markers and missing inputs, for each folder that a glob or braces name. */
class NamedFoldersTest {
  private ProjectFolder project;

  @BeforeEach
  void writeInput(@TempDir Path folder) throws IOException {
    project = new ProjectFolder(folder);
    project.write("logs/web/day/a.txt", "web\n");
    project.write("logs/app/day/a.txt", "app\n");
  }

  private Tap copy(Pipe<String> in) {
    Pipe<String> out = project.text("out");
    new Phase().reads(in).writes(out);
    return project.tap().produces(out);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "logs/{web,app}/day",
        "logs/*/day",
        "logs/{web,app}/day/*.txt",
        "logs/*/day/a.txt"
      })
  void eachFolderNeedsItsOwnMarker(String path) throws IOException {
    project.write("logs/_DONE", "");
    project.write("logs/web/day/_DONE", "");
    assertThatThrownBy(copy(project.text(path).waitFor("_DONE"))::run)
        .hasMessageContaining("logs/app/day is not complete");
    project.write("logs/app/day/_DONE", "");
    project.delete("logs/_DONE");
    copy(project.text(path).waitFor("_DONE")).run();
    assertThat(project.lines("out")).containsExactly("app", "web");
  }

  @Test
  void aMarkerAboveTheWildcardsStandsForAllBelow() throws IOException {
    project.write("logs/_DONE", "");
    copy(project.text("logs/*/*/*.txt").waitFor("_DONE")).run();
    assertThat(project.lines("out")).containsExactly("app", "web");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "logs/{web,api}/day/a.txt",
        "logs/{web,{api,app}}/*/*.txt",
        "logs/web/day/{a,api}.txt"
      })
  void eachPathThatBracesSpellOutMustBeThere(String path) throws IOException {
    assertThatThrownBy(copy(project.text(path))::run)
        .hasMessageMatching("(?s).*has no files at \\S*api.*allowEmpty.*");
    copy(project.text(path).allowEmpty()).run();
    assertThat(project.lines("out")).contains("web");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "logs/web/day/*.{txt,log}",
        "logs/web/day/a.{txt,log}",
        "logs/web/day/a.txt{,.gz}"
      })
  void bracesInAnExtensionAreAChoice(String path) throws IOException {
    copy(project.text(path)).run();
    assertThat(project.lines("out")).containsExactly("web");
  }
}
