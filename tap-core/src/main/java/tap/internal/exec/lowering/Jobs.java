package tap.internal.exec.lowering;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tap.Partitioning;
import tap.format.Split;
import tap.internal.exec.Job;
import tap.internal.exec.StageWorkspace;
import tap.internal.exec.shuffle.Partitioner;
import tap.internal.exec.task.RangeSampler;
import tap.internal.files.PartFiles;
import tap.internal.plan.Grouping;

/** Cuts a flow into units and partitions. Only the input decides how, never the machine. */
final class Jobs {
  private static final long SPLIT_BYTES = 16L << 20;
  // Beyond this many splits, small ones share a unit, and so a part file.
  private static final int MAX_SINGLE_UNITS = 1024;
  private static final int MAX_PARTITIONS = 1024;
  // With tiny splits, which only tests ask for.
  private static final int MAX_TINY_PARTITIONS = 8;
  private static final int SHRINKING_BY_COMBINING = 4;

  private final StageWorkspace workspace;

  Jobs(StageWorkspace workspace) {
    this.workspace = workspace;
  }

  long splitBytes() {
    return workspace.splitBytes() > 0 ? workspace.splitBytes() : SPLIT_BYTES;
  }

  Job make(
      String name,
      Flow flow,
      long maxRejects,
      PartFiles<?> output,
      List<Job.Outlet> further,
      Job.@Nullable Reuse reuse)
      throws IOException {
    List<Job.Branch> branches = new ArrayList<>();
    List<Job.Slice> slices = new ArrayList<>();
    for (Flow.Scan scan : flow.scans()) {
      Flow.Stored source = scan.source();
      for (Split<?> split : source.splits()) {
        String file = source.changes() == Flow.Changes.BY_SPLIT ? split.id() : split.path();
        slices.add(new Job.Slice(branches.size(), slices.size(), split, file));
      }
      branches.add(Pushdowns.branch(scan, maxRejects));
    }
    Job.Reuse key = isWorthKeeping(flow, slices) ? reuse : null;
    Flow.Tail tail = flow.tail();
    if (tail == null) {
      return new Job(
          name, branches, units(slices), null, output, further, workspace.settings(), key);
    }
    int partitions = partitions(tail.grouping(), flow.bytes());
    Job.Shuffle hashed =
        new Job.Shuffle(
            tail.scope(),
            tail.grouping(),
            new Partitioner.Hash(partitions),
            tail.output(),
            tail.writes(),
            tail.after());
    Job job =
        new Job(name, branches, units(slices), hashed, output, further, workspace.settings(), key);
    return partitions > 1 && tail.grouping().partitioning() == Partitioning.RANGE
        ? job.partitionedBy(RangeSampler.ranges(job, partitions, workspace.scratch()))
        : job;
  }

  /** Work on a lone file is of no use once that file changes, unless others may join it. */
  private static boolean isWorthKeeping(Flow flow, List<Job.Slice> slices) {
    List<Flow.Changes> changes =
        flow.scans().stream().map(scan -> scan.source().changes()).toList();
    return !slices.isEmpty()
        && !changes.contains(Flow.Changes.ALWAYS)
        && !changes.equals(List.of(Flow.Changes.AS_A_WHOLE))
        && slices.stream().allMatch(slice -> slice.split().contentVersion().isPresent());
  }

  private List<Job.Unit> units(List<Job.Slice> slices) {
    long packed = slices.size() > MAX_SINGLE_UNITS ? splitBytes() : 0;
    List<Job.Unit> units = new ArrayList<>();
    int start = 0;
    long bytes = 0;
    for (int i = 0; i < slices.size(); i++) {
      // Opening a file costs about as much as reading this many bytes.
      bytes += slices.get(i).split().bytes() + 16_384;
      if (bytes >= packed || i == slices.size() - 1) {
        units.add(new Job.Unit(units.size(), List.copyOf(slices.subList(start, i + 1))));
        start = i + 1;
        bytes = 0;
      }
    }
    return units;
  }

  /** A power of two that gives each partition at most about a split's worth of records. */
  private int partitions(Grouping grouping, long bytes) {
    long each = splitBytes() * (grouping.combines() ? SHRINKING_BY_COMBINING : 1);
    int most = splitBytes() < 1 << 16 ? MAX_TINY_PARTITIONS : MAX_PARTITIONS;
    int partitions = 1;
    while (grouping.partitioning() != Partitioning.SINGLE
        && partitions < most
        && bytes / partitions > each) {
      partitions *= 2;
    }
    return partitions;
  }
}
