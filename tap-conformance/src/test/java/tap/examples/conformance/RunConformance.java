package tap.examples.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import tap.MapFunction;
import tap.Phase;
import tap.Pipe;
import tap.RunReport;
import tap.Tap;
import tap.TapContext;
import tap.formats.TsvFormat;
import tap.relational.Relation;
import tap.servers.SeaweedFs;
import tap.type.Key;

/** What a run promises on every engine: its storages, its periods, its checks and its end. */
abstract class RunConformance extends Conformance {
  public record Sale(String day, int cents) {}

  private static Pipe<String> sorted(String from, String to) {
    Pipe<String> sorted = Pipe.of(String.class).at(to);
    new Phase()
        .named("sort")
        .reads(Pipe.of(String.class).at(from))
        .groupBy(Key.whole())
        .writes(sorted);
    return sorted;
  }

  @Test
  void anOutputIsUpToDateForTheEmbeddedEngineAndTheOtherWayRound() {
    Pipe<String> sorted = sorted(file("in.txt", "b\na\n"), path("out.txt"));

    assertThat(tap().produces(sorted).run().ran()).containsExactly("sort");
    assertThat(tap().engine("local").produces(sorted).run().ran()).isEmpty();
    file("in.txt", "c\nb\na\n");
    assertThat(tap().engine("local").produces(sorted).run().ran()).containsExactly("sort");
    assertThat(tap().produces(sorted).run().ran()).isEmpty();
    assertThat(dir.resolve("out.txt")).hasContent("a\nb\nc\n");
  }

  @Test
  @ExtendWith(SeaweedFs.Installed.class)
  void tasksReadAndWriteS3BesideALocalOutput() {
    SeaweedFs s3 = SeaweedFs.get();
    String folder = s3.newFolder();
    s3.put(folder + "/in/a.txt", "1\n2\n");
    s3.put(folder + "/in/b.txt", "3\n");
    s3.put(folder + "/day.txt", "mon\n");
    Pipe<String> day = Pipe.of(String.class).at(folder + "/day.txt");
    Pipe<Sale> sales =
        Pipe.of(Sale.class).at(folder + "/out/sales").format(new TsvFormat()).partitionBy("day");
    Pipe<String> seen = Pipe.of(String.class).at(path("seen.txt"));
    new Phase()
        .reads(Pipe.of(String.class).at(folder + "/in"))
        .dependsOn(day)
        .map(
            (String cents, TapContext<Sale> out) -> {
              out.write(new Sale(out.read(day).iterator().next(), Integer.parseInt(cents)));
              out.write(seen, cents);
            })
        .writes(sales, seen);

    scattered(2).produces(sales, seen).run();

    assertThat(s3.names(folder + "/out/sales"))
        .containsExactly(
            "_SUCCESS",
            "day=mon/part-00000.tsv",
            "day=mon/part-00001.tsv",
            "day=mon/part-00002.tsv");
    assertThat(rows(scattered(2), sales))
        .containsExactly(new Sale("mon", 1), new Sale("mon", 2), new Sale("mon", 3));
    assertThat(dir.resolve("seen.txt")).hasContent("1\n2\n3\n");
    assertThat(s3.names(folder)).noneMatch(name -> name.contains("job-"));
  }

  @Test
  void aCheckReadsAnOutputThatIsStillStaged() {
    Pipe<Sale> sales = Pipe.of(Sale.class).at(path("sales.jsonl"));
    new Phase().reads(Pipe.of(Sale.class).at(file("in.csv", "day,cents\nmon,1\n"))).writes(sales);
    Tap tap = tap().produces(sales);
    tap.check(Relation.of(sales)).unique("day");
    tap.run();
    file("in.csv", "day,cents\nmon,1\nmon,2\n");

    assertThatThrownBy(tap::run).hasMessageContaining("mon");
    assertThat(dir.resolve("sales.jsonl")).content().hasLineCount(1);
  }

  /** Leaves a mark in a folder, and waits for a second one. */
  private static boolean meet(String folder) throws IOException, InterruptedException {
    Path marks = Files.createDirectories(Path.of(folder, "marks"));
    Files.createTempFile(marks, "", "");
    Instant deadline = Instant.now().plus(Duration.ofMinutes(2));
    while (marks.toFile().list().length < 2 && Instant.now().isBefore(deadline)) {
      Thread.sleep(10);
    }
    return marks.toFile().list().length >= 2;
  }

  private Pipe<String> mapped(String name, MapFunction<String, String> mapper) {
    Pipe<String> out = Pipe.of(String.class).at(path(name + ".txt"));
    new Phase()
        .named(name)
        .reads(Pipe.from(String.class, List.of(path(""))), mapper)
        .version(1)
        .writes(out);
    return out;
  }

  @Test
  void independentPhasesRunTogether() {
    MapFunction<String, String> meeting = (folder, out) -> out.write("met: " + meet(folder));

    tap().threads(2).produces(mapped("a", meeting), mapped("b", meeting)).run();

    assertThat(List.of(dir.resolve("a.txt"), dir.resolve("b.txt")))
        .allSatisfy(file -> assertThat(file).hasContent("met: true"));
  }

  @Test
  void anInterruptStopsTheTasksAndLeavesNothing() throws Exception {
    Pipe<String> endless =
        mapped(
            "endless",
            (folder, out) -> {
              meet(folder);
              new CountDownLatch(1).await();
            });
    FutureTask<RunReport> run = new FutureTask<>(() -> tap().produces(endless).run());
    Thread runner = new Thread(run);
    runner.start();
    assertThat(meet(path(""))).isTrue();

    runner.interrupt();

    assertThatThrownBy(run::get).hasMessageContaining("nterrupted");
    assertThat(dir.toFile().list()).noneMatch(name -> name.contains("endless"));
  }
}
