package tap.internal.cli;

import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tap.internal.declare.PipeSpec;
import tap.internal.time.Slot;

/** The periods that a range of dates stands for. */
public final class Backfill {
  private static final int MAX_PERIODS = 100_000;

  private Backfill() {}

  /**
   * The periods that a command line asks for; none if that is just its first date, or if the
   * pipeline has no dates.
   *
   * @param broken whether the declaration failed for the first date
   */
  public static List<Slot> periods(
      Arguments arguments, Schedule schedule, List<PipeSpec> outputs, boolean broken) {
    String first = arguments.firstDate();
    if (first == null) {
      return List.of();
    }
    ChronoUnit unit = schedule.unit(outputs);
    if (unit == null && broken) {
      // Only the first period may be at fault, so its date stands in for the paths.
      unit = Slot.parse(first, schedule.zone).unit();
    }
    if (unit == null) {
      return List.of();
    }
    List<Slot> periods =
        between(first, arguments.from == null ? first : arguments.to, unit, schedule);
    boolean justFirst = periods.size() == 1 && periods.get(0).toString().equals(first);
    return justFirst && !arguments.catchesUp() ? List.of() : periods;
  }

  /**
   * Lists the periods in order, both ends included. For an hourly pipeline a day is all its hours.
   *
   * @param to null for the last complete period
   */
  private static List<Slot> between(
      String from, @Nullable String to, ChronoUnit unit, Schedule schedule) {
    Slot first = bound(from, unit, schedule).first(unit);
    Slot last =
        to == null
            ? Slot.lastComplete(schedule.clock.instant(), unit, schedule.zone)
            : bound(to, unit, schedule).last(unit);
    if (first.isAfter(last) && from.equals(to)) {
      return List.of(bound(from, unit, schedule)); // The clock skips it, as its run will say.
    } else if (first.isAfter(last)) {
      throw new UsageException(
          "--from "
              + from
              + " is after "
              + (to == null ? "the last complete period, " + last : "--to " + to)
              + ".");
    }
    if (unit.between(first.local(), last.local()) >= MAX_PERIODS) {
      throw new UsageException(
          "From "
              + first
              + " to "
              + last
              + " there are more than 100,000 periods. Check the"
              + " years, or backfill in pieces.");
    }
    List<Slot> periods = new ArrayList<>();
    for (Slot slot = first; !slot.isAfter(last); slot = slot.plus(1)) {
      periods.add(slot);
    }
    return periods;
  }

  private static Slot bound(String date, ChronoUnit unit, Schedule schedule) {
    Slot slot = Slot.parse(date, schedule.zone);
    if (slot.unit() == ChronoUnit.HOURS && unit == ChronoUnit.DAYS) {
      throw Schedule.wrongUnit(slot.first(unit), date);
    }
    return slot;
  }
}
