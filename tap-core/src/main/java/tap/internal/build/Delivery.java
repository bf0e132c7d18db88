package tap.internal.build;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import tap.format.ReadContext;
import tap.format.RecordReader;
import tap.format.Source;
import tap.internal.build.manifest.Tally;
import tap.internal.commit.Inspection;
import tap.internal.commit.OutputLocation;
import tap.internal.plan.Dataset;
import tap.internal.plan.Stage;
import tap.type.RecordType;

/** Hands the stored outputs of one stage to their sinks. */
final class Delivery {
  /** A sink's work for each row far outweighs reading it, so its splits are small. */
  private static final long SPLIT_BYTES = 4L << 20;

  private final RunContext context;
  private final Stage stage;
  private final List<OutputLocation> places;
  private final boolean onlyIfLacking;
  private boolean written;

  /** With {@code onlyIfLacking}, a sink that is known to hold the rows is left alone. */
  Delivery(RunContext context, Stage stage, List<OutputLocation> places, boolean onlyIfLacking) {
    this.context = context;
    this.stage = stage;
    this.places = places;
    this.onlyIfLacking = onlyIfLacking;
  }

  /** Writes the sinks, and returns the stage's tally with what they counted. */
  Tally deliver(List<Inspection> stored, Tally tally) throws IOException {
    Map<String, Long> counters = new ConcurrentHashMap<>(tally.counters());
    for (int i = 0; i < places.size(); i++) {
      Dataset output = stage.outputs().get(i);
      if (Sinks.sinkOf(output) != null && stored.get(i).manifest() != null) {
        String content = requireNonNull(stored.get(i).manifest()).content();
        if (!onlyIfLacking || context.sinks().whyWrite(stage, output, content).isPresent()) {
          write(i, output.type(), stored.get(i), tally, counters);
        }
      }
    }
    return new Tally(
        counters, tally.recordsIn(), tally.recordsOut(), tally.bytesIn(), tally.bytesOut());
  }

  private <T> void write(
      int index, RecordType<T> type, Inspection stored, Tally tally, Map<String, Long> counters)
      throws IOException {
    Settings settings = context.settings();
    Dataset output = stage.outputs().get(index);
    OutputLocation place = places.get(index);
    Source<T> source =
        Sources.stored(settings.storages(), output, place, place.path(), stored.files());
    long size = places.size() == 1 ? tally.recordsOut() : count(source, type);
    long splitBytes = settings.splitBytes() > 0 ? settings.splitBytes() : SPLIT_BYTES;
    Path scratch = context.scratch().newFolder();
    try {
      context.locks().check(places);
      SinkRows<T> rows =
          new SinkRows<>(
              type, size, source.splits(type, splitBytes), scratch, settings.threads(), counters);
      context.sinks().write(stage, output, requireNonNull(stored.manifest()).content(), rows);
      written = true;
    } finally {
      context.scratch().delete(scratch);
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

  boolean hasWritten() {
    return written;
  }
}
