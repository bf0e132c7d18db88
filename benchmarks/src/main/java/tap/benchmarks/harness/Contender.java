package tap.benchmarks.harness;

import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;

/**
 * One program in a comparison.
 *
 * @param name starts with {@code tap} for Tap; anything else is a peer, which {@code --peer}
 *     selects
 * @param job what it does; contenders with equal jobs must give the same rows
 * @param command gives the command line, from the path of an output that does not exist yet
 * @param isSlow whether {@code --slow-rounds} applies
 * @param isRerun whether the command runs once unmeasured first, into the same output
 */
public record Contender(
    String name, Job job, Function<Path, List<String>> command, boolean isSlow, boolean isRerun) {

  /** Runs {@code program NAME INPUTS OUT}. */
  public static Contender of(String name, List<String> program, Job job) {
    return new Contender(name, job, out -> job.appendTo(program, out), false, false);
  }

  /** The same, marked as slow. */
  public Contender slow() {
    return new Contender(name, job, command, true, isRerun);
  }

  /** The same, measured on its second run. */
  public Contender rerun() {
    return new Contender(name, job, command, isSlow, true);
  }

  boolean isTap() {
    return name.startsWith("tap");
  }
}
