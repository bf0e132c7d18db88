package tap;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import picocli.CommandLine.Parameters;

/**
 * Backfills and watches in real processes, whose static fields do not stay as a new process has
 * them.
 */
@Timeout(120)
class HandoverTest extends DatedFixture {
  /** Numbers each day's lines from a static counter. */
  public static final class Numbered extends TapApp {
    private static final AtomicInteger NEXT = new AtomicInteger();

    @Parameters(index = "0")
    String dir;

    @Override
    protected void define(Tap tap) {
      Pipe<String> out = Pipe.of(String.class).at(dir + "/out/{yyyy-MM-dd}.txt");
      MapFunction<String, String> number =
          (line, context) -> context.write(NEXT.incrementAndGet() + ":" + Integer.parseInt(line));
      new Phase()
          .named("number")
          .reads(Pipe.of(String.class).at(dir + "/in/{yyyy-MM-dd}.txt"), number)
          .writes(out);
      tap.produces(out);
    }

    public static void main(String[] args) {
      new Numbered().runAndExit(args);
    }
  }

  /** Multiplies by a rate that {@code main} loads. */
  public static final class Rated extends TapApp {
    private static int rate;

    @Parameters(index = "0")
    String dir;

    @Override
    protected void define(Tap tap) {
      Pipe<String> out = Pipe.of(String.class).at(dir + "/out.txt");
      MapFunction<String, String> multiply =
          (line, context) -> context.write("" + rate * Integer.parseInt(line));
      new Phase()
          .reads(Pipe.of(String.class).at(dir + "/in"), multiply)
          .dependsOn(dir + "/rate.txt")
          .writes(out);
      tap.produces(out);
    }

    public static void main(String[] args) throws IOException {
      rate = Integer.parseInt(Files.readString(Path.of(args[0], "rate.txt")));
      new Rated().run(args);
    }
  }

  private Process start(Class<?> main, String... options) throws IOException {
    List<String> command = ChildJvm.command("128m", main, dir.toString());
    command.add(1, "-XX:TieredStopAtLevel=1");
    command.addAll(List.of(options));
    return new ProcessBuilder(command)
        .redirectErrorStream(true)
        .redirectOutput(dir.resolve("log").toFile())
        .start();
  }

  @Test
  void eachPeriodOfABackfillGetsTheRowsOfANewProcess() throws Exception {
    days("7\n8", "bad", "9");

    int status =
        start(
                Numbered.class,
                "--from=2026-12-01",
                "--to=2026-12-03",
                "--report=" + dir + "/run.html")
            .waitFor();

    assertThat(dir.resolve("log"))
        .content()
        .containsOnlyOnce("Period ")
        .contains(
            "2 periods ran, 0 up to date, 1 failed (2026-12-02)",
            "2026-12-02: Phase number failed at ",
            "HandoverTest.java:");
    assertThat(status).isEqualTo(1);
    assertThat(rows("out")).containsExactly("1:7", "2:8", "1:9");
    assertThat(dir.resolve("run.html")).content().contains("2026-12-01", "2026-12-03");
  }

  @Test
  void aWatchGoesOnWithTheNewValueOfAFileThatMainLoads() throws Exception {
    days("7");
    write("rate.txt", "2");
    Process watch = start(Rated.class, "--watch");
    try {
      await("14", watch);
      write("rate.txt", "3");
      await("21", watch);
      List<ProcessHandle> fresh = watch.children().toList();
      watch.destroy();
      watch.waitFor();
      assertThat(fresh).hasSize(1).noneMatch(ProcessHandle::isAlive);
    } finally {
      watch.descendants().forEach(ProcessHandle::destroyForcibly);
      watch.destroyForcibly();
    }
  }

  private void await(String row, Process watch) throws IOException, InterruptedException {
    Path out = dir.resolve("out.txt");
    while (!Files.exists(out) || !Files.readString(out).strip().equals(row)) {
      assertThat(watch.isAlive()).as(Files.readString(dir.resolve("log"))).isTrue();
      Thread.sleep(20);
    }
  }
}
