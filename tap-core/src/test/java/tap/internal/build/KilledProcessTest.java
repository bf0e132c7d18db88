package tap.internal.build;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import tap.Phase;
import tap.Pipe;
import tap.Tap;
import tap.TapApp;
import tap.TapContext;
import tap.format.text.TextFormat;
import tap.internal.build.ProjectFolder.Upper;

/** Real processes, stopped by signals. {@code -Dtap.kills=100} makes the long version. */
@Timeout(value = 30, unit = TimeUnit.MINUTES)
class KilledProcessTest {
  private static final int KILLS = Integer.getInteger("tap.kills", 5);
  private static final int FILES = 3;

  /** Two phases; the second has a folder and a file as outputs. A line {@code hang} never ends. */
  public static final class Program extends TapApp {
    @Override
    protected void define(Tap tap) {
      Pipe<String> first = Pipe.of(String.class).at("first").format(new TextFormat());
      Pipe<String> folder = Pipe.of(String.class).at("folder").format(new TextFormat());
      Pipe<String> file = Pipe.of(String.class).at("file.txt");
      new Phase()
          .named("first")
          .reads(Pipe.of(String.class).at("in"))
          .map(Upper.class)
          .writes(first);
      new Phase()
          .named("second")
          .reads(first)
          .map(
              (String line, TapContext<String> context) -> {
                while (line.equals("HANG")) {
                  Thread.onSpinWait();
                }
                context.write(line);
                context.write(file, line);
              })
          .writes(folder, file);
      tap.produces(folder, file);
    }

    public static void main(String[] args) {
      new Program().runAndExit(args);
    }
  }

  private ProjectFolder project;

  @BeforeEach
  void makeProject(@TempDir Path folder) {
    project = new ProjectFolder(folder);
  }

  private Process start(String log) throws IOException {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    return new ProcessBuilder(
            java,
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            "-XX:-UsePerfData",
            "-cp",
            System.getProperty("java.class.path"),
            Program.class.getName())
        .directory(project.root().toFile())
        .redirectErrorStream(true)
        .redirectOutput(project.at(log).toFile())
        .start();
  }

  private void runToTheEnd() throws IOException, InterruptedException {
    int exit = start("log").waitFor();
    assertThat(exit).as(Files.readString(project.at("log"))).isZero();
  }

  private void writeInput(int version) throws IOException {
    // The last file stays as it is, so that its kept work is used.
    for (int i = 0; i < (version == 0 ? FILES : FILES - 1); i++) {
      project.write("in/" + i + ".txt", "v" + version + "-" + i + "\n");
    }
  }

  private static List<String> rows(int version) {
    return IntStream.range(0, FILES)
        .mapToObj(i -> "V" + (i < FILES - 1 ? version : 0) + "-" + i)
        .toList();
  }

  /** Waits until an output is being staged, and returns the time. */
  private long awaitStaging(Process process, String output) throws InterruptedException {
    while (process.isAlive()) {
      String[] names = project.at("." + output + ".tap").toFile().list();
      if (names != null && Stream.of(names).anyMatch(name -> name.startsWith("staging-"))) {
        break;
      }
      Thread.sleep(1);
    }
    return System.nanoTime();
  }

  @Test
  void aKillAtAnyMomentLeavesTheOldOutputOrTheNew() throws Exception {
    writeInput(0);
    Process first = start("log");
    long began = awaitStaging(first, "first");
    assertThat(first.waitFor()).isZero();
    // Most of a process's life is the JVM's start, where a kill proves nothing.
    long working = System.nanoTime() - began;
    Random random = new Random(Long.getLong("tap.kills.seed", 3));
    for (int version = 1, kills = 0; kills < KILLS; version++) {
      writeInput(version);
      Process process = start("log");
      awaitStaging(process, "first");
      boolean ended = process.waitFor(random.nextLong(working), TimeUnit.NANOSECONDS);
      process.destroyForcibly().waitFor();
      kills += ended ? 0 : 1;
      for (String output : List.of("first", "folder", "file.txt")) {
        if (Files.exists(project.at(output))
            || !Files.exists(project.at("." + output + ".tap/journal.json"))) {
          assertThat(project.lines(output)).isIn(rows(version - 1), rows(version));
        }
      }
      runToTheEnd();
      for (String output : List.of("first", "folder", "file.txt")) {
        assertThat(project.lines(output)).isEqualTo(rows(version));
        assertThat(project.files("." + output + ".tap")).containsExactly("manifest.json");
      }
      assertThat(project.at(".tap/Program/scratch")).doesNotExist();
    }
  }

  @Test
  void aSecondProcessWaitsAndASignalStopsTheFirstCleanly() throws Exception {
    project.write("in/0.txt", "hang\n");
    Process first = start("first.log");
    Process second = null;
    try {
      awaitStaging(first, "folder");
      project.write("in/0.txt", "done\n");
      second = start("second.log");
      while (second.isAlive()
          && !Files.readString(project.at("second.log")).contains("process " + first.pid())) {
        Thread.sleep(10);
      }
      assertThat(project.at("second.log")).content().contains("process " + first.pid());
      second.destroy();
      second.waitFor();
      // SIGTERM runs the same hook as Ctrl-C, whose signal a background process inherits ignored.
      first.destroy();
      first.waitFor();
    } finally {
      first.destroyForcibly();
      if (second != null) {
        second.destroyForcibly();
      }
    }
    assertThat(project.at("first.log")).content().contains("Interrupted");
    assertThat(project.lines("first")).containsExactly("HANG");
    assertThat(project.files("")).noneMatch(file -> file.matches(".*(staging|scratch|lock).*"));
  }
}
