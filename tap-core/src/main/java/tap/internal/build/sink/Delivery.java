package tap.internal.build.sink;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import tap.format.Format;
import tap.format.ReadContext;
import tap.format.RecordReader;
import tap.format.Sink;
import tap.format.Source;
import tap.format.Split;
import tap.format.TaskSink;
import tap.format.WriteContext;
import tap.internal.build.manifest.Manifest;
import tap.internal.build.manifest.Tally;
import tap.internal.build.work.OutputLocations;
import tap.internal.build.work.Scratch;
import tap.internal.commit.Inspection;
import tap.internal.files.SplitsReader;
import tap.internal.plan.Dataset;
import tap.internal.plan.Stage;
import tap.type.RecordType;

/** Hands the stored outputs of one stage to their sinks. */
public final class Delivery {
  /** A sink's work for each row far outweighs reading it, so its splits are small. */
  private static final long SPLIT_BYTES = 4L << 20;

  /** What a delivery needs of its run. */
  public interface Host {
    /**
     * Returns the rows of one of the stage's outputs, after a check that its lock is still held.
     */
    <T> Source<T> rows(int output) throws IOException;

    /**
     * Has the engine's tasks write the rows of an output in a format, and returns the counts and
     * the parts' bytes in order.
     */
    List<byte[]> writeInTasks(int output, Format format, WriteContext counts)
        throws IOException, InterruptedException;

    Scratch scratch();

    int threads();

    /** Returns the size of a split, or 0 for the standard one. */
    long splitBytes();
  }

  private final Sinks sinks;
  private final Stage stage;
  private final Host host;
  private final boolean onlyIfLacking;
  private final Map<String, Long> counters = new ConcurrentHashMap<>();
  private boolean written;

  /** With {@code onlyIfLacking}, a sink that is known to hold the rows is left alone. */
  public Delivery(Sinks sinks, Stage stage, Host host, boolean onlyIfLacking) {
    this.sinks = sinks;
    this.stage = stage;
    this.host = host;
    this.onlyIfLacking = onlyIfLacking;
  }

  /** Writes the sinks, and returns the stage's tally with what they counted. */
  public Tally deliver(List<Inspection> stored, Tally tally)
      throws IOException, InterruptedException {
    counters.putAll(tally.counters());
    for (int i = 0; i < stored.size(); i++) {
      Dataset output = stage.outputs().get(i);
      Manifest manifest = stored.get(i).manifest();
      if (OutputLocations.sinkOf(output) != null
          && manifest != null
          && (!onlyIfLacking || sinks.whyWrite(stage, output, manifest.content()).isPresent())) {
        write(i, output.type(), manifest.content(), tally);
        written = true;
      }
    }
    return new Tally(
        counters, tally.recordsIn(), tally.recordsOut(), tally.bytesIn(), tally.bytesOut());
  }

  private <T> void write(int index, RecordType<T> type, String content, Tally tally)
      throws IOException, InterruptedException {
    Source<T> source = host.rows(index);
    sinks.<T>write(
        stage,
        stage.outputs().get(index),
        content,
        sink -> {
          if (sink instanceof TaskSink<T> parallel) {
            writeInTasks(parallel, index);
          } else {
            writeHere(
                sink,
                source,
                type,
                stage.outputs().size() == 1 ? tally.recordsOut() : count(source, type));
          }
        });
  }

  private <T> void writeHere(Sink<T> sink, Source<T> source, RecordType<T> type, long size)
      throws IOException {
    List<Split<T>> splits =
        source.splits(type, host.splitBytes() > 0 ? host.splitBytes() : SPLIT_BYTES);
    Path scratch = host.scratch().newFolder();
    try {
      sink.write(new SinkRows<>(type, size, splits, scratch, host.threads(), counters));
    } finally {
      host.scratch().delete(scratch);
    }
  }

  private void writeInTasks(TaskSink<?> sink, int index) throws IOException, InterruptedException {
    String writeId = UUID.randomUUID().toString();
    Closeable abort = () -> sink.abort(writeId);
    try {
      List<String> receipts = new ArrayList<>();
      for (byte[] part :
          host.writeInTasks(
              index,
              new ReceiptFormat(sink, writeId),
              (name, n) -> counters.merge(name, n, Long::sum))) {
        receipts.add(new String(part, UTF_8));
      }
      sink.commit(writeId, receipts);
    } catch (IOException | InterruptedException | RuntimeException failure) {
      try (abort) {
        throw failure;
      }
    }
  }

  private static <T> long count(Source<T> source, RecordType<T> type) throws IOException {
    long count = 0;
    try (RecordReader<T> reader = new SplitsReader<>(source, type, ReadContext.STRICT)) {
      while (reader.next()) {
        count++;
      }
    }
    return count;
  }

  /** Returns whether any sink was written. */
  public boolean hasWritten() {
    return written;
  }
}
