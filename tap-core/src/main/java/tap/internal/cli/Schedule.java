package tap.internal.cli;

import java.time.Clock;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tap.internal.declare.PhaseSpec;
import tap.internal.declare.PipeSpec;
import tap.internal.time.Slot;
import tap.internal.time.TimePath;

/** Works out whether a pipeline runs by day or by hour, and for which. */
public final class Schedule {
  public Clock clock = Clock.systemUTC();
  public ZoneId zone = ZoneOffset.UTC;

  /** The unit that the user chose, in place of the one that the paths suggest. */
  public @Nullable ChronoUnit unit;

  /** The day or hour that the user chose, in place of the last complete one. */
  public @Nullable String date;

  private @Nullable Slot told;

  /** The slot for code that asks while it declares. The run is then held to this answer. */
  public Slot tell(List<PipeSpec> targets) {
    Slot slot = slot(targets);
    told = slot != null ? slot : slot(ChronoUnit.DAYS);
    return told;
  }

  /** The slot of a run for these targets; null if the pipeline has nothing to do with dates. */
  public @Nullable Slot slot(List<PipeSpec> targets) {
    ChronoUnit known = unit(targets);
    if (known == null) {
      return null;
    }
    Slot slot = slot(known);
    if (told == null) {
      return slot;
    }
    if (told.unit() != known || !told.zone().equals(zone) || (date != null && !told.equals(slot))) {
      throw new IllegalStateException(
          "period() was "
              + told.toSetting()
              + ", but the run is for "
              + slot.toSetting()
              + ". Call every(...), zone(...) and date(...) before period()");
    }
    return told;
  }

  /** The chosen unit, else the finest in the outputs' paths, else in the inputs' paths. */
  public @Nullable ChronoUnit unit(List<PipeSpec> targets) {
    if (unit != null) {
      return unit;
    }
    Set<ChronoUnit> written = new HashSet<>();
    Set<ChronoUnit> read = new HashSet<>();
    for (PipeSpec pipe : reachable(targets)) {
      TimePath path = TimePath.of(pipe.path);
      if (path != null) {
        (pipe.producers.isEmpty() ? read : written).add(path.unit());
      }
    }
    Set<ChronoUnit> units = written.isEmpty() ? read : written;
    if (units.isEmpty()) {
      return told == null ? null : told.unit();
    }
    return units.contains(ChronoUnit.HOURS) ? ChronoUnit.HOURS : ChronoUnit.DAYS;
  }

  private Slot slot(ChronoUnit wanted) {
    if (date == null) {
      return Slot.lastComplete(clock.instant(), wanted, zone);
    }
    Slot given = Slot.parse(date, zone);
    if (!given.exists()) {
      throw new UsageException("The clocks of " + zone + " skip " + given + ".");
    }
    return given.first(wanted);
  }

  /** Refuses a chosen date that is not one period of this pipeline. */
  public void checkDate(@Nullable Slot slot) {
    if (date == null) {
      return;
    }
    if (slot == null) {
      throw new UsageException(
          "A date was given, but no path has a date pattern such as {yyyy-MM-dd}. If only the code"
              + " needs the period, call tap.every(ChronoUnit.DAYS).");
    }
    if (Slot.parse(date, zone).unit() != slot.unit()) {
      throw wrongUnit(slot, date);
    }
  }

  static UsageException wrongUnit(Slot example, String given) {
    return new UsageException(
        "This pipeline runs by the "
            + (example.unit() == ChronoUnit.DAYS ? "day" : "hour")
            + ", so give a date such as "
            + example
            + ", not "
            + given
            + ".");
  }

  private static Set<PipeSpec> reachable(List<PipeSpec> targets) {
    Set<PipeSpec> found = new HashSet<>();
    Deque<PipeSpec> pending = new ArrayDeque<>(targets);
    while (!pending.isEmpty()) {
      PipeSpec pipe = pending.poll();
      if (!found.add(pipe)) {
        continue;
      }
      if (pipe.rejects != null) {
        pending.add(pipe.rejects);
      }
      for (PhaseSpec phase : pipe.producers) {
        for (PhaseSpec.Read read : phase.reads) {
          pending.add(read.pipe());
        }
        pending.addAll(phase.sides);
        pending.addAll(phase.writes);
      }
    }
    return found;
  }
}
