package tap.internal.driver;

import java.io.Serializable;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import tap.TimePeriod;
import tap.internal.plan.DatedOutput;
import tap.internal.plan.UsageException;
import tap.internal.report.RunSummary;

/** How far a run of several periods has come. Another JVM can go on from it. */
public final class Ledger implements Serializable {
  private static final long serialVersionUID = 1;

  /** What became of one period of an output. */
  enum State {
    CURRENT,
    /** A dry run found it stale. */
    STALE,
    WAITING,
    FAILED,
    /** It was deleted, and so was an input that it would be rebuilt from. */
    DELETED
  }

  /**
   * What became of one period of an output.
   *
   * @param cause for a period that is not current, what is at the root of that
   */
  record Fate(State state, String cause) implements Serializable {
    static final Fate CURRENT = new Fate(State.CURRENT, "");
  }

  /** How many of the periods that were asked for have had their turn. */
  int done;

  /** The periods whose phases that read whole dated folders are still to run, oldest first. */
  final Deque<TimePeriod> deferred = new ArrayDeque<>();

  /** Set when every period would end as the last did. */
  boolean stopped;

  private final NavigableMap<TimePeriod, RunSummary> runs = new TreeMap<>();
  private final Map<DatedOutput, Map<TimePeriod, Fate>> fates = new HashMap<>();
  private final Map<DatedOutput, TimePeriod> earliest = new HashMap<>();
  private final Set<TimePeriod> refused = new HashSet<>();

  /** The summary of each period that was asked for or was not up to date, oldest first. */
  public List<RunSummary> runs() {
    return List.copyOf(runs.values());
  }

  /** The one of the periods that were asked for whose turn it is. */
  public TimePeriod next(List<TimePeriod> periods) {
    return done < periods.size() || deferred.isEmpty()
        ? periods.get(Math.min(done, periods.size() - 1))
        : deferred.element();
  }

  @Nullable RunSummary run(TimePeriod period) {
    return runs.get(period);
  }

  /** Adds a run to what its period has done so far. */
  void add(TimePeriod period, RunSummary run) {
    RunSummary before = runs.get(period);
    runs.put(period, before == null ? run : before.followedBy(run));
    stopped |= run.interrupted() || run.refusal() instanceof UsageException;
    if (run.refusal() != null) {
      refused.add(period);
    }
  }

  /** What became of a period of an output, or null if it has not been looked at. */
  @Nullable Fate fate(DatedOutput output, TimePeriod period) {
    Fate fate = fates.getOrDefault(output, Map.of()).get(period);
    return fate == null && refused.contains(period)
        ? new Fate(State.FAILED, period + ", which failed")
        : fate;
  }

  void settle(DatedOutput output, TimePeriod period, Fate fate) {
    if (!fates.containsKey(output)) {
      fates.put(output, new HashMap<>());
    }
    Objects.requireNonNull(fates.get(output)).put(period, fate);
    if (!startedBy(output, period)) {
      earliest.put(output, period);
    }
  }

  /** Whether each period that is read is one of some periods, or lies before its output's first. */
  boolean readsOnly(Map<DatedOutput, List<TimePeriod>> reads, Set<TimePeriod> periods) {
    for (Map.Entry<DatedOutput, List<TimePeriod>> read : reads.entrySet()) {
      for (TimePeriod period : read.getValue()) {
        if (!periods.contains(period) && fate(read.getKey(), period) != null) {
          return false;
        }
      }
    }
    return true;
  }

  /** Whether this run has looked at the output in that period, or in an earlier one. */
  boolean startedBy(DatedOutput output, TimePeriod period) {
    TimePeriod first = earliest.get(output);
    return first != null && first.compareTo(period) <= 0;
  }
}
