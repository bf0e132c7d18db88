package tap.benchmarks.suites;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import tap.benchmarks.harness.Bench;
import tap.benchmarks.harness.Commands;
import tap.benchmarks.harness.Measurement;
import tap.benchmarks.harness.Suite;

/**
 * An up-to-date run over 100,000 input files, against {@code find} printing their sizes and times.
 * Start-up is taken as the same run over one file.
 */
public final class ManyFilesSuite implements Suite {
  private static final String TITLE = "100,000 files, up to date";
  private static final int FOLDERS = 100;
  private static final int FILES_EACH = 1_000;

  @Override
  public void run(Bench bench) throws IOException, InterruptedException {
    Path many = project(bench, FOLDERS, FILES_EACH);
    Path one = project(bench, 1, 1);
    List<String> wordcount = new ArrayList<>(Commands.example());
    wordcount.addAll(List.of("wordcount", "in", "out"));
    List<String> find =
        List.of("find", "in", "-type", "f", "-fprintf", "/dev/null", "%p %s %T@\\n");
    Measurement.of(wordcount, many);
    Measurement.of(wordcount, one);

    List<Measurement> tap = new ArrayList<>();
    List<Measurement> start = new ArrayList<>();
    List<Measurement> stat = new ArrayList<>();
    for (int round = 0; round < bench.rounds(); round++) {
      tap.add(Measurement.of(wordcount, many));
      if (!Files.readString(many.resolve("log")).contains("up to date")) {
        throw new IllegalStateException("A run over unchanged files was not up to date");
      }
      start.add(Measurement.of(wordcount, one));
      stat.add(Measurement.of(find, many));
    }
    bench.addTimes(TITLE, "tap", tap);
    bench.addTimes(TITLE, "tap, one file", start);
    bench.addTimes(TITLE, "find", stat);
    double checking = Measurement.median(tap) - Measurement.median(start);
    bench.addRatio(TITLE, "(tap - start-up) / find", checking / Measurement.median(stat), 5);
  }

  private static Path project(Bench bench, int folders, int filesEach) throws IOException {
    Path project = bench.newFolder();
    for (int day = 0; day < folders; day++) {
      Path folder = Files.createDirectories(project.resolve("in/day-" + day));
      for (int file = 0; file < filesEach; file++) {
        Files.writeString(
            folder.resolve("log-" + file + ".txt"), "day" + day + " file" + file + "\n");
      }
    }
    return project;
  }
}
