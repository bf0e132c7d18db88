package tap.internal.cli.watch;

import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import tap.internal.plan.Plan;
import tap.internal.storage.Storages;
import tap.spi.Storage;

/**
 * The loop behind {@code --watch}. It polls, since that works alike on every file system, and each
 * update is an ordinary run, which takes and releases its own locks.
 */
public final class Watch {
  private static final Duration SHORTEST_PAUSE = Duration.ofMillis(100);

  /** The pause is this many times a look, so that a large input does not keep a core busy. */
  private static final int PAUSE_PER_LOOK = 4;

  /** Each listing of an object store is billed. */
  private static final Duration OBJECT_STORE_PAUSE = Duration.ofSeconds(2);

  /** What polling cannot see: a new period, a connector, a damaged output, a passing fault. */
  private static final Duration FIRST_RECHECK = Duration.ofSeconds(30);

  private static final Duration LAST_RECHECK = Duration.ofMinutes(30);

  /** The pipeline that is kept up to date. */
  public interface Subject {
    /** Plans it as it is now, for each of its periods. Empty if that fails. */
    List<Plan> plans();

    /** Runs it on a view of the storage, reports what happens, and returns whether it succeeded. */
    boolean update(UnaryOperator<Storage> view);

    /** Whether the update that is due must be left to another process. */
    boolean mustStop();

    /** The files that its code is known to read, besides those that its plans name. */
    Set<String> otherFiles();
  }

  private Watch() {}

  /** Updates until the subject must stop, or the thread is interrupted, which it then stays. */
  public static void run(Subject subject, List<Plan> first, Storages storages) {
    InputWatch inputs = new InputWatch(storages);
    WatchedPaths paths = WatchedPaths.of(first);
    Duration recheck = FIRST_RECHECK;
    Duration lastUpdate = now();
    while (!Thread.currentThread().isInterrupted()) {
      Duration start = now();
      boolean changed = inputs.look(paths, start);
      if (!changed && start.minus(lastUpdate).compareTo(recheck) < 0) {
        Duration wanted = now().minus(start).multipliedBy(PAUSE_PER_LOOK);
        pause(inputs.listsObjectStore() ? wanted.plus(OBJECT_STORE_PAUSE) : wanted);
        continue;
      }
      if (subject.mustStop()) {
        return;
      }
      List<Plan> plans = subject.plans();
      WatchedPaths current = plans.isEmpty() ? paths : WatchedPaths.of(plans);
      if (!current.names().equals(paths.names())) {
        paths = current;
        inputs = new InputWatch(storages);
        inputs.look(paths, now());
        pause(InputWatch.STILL_IN_MID_LINE);
        inputs.look(paths, now());
      }
      boolean succeeded = subject.update(inputs.take()::over);
      paths.signals().addAll(subject.otherFiles());
      recheck = succeeded || changed ? FIRST_RECHECK : min(recheck.multipliedBy(2), LAST_RECHECK);
      lastUpdate = now();
    }
  }

  private static void pause(Duration wanted) {
    try {
      Thread.sleep(Math.max(wanted.toMillis(), SHORTEST_PAUSE.toMillis()));
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private static Duration min(Duration a, Duration b) {
    return a.compareTo(b) < 0 ? a : b;
  }

  private static Duration now() {
    return Duration.ofNanos(System.nanoTime());
  }
}
