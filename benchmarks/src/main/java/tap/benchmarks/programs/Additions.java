package tap.benchmarks.programs;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import tap.TapApp;
import tap.examples.RevenueByCountry;
import tap.examples.WordCountExample;

/**
 * In one JVM, runs an example from nothing three times, and then again after each of many added
 * files. Prints each run's seconds on a line.
 */
public final class Additions {
  /** How many runs from nothing come first. */
  public static final int FULL_RUNS = 3;

  private Additions() {}

  /** Takes {@code COUNT FILE NAME INPUTS OUT}; copies of the file are added to the first input. */
  public static void main(String[] args) throws IOException {
    Path file = Path.of(args[1]);
    List<String> arguments = new ArrayList<>(List.of(args).subList(3, args.length));
    arguments.add("--quiet");
    List<String> forced = new ArrayList<>(arguments);
    forced.add("--force");
    for (int run = 0; run < FULL_RUNS; run++) {
      time(args[2], forced);
    }
    for (int added = 0; added < Integer.parseInt(args[0]); added++) {
      String name = String.format(Locale.ROOT, "later-%03d-%s", added, file.getFileName());
      Files.copy(file, Path.of(args[3], name));
      time(args[2], arguments);
    }
  }

  private static void time(String example, List<String> arguments) {
    TapApp app = example.equals("revenue") ? new RevenueByCountry() : new WordCountExample();
    long start = System.nanoTime();
    app.run(arguments.toArray(String[]::new));
    System.out.println((System.nanoTime() - start) / 1e9);
  }
}
