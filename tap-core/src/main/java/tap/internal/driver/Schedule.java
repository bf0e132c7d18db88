package tap.internal.driver;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.time.zone.ZoneOffsetTransition;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import tap.TimePeriod;
import tap.internal.plan.PhaseSpec;
import tap.internal.plan.PipeSpec;
import tap.internal.plan.UsageException;
import tap.internal.time.TimePath;

/** Works out whether a pipeline runs by the hour, day, week or month, and for which. */
public final class Schedule {
  private static final int MAX_PERIODS = 100_000;

  public Clock clock = Clock.systemUTC();
  public ZoneId zone = ZoneOffset.UTC;

  /** The unit that the user chose, in place of the one that the paths suggest. */
  public @Nullable ChronoUnit unit;

  /** The period that the user chose, in place of the last complete one. */
  public @Nullable String date;

  private final List<PipeSpec> outputs;
  private @Nullable TimePeriod told;

  /** {@code outputs} is the pipeline's own list, which may still grow. */
  Schedule(List<PipeSpec> outputs) {
    this.outputs = outputs;
  }

  /** The period for code that asks while it declares. The run is then held to this answer. */
  public TimePeriod tell() {
    TimePeriod period = period(outputs);
    told = period != null ? period : period(ChronoUnit.DAYS);
    return told;
  }

  /** Whether the declaration asked for its period, and so is of no use for any other. */
  boolean wasAsked() {
    return told != null;
  }

  /** The period of a run for these targets; null if the pipeline has nothing to do with dates. */
  @Nullable TimePeriod period(List<PipeSpec> targets) {
    ChronoUnit known = unit(targets);
    if (known == null) {
      return null;
    }
    TimePeriod period = period(known);
    if (told == null) {
      return period;
    }
    if (told.unit() != known
        || !told.zone().equals(zone)
        || (date != null && !told.equals(period))) {
      throw new IllegalStateException(
          "period() was %s %s, but the run is for %s %s. Call every(...), zone(...) and date(...) before period()"
              .formatted(told, told.zone(), period, zone));
    }
    return told;
  }

  /** The chosen unit, else the finest in the outputs' paths, else in the inputs' paths. */
  private @Nullable ChronoUnit unit(List<PipeSpec> targets) {
    if (unit != null) {
      return unit;
    }
    NavigableSet<ChronoUnit> written = new TreeSet<>();
    NavigableSet<ChronoUnit> read = new TreeSet<>();
    boolean history = false;
    for (PipeSpec pipe : reachable(targets)) {
      TimePath path = TimePath.of(pipe.path);
      if (path != null) {
        // A folder for each month may well be read, or shared, by daily runs.
        boolean ownPath = !pipe.producers.isEmpty() && pipe.partitionFields == null;
        boolean daily = path.unit() == ChronoUnit.MONTHS && !ownPath;
        (pipe.producers.isEmpty() ? read : written).add(daily ? ChronoUnit.DAYS : path.unit());
      }
      history |= pipe.historyOf != null;
    }
    NavigableSet<ChronoUnit> units = written.isEmpty() ? read : written;
    if (units.isEmpty()) {
      return told != null ? told.unit() : history ? ChronoUnit.DAYS : null;
    }
    return units.first();
  }

  private TimePeriod period(ChronoUnit wanted) {
    if (date == null) {
      return lastComplete(wanted);
    }
    try {
      return TimePeriod.containing(TimePeriod.parse(date, zone).start().toInstant(), wanted, zone);
    } catch (IllegalArgumentException skipped) {
      throw new UsageException(String.valueOf(skipped.getMessage()));
    }
  }

  private TimePeriod lastComplete(ChronoUnit wanted) {
    return TimePeriod.containing(clock.instant(), wanted, zone).plus(-1);
  }

  /** Refuses a chosen date that does not name one period of this pipeline. */
  void checkDate(@Nullable TimePeriod period) {
    if (date == null) {
      return;
    } else if (period == null) {
      throw undated();
    }
    ChronoUnit given = TimePeriod.parse(date, zone).unit();
    if (given != period.unit() && (given != ChronoUnit.DAYS || period.unit() == ChronoUnit.HOURS)) {
      throw wrongUnit(period, date);
    }
  }

