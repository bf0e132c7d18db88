package tap.internal.driver;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tap.TapApp;
import tap.TimePeriod;

/**
 * Gives the plan of any period. Only the latest plan is kept, since {@code define} may set static
 * fields.
 */
public final class Declarations {
  private final Function<TimePeriod, PlannedRun> planner;
  private final boolean reachesOtherPeriods;
  private final @Nullable TapApp app;
  private @Nullable PlannedRun latest;
  private @Nullable String digest;
  private boolean digested;

  private Declarations(
      Function<TimePeriod, PlannedRun> planner, boolean reachesOtherPeriods, @Nullable TapApp app) {
    this.planner = planner;
    this.reachesOtherPeriods = reachesOtherPeriods;
    this.app = app;
  }

  /** Plans every period from one declaration. */
  static Declarations of(Driver driver, Function<TimePeriod, PlannedRun> planner) {
    return new Declarations(planner, !driver.schedule.wasAsked(), null);
  }

  /**
   * Declares an application anew for each period, but starts with a declaration that has been made.
   *
   * @param app null if other code than its {@code define} has a say in the declaration
   */
  public static Declarations ofApp(
      Driver first, Function<TimePeriod, Driver> define, @Nullable TapApp app) {
    Deque<Driver> unused = new ArrayDeque<>(List.of(first));
    return new Declarations(
        period -> {
          Driver made = unused.poll();
          return (made != null && made.isFor(period) ? made : define.apply(period)).prepare(period);
        },
        true,
        first.hasRead() ? null : app);
  }

  /**
   * A digest of whatever makes one period's declaration differ from another's; null if no digest
   * can follow that.
   */
  @Nullable String digest(PlannedRun sample) {
    if (!digested) {
      digested = true;
      digest =
          !sample.settings().periodCaptured()
              ? ""
              : app == null ? null : DefineDigest.of(app, sample);
    }
    return digest;
  }

  /**
   * False if there is one declaration, made for one period. Its plans for others show only their
   * paths.
   */
  boolean reachesOtherPeriods() {
    return reachesOtherPeriods;
  }

  /**
   * Plans a period.
   *
   * @throws RunFailure with the period's summary, if its declaration is refused
   */
  PlannedRun plan(TimePeriod period) {
    if (latest == null || !latest.period().equals(period)) {
      latest = null;
      latest = planner.apply(period);
    }
    return latest;
  }
}
