package tap.internal.exec.lowering;

import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import tap.format.Split;
import tap.internal.exec.Job;
import tap.internal.exec.StageResult;

/**
 * Counts the records of a stage's inputs that its jobs map or index. An input that is passed over
 * again is not counted again, nor is what the stage has stored for itself.
 */
final class InputCount {
  private final IdentityHashMap<List<Split<?>>, Long> sizes = new IdentityHashMap<>();
  private long total;

  /** Notes records that are no input of the stage. */
  void leaveOut(Flow.Stored inner, long records) {
    sizes.put(inner.splits(), records);
  }

  /** Adds what a job has read. */
  @SuppressWarnings("ReferenceEquality") // A source is known by its list of splits.
  void add(Flow flow, Job job, StageResult result) {
    long fresh = result.recordsIn();
    List<List<Split<?>>> unknown = new ArrayList<>();
    for (Flow.Scan scan : flow.scans()) {
      Long size = sizes.get(scan.source().splits());
      if (size == null) {
        unknown.add(scan.source().splits());
      } else {
        fresh -= size;
      }
    }
    if (!unknown.isEmpty() && unknown.stream().allMatch(splits -> splits == unknown.get(0))) {
      fresh /= unknown.size();
      sizes.put(unknown.get(0), fresh);
    }
    total += fresh;
    for (Map.Entry<Integer, Long> side : result.indexed().entrySet()) {
      if (sizes.putIfAbsent(job.sides().get(side.getKey()).splits(), side.getValue()) == null) {
        total += side.getValue();
      }
    }
  }

  long total() {
    return total;
  }
}
