package tap.benchmarks.harness;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** What a program is asked to do, and how its output is read back. */
public record Job(String name, List<Path> inputs, Rows rows) {
  /** The command followed by {@code NAME INPUTS OUT}. */
  public List<String> appendTo(List<String> command, Path out) {
    List<String> all = new ArrayList<>(command);
    all.add(name);
    inputs.forEach(input -> all.add(input.toString()));
    all.add(out.toString());
    return all;
  }
}
