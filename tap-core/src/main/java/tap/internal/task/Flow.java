package tap.internal.task;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tap.format.Split;
import tap.internal.plan.Grouping;
import tap.internal.plan.Handle;
import tap.type.RecordType;

/**
 * The records of a dataset, as work that has not been started: a job that lacks only its output.
 */
record Flow(List<Strand> strands, @Nullable Tail tail) {
  /** Stored records and the mappers that they go through. */
  record Strand(List<Split<?>> splits, List<Job.Mapping> chain, boolean skipsBadRecords) {}

  /** A shuffle that is not yet partitioned, and what follows it. */
  record Tail(
      Job.Scope scope,
      Grouping grouping,
      RecordType<?> output,
      Set<Handle> writes,
      List<Job.Mapping> after) {}

  static Flow of(List<? extends Split<?>> splits, boolean skipsBadRecords) {
    return new Flow(List.of(new Strand(List.copyOf(splits), List.of(), skipsBadRecords)), null);
  }

  /** Whether the records can be read as they are. */
  boolean isStored() {
    return tail == null && strands.size() == 1 && strands.get(0).chain().isEmpty();
  }

  /** The size of the stored records that the flow starts from. */
  long bytes() {
    long bytes = 0;
    for (Strand strand : strands) {
      for (Split<?> split : strand.splits()) {
        bytes += split.bytes();
      }
    }
    return bytes;
  }

  Flow then(Job.Mapping mapping) {
    if (tail != null) {
      return new Flow(
          strands,
          new Tail(
              tail.scope(),
              tail.grouping(),
              tail.output(),
              tail.writes(),
              plus(tail.after(), mapping)));
    }
    List<Strand> longer = new ArrayList<>();
    for (Strand strand : strands) {
      longer.add(
          new Strand(strand.splits(), plus(strand.chain(), mapping), strand.skipsBadRecords()));
    }
    return new Flow(longer, null);
  }

  private static List<Job.Mapping> plus(List<Job.Mapping> chain, Job.Mapping mapping) {
    List<Job.Mapping> longer = new ArrayList<>(chain);
    longer.add(mapping);
    return longer;
  }
}