  /**
   * The periods that two dates span, in order and both ends included. For an hourly pipeline a day
   * is all its hours, and for a weekly one it is the week that holds it. There are none if the
   * pipeline has no dates, or if the clock skips the only one.
   *
   * @param to null for the last complete period
   * @param broken whether the declaration failed, so that its paths cannot tell the unit
   */
  public List<TimePeriod> between(String from, @Nullable String to, boolean broken) {
    ChronoUnit known = unit(outputs);
    known = known == null && broken ? TimePeriod.parse(from, ZoneOffset.UTC).unit() : known;
    if (known == null) {
      return List.of();
    }
    TimePeriod first = bound(from, known, false);
    TimePeriod last = to == null ? lastComplete(known) : bound(to, known, true);
    if (first.compareTo(last) > 0 && !from.equals(to)) {
      throw new UsageException(
          "--from "
              + from
              + " is after "
              + (to == null ? "the last complete period, " + last : "--to " + to)
              + ".");
    }
    return range(first, last);
  }

  /**
   * How many of the newest periods may rightly still lack their input: those within the grace for
   * late records, and one more.
   */
  public int stillOpen() {
    ChronoUnit known = unit(outputs);
    Duration grace = Duration.ZERO;
    for (PipeSpec pipe : reachable(outputs)) {
      grace = pipe.lateBy.compareTo(grace) > 0 ? pipe.lateBy : grace;
    }
    if (known == null || grace.isZero()) {
      return 1;
    }
    TimePeriod oldest = TimePeriod.containing(clock.instant().minus(grace), known, zone).plus(-1);
    return range(oldest, lastComplete(known)).size();
  }

  /** The last complete periods, oldest first. */
  public List<TimePeriod> last(int count, boolean broken) {
    ChronoUnit known = unit(outputs);
    if (known == null && !broken) {
      throw undated();
    }
    TimePeriod last = lastComplete(known == null ? ChronoUnit.DAYS : known);
    return range(last.plus(1 - count), last);
  }

  private static List<TimePeriod> range(TimePeriod first, TimePeriod last) {
    if (first.unit().between(first.start(), last.start()) >= MAX_PERIODS) {
      throw new UsageException(
          "From "
              + first
              + " to "
              + last
              + " there are more than 100,000 periods. Check the years, or backfill in pieces.");
    }
    List<TimePeriod> periods = new ArrayList<>();
    for (TimePeriod each = first; each.compareTo(last) <= 0; each = each.plus(1)) {
      periods.add(each);
    }
    return periods;
  }

  /** The first or last period that a date overlaps. The clock may skip the date itself. */
  private TimePeriod bound(String text, ChronoUnit wanted, boolean last) {
    TimePeriod given = TimePeriod.parse(text, ZoneOffset.UTC);
    LocalDateTime local = (last ? given.end() : given.start()).toLocalDateTime();
    ZoneOffsetTransition change = zone.getRules().getTransition(local);
    Instant edge =
        change != null && change.isGap() ? change.getInstant() : local.atZone(zone).toInstant();
    TimePeriod period = TimePeriod.containing(last ? edge.minusSeconds(1) : edge, wanted, zone);
    if (given.unit() == ChronoUnit.HOURS && wanted != ChronoUnit.HOURS) {
      throw wrongUnit(period, text);
    }
    return period;
  }

  private static UsageException undated() {
    return new UsageException(
        "A date was given, but no path has a date pattern such as {yyyy-MM-dd}. If only the code"
            + " needs the period, call tap.every(ChronoUnit.DAYS).");
  }

  private static UsageException wrongUnit(TimePeriod example, String given) {
    return new UsageException(
        "This pipeline runs by the "
            + TimePath.word(example.unit())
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
      if (pipe.historyOf != null) {
        pending.add(pipe.historyOf);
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
