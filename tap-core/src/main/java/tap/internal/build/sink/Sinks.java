package tap.internal.build.sink;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.OutputStream;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import tap.format.Sink;
import tap.internal.build.resolve.Digests;
import tap.internal.build.resolve.Reason;
import tap.internal.build.resolve.Reason.Kind;
import tap.internal.build.work.OutputLocations;
import tap.internal.build.work.WorkFolder;
import tap.internal.plan.Dataset;
import tap.internal.plan.Plan;
import tap.internal.plan.Stage;
import tap.internal.storage.PathNames;
import tap.spi.Storage;
import tap.type.RecordType;

/**
 * Writes to sinks, and remembers what they were sent.
 *
 * <p>Each target has a folder with its {@code state} after Tap's latest write, and under {@code
 * sent/} a receipt for each phase and period. A receipt is removed before a write and stored after
 * it. When the target's state is not the stored one, all its receipts are void.
 */
public final class Sinks {
  private final String period;
  private final WorkFolder work;
  private final Digests digests;
  private final Map<Dataset, Sink<?>> sinks = new LinkedHashMap<>();

  /** Taken before any write, since a sink's fields may change as it writes. */
  private final Map<Dataset, String> options = new HashMap<>();

  private final Map<String, Reason> lost = new HashMap<>();
  private final Map<String, Object> turns = new HashMap<>();

  /** Finds the sinks of a plan that is run for the period with this label, or "". */
  public Sinks(Plan plan, String period, WorkFolder work, Digests digests) {
    this.period = period;
    this.work = work;
    this.digests = digests;
    for (Stage stage : plan.stages()) {
      for (Dataset output : stage.outputs()) {
        Sink<?> sink = OutputLocations.sinkOf(output);
        if (sink != null) {
          sinks.put(output, sink);
        }
      }
    }
  }

  /** Has each sink check its target. */
  public void check() throws IOException {
    for (Map.Entry<Dataset, Sink<?>> output : sinks.entrySet()) {
      options.put(output.getKey(), digests.connector(output.getValue()).digest());
      turns.put(output.getValue().targetName(), new Object());
      check(output.getValue(), output.getKey().type());
    }
  }

  @SuppressWarnings("unchecked") // A pipe's sink is of the pipe's type.
  private static <T> void check(Sink<T> sink, RecordType<?> type) throws IOException {
    sink.check((RecordType<T>) type);
  }

  /** Returns the targets' names by the paths of their locks. */
  public Map<String, String> locks() throws IOException {
    Map<String, String> locks = new TreeMap<>();
    for (Sink<?> sink : sinks.values()) {
      String lock = PathNames.child(work.sinks(), WorkFolder.safe(sink.targetName()) + "/lock");
      locks.put(work.storage().real(lock), sink.targetName());
    }
    return locks;
  }

  /** Asks every target for its state, before one phase's write can hide a loss from another. */
  public void readStates(boolean dryRun) throws IOException {
    lost.clear();
    for (Sink<?> sink : sinks.values()) {
      String target = sink.describe();
      Optional<String> state = sink.state();
      Optional<String> stored = read(file(sink, "state"));
      if (state.isEmpty()) {
        lost.put(target, new Reason(Kind.UNVERSIONED, target + " cannot say whether it changed"));
      } else if (stored.isPresent() && !stored.get().equals(digests.value(state.get()))) {
        lost.put(
            target, new Reason(Kind.OUTPUT_ALTERED, target + " was dropped, emptied or changed"));
        if (!dryRun) {
          remove(file(sink, "sent"));
        }
      }
    }
  }

  /**
   * Returns why the rows with this content id must be written to a dataset's sink, if they must.
   */
  public Optional<Reason> whyWrite(Stage stage, Dataset output, String content) throws IOException {
    Sink<?> sink = requireNonNull(sinks.get(output));
    Reason reason = lost.get(sink.describe());
    if (reason != null) {
      return Optional.of(reason);
    }
    Optional<String> receipt = read(receiptFile(stage, output, sink));
    if (receipt.isEmpty() || read(file(sink, "state")).isEmpty()) {
      return Optional.of(
          new Reason(
              Kind.OUTPUT_MISSING, "its rows have not all been written to " + sink.describe()));
    }
    return receipt.get().equals(receipt(output, content))
        ? Optional.empty()
        : Optional.of(
            new Reason(
                Kind.DECLARATION_CHANGED,
                "the rows or options for " + sink.describe() + " changed"));
  }

  /** Sends all the rows of an output. */
  interface Write<T> {
    void to(Sink<T> sink) throws IOException, InterruptedException;
  }

  /** Writes rows to a sink. Phases with one target take turns. */
  <T> void write(Stage stage, Dataset output, String content, Write<T> write)
      throws IOException, InterruptedException {
    @SuppressWarnings("unchecked") // A pipe's sink is of the pipe's type.
    Sink<T> sink = (Sink<T>) requireNonNull(sinks.get(output));
    synchronized (requireNonNull(turns.get(sink.targetName()))) {
      String receipt = receiptFile(stage, output, sink);
      remove(receipt);
      write.to(sink);
      Optional<String> state = sink.state();
      if (state.isPresent()) {
        store(file(sink, "state"), digests.value(state.get()));
        store(receipt, receipt(output, content));
      }
    }
  }

  private String receipt(Dataset output, String content) {
    return content + " " + options.get(output);
  }

  private String receiptFile(Stage stage, Dataset output, Sink<?> sink) {
    String writer = stage.name() + "-" + stage.outputs().indexOf(output) + "-" + period;
    return file(sink, "sent/" + WorkFolder.safe(writer));
  }

  private String file(Sink<?> sink, String name) {
    return PathNames.child(work.sinks(), WorkFolder.safe(sink.describe()) + "/" + name);
  }

  private Optional<String> read(String file) throws IOException {
    Storage storage = work.storage();
    return storage.stat(file).isPresent()
        ? Optional.of(new String(storage.readAll(file), UTF_8))
        : Optional.empty();
  }

  /** A file cut short by a crash matches nothing, which only causes another write. */
  private void store(String file, String text) throws IOException {
    try (OutputStream out = work.storage().create(file)) {
      out.write(text.getBytes(UTF_8));
    }
    work.storage().sync(file);
    work.storage().sync(PathNames.parent(file));
  }

  private void remove(String path) throws IOException {
    if (work.storage().stat(path).isPresent()) {
      work.storage().delete(path);
      work.storage().sync(PathNames.parent(path));
    }
  }
}
