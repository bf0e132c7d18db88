package tap.benchmarks.suites;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import tap.benchmarks.harness.Bench;
import tap.benchmarks.harness.Commands;
import tap.benchmarks.harness.Measurement;
import tap.benchmarks.harness.Suite;

/**
 * Feeds one small file after another to a watching word count, 1,000 at scale 1, and times each
 * until it shows in the output. Compares the process after a tenth of them and after all. Needs
 * Linux.
 */
public final class WatchSuite implements Suite {
  private static final String TITLE = "--watch";
  private static final long PATIENCE_NANOS = 30_000_000_000L;

  private record Usage(double openFiles, double heapBytes) {}

  @Override
  public void run(Bench bench) throws IOException, InterruptedException {
    int updates = (int) Math.max(10, 1_000 * Math.min(1, bench.scale()));
    Path project = bench.newFolder();
    Files.writeString(Files.createDirectory(project.resolve("in")).resolve("0000.txt"), "word\n");
    List<String> command = new ArrayList<>(Commands.example());
    command.addAll(List.of("wordcount", "in", "out.tsv", "--watch", "--quiet"));
    Process watcher = new ProcessBuilder(command).directory(project.toFile()).inheritIO().start();
    try {
      await(project, 1);
      List<Measurement> delays = new ArrayList<>();
      feed(project, updates / 10, delays);
      Usage early = usage(watcher);
      feed(project, updates, delays);
      Usage late = usage(watcher);
      bench.addTimes(TITLE, "from file to output", delays);
      double slowest = delays.stream().mapToDouble(Measurement::seconds).max().orElseThrow();
      bench.addRatio(TITLE, "slowest update / 1 s", slowest, 1);
      bench.addRatio(TITLE, "open files, last / early", late.openFiles() / early.openFiles(), 1.1);
      bench.addRatio(TITLE, "live heap, last / early", late.heapBytes() / early.heapBytes(), 1.1);
    } finally {
      watcher.destroy();
      watcher.waitFor();
    }
  }

  private static void feed(Path project, int upTo, List<Measurement> delays)
      throws IOException, InterruptedException {
    for (int file = delays.size() + 1; file <= upTo; file++) {
      Files.writeString(project.resolve("in/" + (10_000 + file) + ".txt"), "word\n");
      delays.add(new Measurement(await(project, file + 1), 0));
    }
  }

  /** The seconds until the output has this count. */
  private static double await(Path project, int count) throws IOException, InterruptedException {
    long start = System.nanoTime();
    while (!output(project).equals("word\tcount\nword\t" + count + "\n")) {
      if (System.nanoTime() - start > PATIENCE_NANOS) {
        throw new IllegalStateException("Expected a count of " + count + ": " + output(project));
      }
      Thread.sleep(5);
    }
    return (System.nanoTime() - start) / 1e9;
  }

  private static String output(Path project) throws IOException {
    try {
      return Files.readString(project.resolve("out.tsv"));
    } catch (NoSuchFileException notYet) {
      return "";
    }
  }

  private static Usage usage(Process process) throws IOException, InterruptedException {
    Thread.sleep(500); // Lets the last update release its locks.
    String jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd").toString();
    Process histogram = new ProcessBuilder(jcmd, "" + process.pid(), "GC.class_histogram").start();
    List<String> lines = histogram.inputReader().lines().toList();
    String total = lines.get(lines.size() - 1).strip();
    try (Stream<Path> files = Files.list(Path.of("/proc/" + process.pid() + "/fd"))) {
      return new Usage(
          (double) files.count(), Double.parseDouble(total.substring(total.lastIndexOf(' ') + 1)));
    }
  }
}
