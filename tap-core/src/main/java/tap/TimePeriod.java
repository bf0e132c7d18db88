package tap;

import java.io.Serializable;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import org.jspecify.annotations.Nullable;
import tap.internal.time.Slot;

/** The day or hour that a scheduled run is for, in the run's time zone. */
public final class TimePeriod implements Serializable {
  private static final long serialVersionUID = 1;

  /** Mappers may ask for each record. */
  private static volatile @Nullable TimePeriod lastAsked;

  // Text, so that a period which user code captures has the same fingerprint in every JVM.
  private final String setting;
  private final long startSecond;
  private final long endSecond;
  private transient @Nullable Slot slot;

  TimePeriod(Slot slot) {
    this.setting = slot.toSetting();
    this.startSecond = slot.start().toEpochSecond();
    this.endSecond = slot.end().toEpochSecond();
    this.slot = slot;
  }

  /** The period of a task's run, from the value of its setting. */
  static TimePeriod fromSetting(@Nullable String setting) {
    if (setting == null) {
      throw new IllegalStateException(
          "this run has no period. Put a date pattern such as {yyyy-MM-dd} in a pipe's path, or"
              + " call tap.every(ChronoUnit.DAYS)");
    }
    TimePeriod period = lastAsked;
    if (period == null || !period.setting.equals(setting)) {
      period = new TimePeriod(Slot.fromSetting(setting));
      lastAsked = period;
    }
    return period;
  }

  /** The day, or the day of the hour. */
  public LocalDate date() {
    return slot().local().toLocalDate();
  }

  /** The first moment. */
  public ZonedDateTime start() {
    return slot().start();
  }

  /** The first moment of the next period. */
  public ZonedDateTime end() {
    return slot().end();
  }

  /** Whether a moment is from the start to before the end. */
  public boolean contains(Instant time) {
    return time.getEpochSecond() >= startSecond && time.getEpochSecond() < endSecond;
  }

  /** The period so many later, or if negative earlier. */
  public TimePeriod plus(int periods) {
    return new TimePeriod(slot().plus(periods));
  }

  /** The start, in a pattern of {@link DateTimeFormatter}. */
  public String format(String pattern) {
    return DateTimeFormatter.ofPattern(pattern, Locale.ROOT).format(start());
  }

  private Slot slot() {
    if (slot == null) {
      slot = Slot.fromSetting(setting);
    }
    return slot;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof TimePeriod period && setting.equals(period.setting);
  }

  @Override
  public int hashCode() {
    return setting.hashCode();
  }

  /** As {@code --date} takes it: {@code 2026-12-30} or {@code 2026-12-30T05}. */
  @Override
  public String toString() {
    return slot().toString();
  }
}
