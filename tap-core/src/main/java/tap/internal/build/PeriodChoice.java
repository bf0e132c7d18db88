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
import tap.internal.build.resolve.Definition;
import tap.internal.commit.OutputLocation;
import tap.internal.commit.Periods;
import tap.internal.fingerprint.Undeclared;
import tap.internal.plan.Stage;

/**
 * Decides whether a partitioned output of a dated run belongs to the run's period, or to none. With
 * a dated input it belongs to the period. Otherwise it may still depend on the date: its code may
 * ask for the period, or the program may have worked the date into a path or a value. So it belongs
 * to its period until another period has the very same values and inputs, which shows that the date
 * is not in it.
 */
final class PeriodChoice {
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
      Settings settings,
      Stage stage,
      OutputLocation output,
      Build build,
      List<Build> lineage,
      Ancestry ancestry)
      throws IOException {
    if (!isOpen(settings, stage, List.of(output))) {
      return output;
    }
    if (!dependsOnDate(settings, output, build, lineage)) {
      if (!settings.forces(stage)) {
        refuseDoubt(settings, output, build, ancestry);
      }
      return output.during(null);
    }
    OutputLocation share = output.during(settings.timePeriod());
    if (!settings.forces(stage)) {
      Periods.refuseLoss(share, false);
    }
    return share;
  }

  /**
   * Refuses to replace other periods that may be either copies or snapshots that were meant to be
   * kept, and that nothing could rebuild.
   */
  private static void refuseDoubt(
      Settings settings, OutputLocation output, Build build, Ancestry ancestry) throws IOException {
    Undeclared unwatched = ancestry.unwatched();
    for (String label : Periods.labels(output)) {
      if (label.isEmpty() || label.equals(settings.period())) {
        continue;
      }
      Manifest other = Periods.manifest(output, label);
      boolean unknown =
          build.declaration().containsKey(Definition.ORIGIN)
              && (other == null || !other.build().declaration().containsKey(Definition.ORIGIN));
      if (unwatched != null || unknown) {
        throw new IOException(
            ("The output %s has no dated input, and Tap cannot tell whether the rows that it holds"
                    + " for %s are to be kept or replaced, because %s. To keep each period's rows,"
                    + " call context.period() in the phase or put a date in the output's path. To"
                    + " keep only the latest rows, run once with --force.")
                .formatted(
                    output.label(),
                    label,
                    unwatched == null
                        ? "an earlier Tap built them"
                        : unwatched.where() + " uses " + unwatched.what()));
      }
    }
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
        } else {
          facts.add(valuesToo ? identity(input) : input.name());
        }
      }
    }
    return facts;
  }

  /**
   * Returns what could hold a date in an input. New rows in a file, a connector or an output are no
   * sign of one; {@link Ancestry#origin} covers how the last two are declared.
   */
  static String identity(InputState input) {
    return input.name() + (input.kind() == InputState.Kind.VALUES ? input.version() : "");
  }

  /** Returns the digests of a build's values. An edit of its code is no sign of a date. */
  static Map<String, String> valuesOf(Build build) {
    Map<String, String> values = new TreeMap<>(build.codeParts());
    values.keySet().removeIf(Definition::isCode);
    values.putAll(build.declaration());
    values.putAll(build.settings());
    return values;
  }
}
