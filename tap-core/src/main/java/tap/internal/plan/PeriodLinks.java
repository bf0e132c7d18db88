package tap.internal.plan;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tap.TimePeriod;
import tap.internal.time.TimePath;

/** Finds the inputs that read other periods of the pipeline's own outputs. */
final class PeriodLinks {
  private final PipeLocator locator;
  private final Map<PipeSpec, Map<DatedOutput, List<TimePeriod>>> earlier = new HashMap<>();
  private final Map<PipeSpec, List<PipeSpec>> after = new HashMap<>();
  private final Map<PipeSpec, PipeSpec> twins = new HashMap<>();
  private final Set<PipeSpec> readingAll = new HashSet<>();

  PeriodLinks(PipeLocator locator) {
    this.locator = locator;
  }

  /** Notes that an input reads the periods of an output that it spans. */
  void linkSpan(PipeSpec input, PipeSpec output, DatedOutput dated) {
    PipeSpec spanning = locator.replacements().find(input);
    if (spanning.firstPeriod < 0) {
      earlier
          .computeIfAbsent(input, unused -> new LinkedHashMap<>())
          .put(dated, locator.periods(spanning.firstPeriod, Math.min(-1, spanning.lastPeriod)));
    }
    if (spanning.firstPeriod <= 0 && spanning.lastPeriod >= 0) {
      after.computeIfAbsent(input, unused -> new ArrayList<>()).add(output);
    }
  }

  /**
   * Links an input to an output if their paths show that it reads other periods of it than the
   * run's alone.
   *
   * @param written the output's path in this run
   * @return the input's location from now on, or null if there is no such link
   */
  Location.@Nullable Files link(
      PipeSpec input, Location.Files files, PipeSpec output, PathName written) {
    DatedOutput dated = locator.datedOutput(output);
    PipeSpec pipe = locator.replacements().find(input);
    if (dated == null || pipe.path == null) {
      return null;
    }
    TimePath path = TimePath.of(pipe.path);
    boolean byPeriod =
        path != null && path.tellsApart(Objects.requireNonNull(locator.period()).unit());
    boolean same = false;
    boolean overlaps = false;
    for (String own : byPeriod ? locator.paths(pipe, 0, 0, Duration.ZERO) : files.paths()) {
      PathName name = PathName.of(own);
      same |= name.equals(written);
      overlaps |= written.holds(name) || name.lists(written);
    }
    if (!overlaps) {
      return null;
    }
    if (same) {
      twins.put(input, output);
    }
    if (!byPeriod) {
      after.computeIfAbsent(input, unused -> new ArrayList<>()).add(output);
      readingAll.add(input);
      return files;
    }
    if (pipe.firstPeriod == 0 && pipe.lastPeriod == 0 && (!same || files.paths().size() == 1)) {
      return null;
    }
    linkSpan(input, output, dated);
    // A week's output is at its first day alone, where another input would need all seven.
    return same ? locator.periodsOf(dated, pipe, files, files.allowEmpty()) : files;
  }

  /** The output at the very path of an input that reads other periods of it, if any. */
  @Nullable PipeSpec twin(PipeSpec input) {
    return twins.get(input);
  }

  /** The outputs that must be published before an input is listed. */
  List<PipeSpec> after(PipeSpec input) {
    return after.getOrDefault(input, List.of());
  }

  Map<DatedOutput, List<TimePeriod>> earlier(PipeSpec input) {
    return earlier.getOrDefault(input, Map.of());
  }

  boolean readsAllPeriods(PipeSpec input) {
    return readingAll.contains(input);
  }

  /** Whether an input is another one in each period. */
  boolean isDated(PipeSpec input) {
    PipeSpec pipe = locator.replacements().find(input);
    return pipe.historyOf != null || (pipe.values == null && TimePath.of(pipe.path) != null);
  }

  /** When the grace for an input's late records ends. */
  Instant lateUntil(PipeSpec input) {
    PipeSpec pipe = locator.replacements().find(input);
    TimePeriod period = locator.period();
    return period == null || pipe.lateBy.isZero()
        ? Instant.MIN
        : period.plus(pipe.lastPeriod).end().toInstant().plus(pipe.lateBy);
  }

  /** The paths of an input that only its {@code lateBy} brings in. */
  List<String> latePaths(PipeSpec input, Location location) {
    PipeSpec pipe = locator.replacements().find(input);
    if (pipe.lateBy.isZero() || pipe.path == null || !(location instanceof Location.Files files)) {
      return List.of();
    }
    List<String> late = new ArrayList<>(files.paths());
    late.removeAll(
        Set.copyOf(locator.paths(pipe, pipe.firstPeriod, pipe.lastPeriod, Duration.ZERO)));
    return late;
  }
}
