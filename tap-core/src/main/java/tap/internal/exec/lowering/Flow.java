package tap.internal.exec.lowering;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tap.Pipe;
import tap.format.Split;
import tap.internal.exec.Job;
import tap.internal.plan.Grouping;
import tap.spi.FieldUse;
import tap.type.RecordType;

/**
 * The records of a dataset, as work that has not been started: a job that lacks only its output.
 */
record Flow(List<Scan> scans, @Nullable Tail tail) {
  /**
   * Stored records.
   *
   * @param use what must be read of them
   * @param changes how they change from run to run
   */
  record Stored(
      String name,
      List<Split<?>> splits,
      RecordType<?> type,
      FieldUse use,
      boolean skipsBadRecords,
      Changes changes) {}

  /** How an input changes, which decides what work on it is worth keeping. */
  enum Changes {
    /** Files come, go and change one by one. */
    BY_FILE,
    /** Splits of a connector come, go and change one by one. */
    BY_SPLIT,
    /** It is one file or table, which may stay as it is while another input changes. */
    AS_A_WHOLE,
    /** It changes whenever anything before it does. */
    ALWAYS
  }

  /** Stored records and the mappers that they go through. */
  record Scan(Stored source, List<Job.Mapping> chain) {}

  /** A shuffle that is not yet partitioned, and what follows it. */
  record Tail(
      Job.Scope scope,
      Grouping grouping,
      RecordType<?> output,
      Set<Pipe<?>> writes,
      List<Job.Mapping> after) {}

  static Flow of(Stored source) {
    return new Flow(List.of(new Scan(source, List.of())), null);
  }

  /** Whether the records can be read as they are. */
  boolean isStored() {
    return tail == null && scans.size() == 1 && scans.get(0).chain().isEmpty();
  }

  /** The size of the stored records that the flow starts from. */
  long bytes() {
    long bytes = 0;
    for (Scan scan : scans) {
      for (Split<?> split : scan.source().splits()) {
        bytes += split.bytes();
      }
    }
    return bytes;
  }

  /** The same records for a step that needs only some fields. Only a reader can save by that. */
  Flow needing(FieldUse use) {
    Stored all = scans.get(0).source();
    return isStored()
        ? of(
            new Stored(
                all.name(), all.splits(), all.type(), use, all.skipsBadRecords(), all.changes()))
        : this;
  }

  Flow then(Job.Mapping mapping) {
    if (tail != null) {
      return new Flow(
          scans,
          new Tail(
              tail.scope(),
              tail.grouping(),
              tail.output(),
              tail.writes(),
              plus(tail.after(), mapping)));
    }
    List<Scan> longer = new ArrayList<>();
    for (Scan scan : scans) {
      longer.add(new Scan(scan.source(), plus(scan.chain(), mapping)));
    }
    return new Flow(longer, null);
  }

  private static List<Job.Mapping> plus(List<Job.Mapping> chain, Job.Mapping mapping) {
    List<Job.Mapping> longer = new ArrayList<>(chain);
    longer.add(mapping);
    return longer;
  }
}
