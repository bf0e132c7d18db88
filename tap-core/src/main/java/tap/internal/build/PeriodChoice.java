package tap.internal.build;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import tap.TimePeriod;
import tap.internal.build.manifest.Build;
import tap.internal.build.manifest.InputState;
import tap.internal.build.manifest.Manifest;
import tap.internal.commit.OutputLocation;
import tap.internal.commit.Periods;
import tap.internal.plan.Stage;

/**
 * Decides whether a partitioned output of a dated run belongs to the run's period, or to none. With
 * a dated input it belongs to the period. Otherwise it may still depend on the date: its code may
 * ask for the period, or the program may have worked the date into a path or a value. So it belongs
 * to its period until another period has the very same values and inputs, which shows that the date
 * is not in it.
 */
final class PeriodChoice {
  /** How the names of a fingerprint's parts start if they stand for code. */
  private static final List<String> CODE =
      List.of("code of ", "class ", "library ", "the Java version");

  private PeriodChoice() {}

  /** Returns whether the plan leaves the choice open for one of a stage's outputs. */
  static boolean isOpen(Settings settings, Stage stage, List<OutputLocation> outputs) {
    boolean partitioned = false;
    for (OutputLocation output : outputs) {
      partitioned |= output.shape() == OutputLocation.Shape.PARTITIONED;
    }
    return partitioned && settings.timePeriod() != null && !stage.isDated();
  }

  /** Returns the share of an output that could show its stage to be up to date. */
  static OutputLocation before(Settings settings, Stage stage, OutputLocation output)
      throws IOException {
    if (!isOpen(settings, stage, List.of(output))) {
      return output;
    }
    boolean whole =
        Periods.manifest(output, "") != null && Periods.manifest(output, settings.period()) == null;
    return output.during(whole ? null : settings.timePeriod());
  }

  /** Returns the share of an output that a build is to be committed to. */
  static OutputLocation after(
      Settings settings, Stage stage, OutputLocation output, Build build, List<Build> lineage)
      throws IOException {
    if (!isOpen(settings, stage, List.of(output))) {
      return output;
    }
    if (!dependsOnDate(settings, output, build, lineage)) {
      return output.during(null);
    }
    OutputLocation share = output.during(settings.timePeriod());
    if (!settings.forces(stage)) {
      Periods.refuseLoss(share, false);
    }
    return share;
  }

  private static boolean dependsOnDate(
      Settings settings, OutputLocation output, Build build, List<Build> lineage)
      throws IOException {
    if (build.settings().containsKey(TimePeriod.SETTING)) {
      return true;
    }
    boolean captured = settings.periodCaptured();
    Manifest whole = Periods.manifest(output, "");
    if (whole != null) {
      return !isTwin(whole, build, lineage, true);
    }
    TimePeriod period = requireNonNull(settings.timePeriod());
    for (int step : new int[] {-1, 1}) {
      Manifest neighbour = Periods.manifest(output, period.plus(step).toString());
      if (neighbour != null && !isTwin(neighbour, build, lineage, true)) {
        return true; // The usual case, which is settled without a look at all the periods.
      }
    }
    boolean hasTwin = false;
    for (String label : Periods.labels(output)) {
      if (!label.equals(settings.period())) {
        Manifest other = Periods.manifest(output, label);
        if (other == null || !isTwin(other, build, lineage, captured)) {
          return true;
        }
        hasTwin |= isTwin(other, build, lineage, true);
      }
    }
    return !hasTwin;
  }

  /** Code that asks for the period only when it meets a record does not ask on a day with none. */
  private static boolean isTwin(
      Manifest other, Build build, List<Build> lineage, boolean valuesToo) {
    return !other.build().settings().containsKey(TimePeriod.SETTING)
        && origin(other.build(), other.upstream(), valuesToo)
            .equals(origin(build, lineage, valuesToo));
  }

  /** Returns all that a captured date could have changed in a build and those behind it. */
  private static List<String> origin(Build build, List<Build> lineage, boolean valuesToo) {
    List<String> facts = new ArrayList<>();
    Map<String, List<Build>> byContent = new HashMap<>();
    for (Build earlier : lineage) {
      for (String content : earlier.contents()) {
        byContent.computeIfAbsent(content, unused -> new ArrayList<>()).add(earlier);
      }
    }
    Set<String> seen = new HashSet<>();
    Deque<Build> pending = new ArrayDeque<>(List.of(build));
    while (!pending.isEmpty()) {
      Build next = pending.pop();
      if (valuesToo) {
        facts.add(valuesOf(next).toString());
      }
      for (InputState input : next.inputs()) {
        // Several phases may have given the same rows, and then all of them count.
        List<Build> earlier =
            input.kind() == InputState.Kind.PHASE && input.path().isEmpty()
                ? byContent.get(input.version())
                : null;
        if (earlier != null) {
          earlier.stream().filter(each -> seen.add(each.id())).forEach(pending::add);
        } else if (!valuesToo || input.kind() == InputState.Kind.FILES) {
          facts.add(input.name());
        } else {
          // Nothing shows whether the options of a source with no version hold the date.
          facts.add(input.name() + (input.version().isEmpty() ? next.id() : input.version()));
        }
      }
    }
    return facts;
  }

  /** Returns the digests of a build's values. An edit of its code is no sign of a date. */
  private static Map<String, String> valuesOf(Build build) {
    Map<String, String> values = new TreeMap<>(build.codeParts());
    values.keySet().removeIf(name -> CODE.stream().anyMatch(name::startsWith));
    values.putAll(build.declaration());
    values.putAll(build.settings());
    return values;
  }
}
