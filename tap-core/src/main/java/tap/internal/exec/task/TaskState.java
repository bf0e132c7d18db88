package tap.internal.exec.task;

import java.io.Closeable;
import java.io.IOException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import tap.format.FormatException;
import tap.format.RecordWriter;
import tap.format.WriteContext;
import tap.internal.exec.Job;
import tap.internal.exec.SplitFact;
import tap.internal.exec.StageResult;
import tap.internal.exec.TaskFailure;
import tap.internal.files.PartFiles;
import tap.internal.plan.Aggregator;

/**
 * One task's counts, place in the input, open files and first failure. The failure is kept here
 * because user code may catch what {@code write} throws; the task must fail all the same.
 */
final class TaskState implements WriteContext {
  final Job job;
  final TaskHost host;
  final Set<SplitFact> factsRead = EnumSet.noneOf(SplitFact.class);
  long recordsIn;
  @Nullable String inputPath;
  String splitId = "";
  int splitIndex;

  /** Whether a mapper may be behind the reader, as it searches an index in batches. */
  boolean holdsBack;

  /** Describes the current record or group; asked only on failure. */
  Supplier<String> where = () -> "";

  private final boolean trial;
  private final Map<Integer, Long> indexed = new HashMap<>();
  private final Set<String> settingsRead = new HashSet<>();
  private final Map<String, long[]> counters = new HashMap<>();
  private final IdentityHashMap<Job.Outlet, Downstream> further = new IdentityHashMap<>();
  private final List<Closeable> resources = new ArrayList<>();
  private long recordsOut;
  private int furtherPart;
  private @Nullable TaskFailure failure;

  /** A trial run writes no further output. */
  TaskState(Job job, TaskHost host, boolean trial) {
    this.job = job;
    this.host = host;
    this.trial = trial;
  }

  @Override
  public void count(String name, long amount) {
    long[] counter = counters.get(name);
    if (counter == null) {
      counter = new long[1];
      counters.put(name, counter);
    }
    counter[0] = Math.addExact(counter[0], amount);
  }

  /** Notes how many records the index of a side input holds. */
  void indexed(Job.Side side, long records) {
    indexed.put(job.sides().indexOf(side), records);
  }

  /** A phase's parameter, else the run's setting, on which the result then depends. */
  @Nullable String parameter(Job.Scope scope, String key) {
    String parameter = scope.parameters().get(key);
    if (parameter != null) {
      return parameter;
    }
    settingsRead.add(key);
    return job.settings().get(key);
  }

  /** This task's copy of a shuffle's aggregate. */
  Aggregator aggregator(Job.Shuffle shuffle) {
    Aggregator copy =
        Objects.requireNonNull(shuffle.grouping().aggregation()).aggregator().create();
    copy.aggregate().setup(key -> parameter(shuffle.scope(), key));
    return copy;
  }

  /** Records the task's failure, unless it already has one, and gives it to be thrown. */
  TaskFailure fail(String phase, Throwable cause) {
    if (failure == null) {
      boolean located = cause instanceof FormatException bad && !bad.path().isEmpty();
      String doubt = holdsBack ? " or shortly before" : "";
      return fail(phase, located ? "" : where.get() + doubt, cause);
    }
    return failure;
  }

  TaskFailure fail(String phase, String place, Throwable cause) {
    if (failure == null) {
      failure = new TaskFailure(phase, place, cause);
    }
    return failure;
  }

  /** Throws if the task has failed or been cancelled. */
  void check() {
    if (failure != null) {
      throw failure;
    }
    if (host.isCancelled()) {
      throw new CancellationException();
    }
  }

  /** Numbers the parts of further outputs, until {@link #closeResources}. */
  void beginPart(int part) {
    furtherPart = part;
  }

  /** Opens a part that stays open until {@link #closeResources}. */
  @SuppressWarnings({"unchecked", "NullAway"}) // Null only where the record type allows it.
  Downstream openPart(PartFiles<?> files, int part) throws IOException {
    RecordWriter<@Nullable Object> writer =
        hold((RecordWriter<@Nullable Object>) files.open(part, this));
    return record -> {
      writer.write(record);
      recordsOut++;
    };
  }

  Downstream further(Job.Outlet outlet) throws IOException {
    Downstream output = further.get(outlet);
    if (output == null) {
      output = trial ? record -> {} : openPart(outlet.files(), furtherPart);
      further.put(outlet, output);
    }
    return output;
  }

  <T extends Closeable> T hold(T resource) {
    resources.add(resource);
    return resource;
  }

  void release(Closeable resource) throws IOException {
    resources.remove(resource);
    resource.close();
  }

  /** Closes all that is held, and throws if the task has failed, now or before. */
  void closeResources() {
    for (Closeable resource : resources) {
      try {
        resource.close();
      } catch (IOException | RuntimeException e) {
        failure = fail(job.name(), "while writing its output", e);
      }
    }
    resources.clear();
    further.clear();
    check();
  }

  StageResult result(Map<String, Long> heaviestKeys) {
    Map<String, Long> totals = new HashMap<>();
    counters.forEach((name, counter) -> totals.put(name, counter[0]));
    return new StageResult(totals, recordsIn, recordsOut, Set.copyOf(settingsRead), heaviestKeys)
        .withIndexed(indexed);
  }
}
