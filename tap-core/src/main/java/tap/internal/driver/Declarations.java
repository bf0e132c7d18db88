package tap.internal.driver;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tap.TimePeriod;

/**
 * Gives the plan of any period. Only the latest plan is kept, since {@code define} may set static
 * fields.
 */
public final class Declarations {
  private final Function<TimePeriod, PlannedRun> planner;
  private final boolean reachesOtherPeriods;
  private @Nullable PlannedRun latest;

  private Declarations(Function<TimePeriod, PlannedRun> planner, boolean reachesOtherPeriods) {
    this.planner = planner;
    this.reachesOtherPeriods = reachesOtherPeriods;
  }

  /** Plans every period from one declaration. */
  static Declarations of(Driver driver, Function<TimePeriod, PlannedRun> planner) {
    return new Declarations(planner, !driver.schedule.wasAsked());
  }

  /**
   * Declares an application anew for each period, but starts with a declaration that has been made.
   */
  public static Declarations ofApp(Driver first, Function<TimePeriod, Driver> define) {
    Deque<Driver> unused = new ArrayDeque<>(List.of(first));
    return new Declarations(
        period -> {
          Driver made = unused.poll();
          return (made != null && made.isFor(period) ? made : define.apply(period)).prepare(period);
        },
        true);
  }

  /** False if there is one declaration, and it was made for one period. */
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
