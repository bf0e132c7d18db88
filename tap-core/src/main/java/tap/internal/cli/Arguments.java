package tap.internal.cli;

import static tap.internal.cli.StandardOption.DATE;
import static tap.internal.cli.StandardOption.DRY_RUN;
import static tap.internal.cli.StandardOption.FORCE;
import static tap.internal.cli.StandardOption.FROM;
import static tap.internal.cli.StandardOption.GRAPH;
import static tap.internal.cli.StandardOption.LAST;
import static tap.internal.cli.StandardOption.SHOW;
import static tap.internal.cli.StandardOption.TO;
import static tap.internal.cli.StandardOption.WATCH;

import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tap.Tap;
import tap.internal.plan.UsageException;

/** The standard options of one command line, each with its values as they were typed. */
final class Arguments {
  private final Map<StandardOption, List<String>> given = new EnumMap<>(StandardOption.class);

  /** Takes one use of an option; the value is empty for a flag. */
  void accept(StandardOption option, String value) {
    List<String> values = new ArrayList<>(values(option));
    if (!value.isEmpty() || !values.contains("")) {
      values.add(value);
    }
    given.put(option, values);
  }

  boolean has(StandardOption option) {
    return given.containsKey(option);
  }

  List<String> values(StandardOption option) {
    return given.getOrDefault(option, List.of());
  }

  /** The value of an option's last use, or null. */
  @Nullable String value(StandardOption option) {
    List<String> values = values(option);
    return values.isEmpty() ? null : values.get(values.size() - 1);
  }

  /** The date that the command line starts with. */
  @Nullable String firstDate() {
    return value(has(FROM) ? FROM : DATE);
  }

  /** Whether the periods go on to the last complete one. */
  boolean catchesUp() {
    return has(LAST) || (has(FROM) && !has(TO));
  }

  /** Gives a pipeline the options. Its date is the caller's to set, as a backfill has many. */
  void applyTo(Tap tap, boolean withForce) {
    for (StandardOption option : given.keySet()) {
      if (option != DATE && option != FROM && option != TO && (withForce || option != FORCE)) {
        apply(option, tap);
      }
    }
  }

  private void apply(StandardOption option, Tap tap) {
    try {
      for (String value : values(option)) {
        if (option.needsValue() && value.isBlank()) {
          throw new IllegalArgumentException("its value is empty");
        }
        option.apply(tap, value);
      }
    } catch (IllegalArgumentException e) {
      throw new UsageException(option.flag + ": " + e.getMessage() + ".");
    }
  }

  /** Refuses wrong values, and options that contradict each other. */
  void check() {
    Tap trial = new Tap(Arguments.class);
    for (StandardOption option : given.keySet()) {
      apply(option, trial);
    }
    if (has(DATE) && (has(FROM) || has(TO))) {
      throw new UsageException("Give --date, or --from and --to, but not both.");
    }
    if (has(LAST) && (has(DATE) || has(FROM) || has(TO))) {
      throw new UsageException(
          "--last counts back from now, so it cannot go with --date, --from or --to.");
    }
    if (has(WATCH) && (has(DRY_RUN) || has(GRAPH))) {
      throw new UsageException(
          "--watch runs the pipeline, so it cannot go with --dry-run or --graph.");
    }
    if (has(SHOW) && (has(WATCH) || has(GRAPH) || has(FROM) || has(LAST))) {
      throw new UsageException(
          "--show looks at one run, so it cannot go with --watch, --graph, --from or --last.");
    }
    if (has(TO) && !has(FROM)) {
      throw new UsageException("--to needs --from.");
    }
  }
}
