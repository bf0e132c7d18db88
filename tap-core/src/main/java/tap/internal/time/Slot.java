package tap.internal.time;

import java.io.Serializable;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A day or an hour on the wall clock of a zone. An hour that the clock repeats is one slot, twice
 * as long, since both halves have the same path; one that the clock skips is no slot at all.
 */
public record Slot(LocalDateTime local, ChronoUnit unit, ZoneId zone) implements Serializable {
  /** The key under which tasks find their run's slot among the settings. */
  public static final String SETTING = "tap.period";

  private static final Pattern SPELLING =
      Pattern.compile("(\\d{4})([-/.]?)(\\d\\d)\\2(\\d\\d)(?:[-/T ]?(\\d\\d)((?::\\d\\d){0,2}))?");

  /** Moves to the beginning of the day or hour. */
  public Slot {
    local = local.truncatedTo(unit);
  }

  /**
   * Reads a day or an hour, with the year first: as in ISO 8601, or as a path might spell it.
   *
   * @throws IllegalArgumentException if the text is neither
   */
  public static Slot parse(String text, ZoneId zone) {
    Matcher date = SPELLING.matcher(text.strip());
    if (!date.matches()) {
      throw new IllegalArgumentException(
          "\"" + text + "\" is not a day such as 2026-12-30 or an hour such as 2026-12-30T05");
    }
    if (date.group(6) != null && !date.group(6).replace(":00", "").isEmpty()) {
      throw new IllegalArgumentException(text + " is not a whole hour");
    }
    boolean hourly = date.group(5) != null;
    try {
      LocalDateTime start =
          LocalDateTime.of(
              Integer.parseInt(date.group(1)),
              Integer.parseInt(date.group(3)),
              Integer.parseInt(date.group(4)),
              hourly ? Integer.parseInt(date.group(5)) : 0,
              0);
      return new Slot(start, hourly ? ChronoUnit.HOURS : ChronoUnit.DAYS, zone);
    } catch (DateTimeException e) {
      throw new IllegalArgumentException(
          "the calendar has no " + text + ". Give the year, the month and the day, in that order",
          e);
    }
  }

  /** Undoes {@link #toSetting}. */
  public static Slot fromSetting(String setting) {
    int space = setting.indexOf(' ');
    return parse(setting.substring(0, space), ZoneId.of(setting.substring(space + 1)));
  }

  /** The latest slot that has ended. */
  public static Slot lastComplete(Instant now, ChronoUnit unit, ZoneId zone) {
    return new Slot(LocalDateTime.ofInstant(now, zone), unit, zone).plus(-1);
  }

  public ZonedDateTime start() {
    return local.atZone(zone);
  }

  public ZonedDateTime end() {
    return local.plus(1, unit).atZone(zone);
  }

  /** Whether the clock shows this slot at all. */
  public boolean exists() {
    return start().isBefore(end());
  }

  /** The slot so many later, or if negative earlier. */
  public Slot plus(int slots) {
    Slot slot = this;
    int step = Integer.signum(slots);
    for (int left = Math.abs(slots); left > 0; ) {
      slot = new Slot(slot.local.plus(step, unit), unit, zone);
      left -= slot.exists() ? 1 : 0;
    }
    return slot;
  }

  /** The first slot of a unit that overlaps this one. */
  public Slot first(ChronoUnit other) {
    return new Slot(start().toLocalDateTime(), other, zone);
  }

  /** The last slot of a unit that overlaps this one. */
  public Slot last(ChronoUnit other) {
    return new Slot(end().minusNanos(1).toLocalDateTime(), other, zone);
  }

  public boolean isAfter(Slot other) {
    return local.isAfter(other.local);
  }

  /** The label and the zone. */
  public String toSetting() {
    return this + " " + zone.getId();
  }

  /** {@code 2026-12-30} or {@code 2026-12-30T05}. */
  @Override
  public String toString() {
    int hour = local.getHour();
    return local.toLocalDate() + (unit == ChronoUnit.DAYS ? "" : (hour < 10 ? "T0" : "T") + hour);
  }
}
