package tap.benchmarks.harness;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import tap.benchmarks.input.Input;

/** What a suite measures with. Closing it removes every output. */
public final class Bench implements AutoCloseable {
  private record FirstResult(String contender, Rows.Digest digest) {}

  private final Options options;
  private final Tables tables = new Tables();
  private final Path scratch;

  /** Makes the folder for the outputs. */
  public Bench(Options options) throws IOException {
    this.options = options;
    scratch =
        Files.createTempDirectory(Files.createDirectories(options.data.toAbsolutePath()), "runs-");
  }

  /** The chosen scale. */
  public double scale() {
    return options.scale;
  }

  /** The chosen number of rounds. */
  public int rounds() {
    return options.rounds;
  }

  /** The chosen workloads. */
  public List<Workload> workloads() {
    return options.workloads;
  }

  /** Whether a query of TPC-H is among the chosen ones. */
  public boolean includesQuery(int number) {
    return options.queries.isEmpty() || options.queries.contains(number);
  }

  /** The folder that keeps generated input. */
  public Path data() {
    return options.data.toAbsolutePath();
  }

  /** The input at the chosen scale. */
  public Input input() {
    return input(options.scale);
  }

  /** The input at another scale. */
  public Input input(double scale) {
    return new Input(options.data, scale);
  }

  /** A new empty folder. */
  public Path newFolder() throws IOException {
    return Files.createTempDirectory(scratch, "run-");
  }

  /**
   * Runs the contenders in turn, round after round, each time into a new folder, and adds their
   * times and ratios to the tables.
   *
   * @return the median of each contender that ran
   * @throws IllegalStateException if two runs of one job give different rows
   */
  public Map<String, Measurement> compare(
      String title, List<Contender> contenders, Target... targets)
      throws IOException, InterruptedException {
    Map<String, List<Measurement>> runs = new LinkedHashMap<>();
    Map<Job, FirstResult> firstResults = new HashMap<>();
    for (int round = 0; round < options.rounds; round++) {
      for (Contender contender : contenders) {
        if (round < options.roundsOf(contender)) {
          runs.computeIfAbsent(contender.name(), name -> new ArrayList<>())
              .add(runAndCheck(title, contender, firstResults));
        }
      }
    }
    Map<String, Measurement> medians = new HashMap<>();
    runs.forEach(
        (name, measurements) -> {
          addTimes(title, name, measurements);
          medians.put(name, Measurement.summarize(measurements));
        });
    for (Target target : targets) {
      String what = target.contender() + " / " + target.against();
      target.ratio(medians).ifPresent(ratio -> addRatio(title, what, ratio, target.atMost()));
    }
    return medians;
  }

  /** Adds times that a suite took itself. */
  public void addTimes(String title, String program, List<Measurement> runs) {
    tables.addTimes(title, program, runs);
  }

  /** Adds a ratio that a suite worked out itself; an infinite bound means none. */
  public void addRatio(String title, String what, double ratio, double atMost) {
    tables.addRatio(title, what, ratio, atMost);
  }

  /** All results so far, as Markdown. */
  public String report() {
    return String.format(
        Locale.ROOT,
        "Scale %s, %d cores, Java %s.%n%n%s",
        options.scale,
        Runtime.getRuntime().availableProcessors(),
        System.getProperty("java.version"),
        tables);
  }

  @Override
  public void close() throws IOException {
    delete(scratch);
  }

  private Measurement runAndCheck(
      String title, Contender contender, Map<Job, FirstResult> firstResults)
      throws IOException, InterruptedException {
    Path folder = newFolder();
    Path out = folder.resolve("out");
    List<String> command = contender.command().apply(out);
    if (contender.isRerun()) {
      Measurement.of(command, folder);
    }
    cache(contender.job().inputs());
    Measurement measurement = Measurement.of(command, folder);
    Rows.Digest digest = contender.job().rows().digest(out);
    System.err.printf(
        Locale.ROOT,
        "%-22s %-14s %7.2f s %6d MB %,12d rows%n",
        title,
        contender.name(),
        measurement.seconds(),
        measurement.peakKilobytes() / 1024,
        digest.rows());
    FirstResult result = new FirstResult(contender.name(), digest);
    FirstResult first = firstResults.putIfAbsent(contender.job(), result);
    if (first != null && !first.digest().equals(digest)) {
      throw new IllegalStateException(
          title + ": the rows differ between " + first + " and " + result);
    }
    delete(folder);
    return measurement;
  }

  /** Reads the inputs, so that no contender pays for the disk on behalf of the next. */
  private static void cache(List<Path> inputs) throws IOException {
    for (Path input : inputs) {
      try (Stream<Path> paths = Files.walk(input)) {
        for (Path file : paths.filter(Files::isRegularFile).toList()) {
          Files.copy(file, OutputStream.nullOutputStream());
        }
      }
    }
  }

  private static void delete(Path folder) throws IOException {
    try (Stream<Path> paths = Files.walk(folder)) {
      for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
        Files.delete(path);
      }
    }
  }
}
