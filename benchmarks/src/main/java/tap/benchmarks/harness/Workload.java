package tap.benchmarks.harness;

import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import tap.benchmarks.input.Input;

/** The examples that are measured. Tap and its peers all take {@code NAME INPUTS OUT}. */
public enum Workload {
  WORDCOUNT("word\tcount"),
  REVENUE("country\tcents"),
  SESSIONS("user\tsessions");

  private final String header;

  Workload(String header) {
    this.header = header;
  }

  /** This workload on that input. */
  public Job on(Input input) {
    List<Path> inputs =
        switch (this) {
          case WORDCOUNT -> List.of(input.text());
          case REVENUE -> List.of(input.events(), input.users());
          case SESSIONS -> List.of(input.events());
        };
    return on(inputs);
  }

  /** This workload on other folders of the same form. */
  public Job on(List<Path> inputs) {
    return new Job(toString(), inputs, Rows.inAnyOrder(header));
  }

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
