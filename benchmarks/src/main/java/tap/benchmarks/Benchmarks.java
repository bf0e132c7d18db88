package tap.benchmarks;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import tap.benchmarks.harness.Bench;
import tap.benchmarks.harness.Commands;
import tap.benchmarks.harness.Options;
import tap.benchmarks.harness.Suite;

/** Runs the chosen suites. Each run's time goes to stderr, and the tables to stdout. */
@Command(
    name = "benchmarks/run",
    sortOptions = false,
    description =
        "Runs Tap and its peers as whole processes, checks their rows and compares their times.")
public final class Benchmarks implements Callable<Integer> {
  private static final Map<String, String> SUITE_CLASSES = findSuites();

  @Option(
      names = "--suite",
      split = ",",
      paramLabel = "NAME",
      completionCandidates = SuiteNames.class,
      description = "Any of ${COMPLETION-CANDIDATES}; or all (default: peers).")
  List<String> suites = List.of("peers");

  @Mixin final Options options = new Options();

  @Option(names = "--help", usageHelp = true, description = "Shows this help.")
  boolean help;

  static final class SuiteNames implements Iterable<String> {
    @Override
    public Iterator<String> iterator() {
      return SUITE_CLASSES.keySet().iterator();
    }
  }

  /** Exits with 1 if a program fails or the rows differ; a missed target is only reported. */
  public static void main(String[] args) {
    System.exit(
        new CommandLine(new Benchmarks()).setCaseInsensitiveEnumValuesAllowed(true).execute(args));
  }

  @Override
  public Integer call() throws Exception {
    List<String> chosen = suites.contains("all") ? List.copyOf(SUITE_CLASSES.keySet()) : suites;
    if (!SUITE_CLASSES.keySet().containsAll(chosen)) {
      System.err.println("--suite takes all, or any of " + SUITE_CLASSES.keySet());
      return 2;
    }
    try (Bench bench = new Bench(options)) {
      try {
        for (String name : chosen) {
          Class.forName(SUITE_CLASSES.get(name))
              .asSubclass(Suite.class)
              .getConstructor()
              .newInstance()
              .run(bench);
        }
      } finally {
        System.out.print(bench.report());
      }
    }
    return 0;
  }

  private static Map<String, String> findSuites() {
    Map<String, String> found = new TreeMap<>();
    Path folder = Commands.classes().resolve("tap/benchmarks/suites");
    try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, "*Suite.class")) {
      for (Path file : files) {
        String stem = file.getFileName().toString().replace("Suite.class", "");
        found.put(
            stem.replaceAll("(?<=.)(?=[A-Z])", "-").toLowerCase(Locale.ROOT),
            "tap.benchmarks.suites." + stem + "Suite");
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return found;
  }
}
