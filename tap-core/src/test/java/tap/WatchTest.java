package tap;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.APPEND;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine.Parameters;

/** Runs {@code --watch} in real processes. */
@Timeout(120)
class WatchTest {
  /** Adds up one number a line. */
  public static final class Sum extends TapApp {
    @Parameters(index = "0")
    String dir;

    @Override
    protected void define(Tap tap) {
      Pipe<Long> sum = Pipe.of(Long.class);
      Pipe<String> text = Pipe.of(String.class).at(dir + "/sum.txt");
      MapFunction<String, Long> parse = (line, context) -> context.write(Long.valueOf(line));
      ReduceFunction<Long, Long> add =
          (numbers, context) -> {
            long total = 0;
            for (long number : numbers) {
              total += number;
            }
            context.write(total);
          };
      MapFunction<Long, String> show = (total, context) -> context.write(total.toString());
      new Phase()
          .named("add")
          .reads(Pipe.of(String.class).at(dir + "/in"), parse)
          .groupAll()
          .combine(add)
          .writes(sum);
      new Phase().named("show").reads(sum, show).writes(text);
      tap.produces(text);
    }

    public static void main(String[] args) {
      new Sum().runAndExit(args);
    }
  }

  private final List<Process> processes = new ArrayList<>();

  @TempDir Path dir;

  @AfterEach
  void stopAll() throws InterruptedException {
    for (Process process : processes) {
      process.destroyForcibly().waitFor();
    }
  }

  private Process start(String... options) throws IOException {
    List<String> command =
        new ArrayList<>(
            List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-Dorg.slf4j.simpleLogger.log.tap=info",
                "-cp",
                System.getProperty("java.class.path"),
                Sum.class.getName(),
                dir.toString()));
    command.addAll(List.of(options));
    processes.add(
        new ProcessBuilder(command)
            .redirectErrorStream(true)
            .redirectOutput(ProcessBuilder.Redirect.appendTo(dir.resolve("log").toFile()))
            .start());
    return processes.get(processes.size() - 1);
  }

  /** Writes a file in one step, so that a watcher never finds it half written. */
  private void write(String name, String text) throws IOException {
    Path draft = Files.writeString(dir.resolve("draft"), text);
    Files.move(draft, Files.createDirectories(dir.resolve("in")).resolve(name), ATOMIC_MOVE);
  }

  private String text(String name) throws IOException {
    try {
      return Files.readString(dir.resolve(name));
    } catch (NoSuchFileException e) {
      return "";
    }
  }

  private void await(Callable<Boolean> condition) throws Exception {
    for (int tries = 0; !condition.call(); tries++) {
      assertThat(tries).as("sum %s after:\n%s", text("sum.txt"), text("log")).isLessThan(3000);
      Thread.sleep(10);
    }
  }

  private void awaitSum(long sum) throws Exception {
    await(() -> text("sum.txt").equals(sum + "\n"));
  }

  @Test
  void followsItsInputOutlastsABadFileAndHoldsNoLockMeanwhile() throws Exception {
    Process watcher = start("--watch", "--force", "--report", dir + "/run.json");
    await(() -> text("log").contains("does not exist"));
    write("a.txt", "1\n");
    awaitSum(1);

    Files.writeString(dir.resolve("in/a.txt"), "20\n", APPEND);
    awaitSum(21);

    write("b.txt", "300\noops\n");
    await(() -> text("log").contains("b.txt, line 2") && text("run.json").contains("oops"));
    assertThat(text("sum.txt")).isEqualTo("21\n");

    write("b.txt", "300");
    awaitSum(321);
    await(() -> text("run.json").contains("\"done\""));
    assertThat(start().waitFor()).isZero();
    assertThat(text("log"))
        .contains("Recovered", "all is up to date")
        .doesNotContain("Waiting for", "forced");

    Files.delete(dir.resolve("in/a.txt"));
    awaitSum(300);
    watcher.destroy();
    assertThat(watcher.waitFor()).isNotZero();
  }

  @Test
  void withoutWatchTheStatusTellsTheOutcomeAndSlf4jHearsOfIt() throws Exception {
    assertThat(start("--wach").waitFor()).isEqualTo(2);
    write("a.txt", "oops\n");
    assertThat(start("--quiet").waitFor()).isEqualTo(1);

    assertThat(text("log"))
        .contains("Did you mean --watch", "INFO tap - phase add started", "Phase add failed at")
        .doesNotContain("at tap.internal");
  }

  @Test
  void eachRecordCountsOnceAcrossKills() throws Exception {
    Random random = new Random(9);
    long sum = 0;
    for (int life = 0; life < 3; life++) {
      write(life + "a.txt", "1000\n");
      sum += 1000;
      Process watcher = start("--watch");
      awaitSum(sum);
      await(() -> text("log").contains("Watching"));
      Files.writeString(dir.resolve("log"), "");
      write(life + "b.txt", "1\n".repeat(50_000));
      sum += 50_000;
      await(() -> text("log").contains("Running add"));
      Thread.sleep(random.nextInt(60));
      watcher.destroyForcibly().waitFor();
      assertThat(text("sum.txt")).isIn("", sum + "\n", sum - 50_000 + "\n");
    }
    start("--watch");
    awaitSum(sum);
  }
}
