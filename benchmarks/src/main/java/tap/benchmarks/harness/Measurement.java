package tap.benchmarks.harness;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.TimeUnit;

/**
 * One process's wall time and peak resident memory. The memory is 0 where there is no {@code
 * /proc}.
 */
public record Measurement(double seconds, long peakKilobytes) {

  /** Runs the command in that folder, and fails with what it printed unless it exits with 0. */
  public static Measurement of(List<String> command, Path folder)
      throws IOException, InterruptedException {
    Path log = folder.resolve("log");
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .directory(folder.toFile())
            .redirectErrorStream(true)
            .redirectOutput(log.toFile());
    long start = System.nanoTime();
    Process process = builder.start();
    long peak = 0;
    while (!process.waitFor(20, TimeUnit.MILLISECONDS)) {
      peak = Math.max(peak, highWaterMark(process));
    }
    double seconds = (System.nanoTime() - start) / 1e9;
    if (process.exitValue() != 0) {
      throw new IOException(
          "Exit " + process.exitValue() + " in " + folder + ":\n" + Files.readString(log));
    }
    return new Measurement(seconds, peak);
  }

  /** The median of the times, in seconds. */
  public static double median(List<Measurement> runs) {
    double[] times = runs.stream().mapToDouble(Measurement::seconds).sorted().toArray();
    return (times[(times.length - 1) / 2] + times[times.length / 2]) / 2;
  }

  /** The median time and the highest peak. */
  static Measurement summarize(List<Measurement> runs) {
    return new Measurement(
        median(runs), runs.stream().mapToLong(Measurement::peakKilobytes).max().orElseThrow());
  }

  private static long highWaterMark(Process process) {
    try {
      for (String line : Files.readAllLines(Path.of("/proc/" + process.pid() + "/status"))) {
        if (line.startsWith("VmHWM:")) {
          return Long.parseLong(
              line.substring("VmHWM:".length(), line.length() - "kB".length()).strip());
        }
      }
      return 0;
    } catch (IOException endedOrNotLinux) {
      return 0;
    }
  }
}
