package tap.examples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** The examples as processes in a shell, in the C locale. */
@EnabledOnOs(OS.LINUX)
class ShellTest {
  /** Defines a function that runs an example, and a name outside ASCII. */
  private static final String PRELUDE =
      """
      example() { "$JAVA" -XX:TieredStopAtLevel=1 tap.examples.Main "$@"; echo "exit $?" >&2; }
      name=$(printf 'caf\\303\\251')
      """;

  @TempDir Path folder;

  @Test
  void aFolderThatJavaCannotSpellIsRefusedAndNothingIsWrittenElsewhere() throws IOException {
    String printed =
        shell(
            """
            echo a > a.txt; mkdir "$name"
            (cd "$name"; example wordcount ../a.txt out; example wordcount ../a.txt out --report r)
            find . -mindepth 1 | wc -l; rm -r "$name"
            """);
    assertThat(printed).contains("LC_ALL=C.UTF-8").contains("exit 1\n").endsWith("exit 2\n2\n");
  }

  @Test
  void anArgumentThatJavaCannotSpellIsExplained() throws IOException {
    assertThat(shell("echo a > a.txt; example wordcount a.txt $name"))
        .contains("LC_ALL=C.UTF-8")
        .endsWith("exit 1\n");
  }

  @Test
  void catStopsQuietlyWhenItsReaderHasHadEnough() throws IOException {
    Files.writeString(folder.resolve("a.txt"), "line\n".repeat(200_000));
    assertThat(shell("first=$(example cat a.txt | head -n 1); echo $first"))
        .isEqualTo("exit 0\n\"line\"\n");
  }

  @Test
  void anInputOfTheWrongKindIsRefusedInPlainWords() throws IOException {
    assertThat(shell("mkdir in; echo a > in/a.txt; example sessions in out"))
        .startsWith("in/a.txt: a text file holds one String a line");
  }

  private String shell(String script) throws IOException {
    ProcessBuilder shell =
        new ProcessBuilder("sh", "-c", PRELUDE + script)
            .directory(folder.toFile())
            .redirectErrorStream(true);
    shell.environment().keySet().removeIf(name -> name.endsWith("_OPTIONS"));
    shell.environment().put("LC_ALL", "C");
    shell.environment().put("JAVA", System.getProperty("java.home") + "/bin/java");
    shell.environment().put("CLASSPATH", System.getProperty("java.class.path"));
    return new String(shell.start().getInputStream().readAllBytes(), UTF_8);
  }
}
