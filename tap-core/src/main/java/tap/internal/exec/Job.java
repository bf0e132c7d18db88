package tap.internal.exec;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tap.BaseMapper;
import tap.Pipe;
import tap.format.Pushdown;
import tap.format.Split;
import tap.internal.exec.shuffle.Partitioner;
import tap.internal.files.PartFiles;
import tap.internal.plan.Grouping;
import tap.internal.plan.Recipe;
import tap.type.RecordType;

/**
 * One pass of map tasks and, if it has a shuffle, one of reduce tasks. A map-only job writes a part
 * for each unit, and any other job a part for each partition, so every engine writes the same
 * parts.
 *
 * @param units the input in order; a unit is never divided between tasks
 * @param further outputs that user code writes by naming their pipe
 * @param reuse null if no work may be kept
 */
public record Job(
    String name,
    List<Branch> branches,
    List<Unit> units,
    @Nullable Shuffle shuffle,
    PartFiles<?> output,
    List<Outlet> further,
    Map<String, String> settings,
    @Nullable Reuse reuse)
    implements Serializable {

  /**
   * How the records of one input are read and mapped.
   *
   * @param maxRejects not negative if the job's output is the input's bad records
   * @param filters how many of the first mappers only pass records on, unchanged, or drop them;
   *     negative if the reader may not leave any record out
   */
  public record Branch(
      List<Mapping> chain, boolean skipsBadRecords, long maxRejects, Pushdown pushdown, int filters)
      implements Serializable {}

  /**
   * What a job's kept work is known by.
   *
   * @param job names the job among its pipeline's, and stays the same from run to run
   * @param key describes all that the work on a split depends on, apart from the split
   */
  public record Reuse(String job, String key) implements Serializable {}

  /** Consecutive splits. {@code part} is the unit's rank in the job. */
  public record Unit(int part, List<Slice> slices) implements Serializable {
    public long bytes() {
      long bytes = 0;
      for (Slice slice : slices) {
        bytes += slice.split().bytes();
      }
      return bytes;
    }
  }

  /**
   * A split, the branch that it belongs to, and its rank among all the job's splits.
   *
   * @param file names the splits that change together: a file's, or one of a connector's
   */
  public record Slice(int branch, int index, Split<?> split, String file) implements Serializable {}

  /**
   * One mapper in a chain.
   *
   * @param output the type that it writes
   * @param writes the pipes by which it may name that output
   */
  public record Mapping(
      Scope scope, Recipe<BaseMapper<?, ?>> code, RecordType<?> output, Set<Pipe<?>> writes)
      implements Serializable {}

  /** What one declared phase gives its code. */
  public record Scope(String phase, Map<String, String> parameters, List<Side> sides)
      implements Serializable {}

  /** A side input. */
  public record Side(
      Set<Pipe<?>> pipes,
      RecordType<?> type,
      List<Split<?>> splits,
      boolean skipsBadRecords,
      Pushdown pushdown)
      implements Serializable {}

  /** A further output. */
  public record Outlet(Set<Pipe<?>> pipes, PartFiles<?> files) implements Serializable {}

  /**
   * The shuffle and the reduce side.
   *
   * @param output the type of what comes out of each group
   * @param writes the pipes by which the reducer may name its output
   * @param after fused steps that follow the reducer
   */
  public record Shuffle(
      Scope scope,
      Grouping grouping,
      Partitioner partitioner,
      RecordType<?> output,
      Set<Pipe<?>> writes,
      List<Mapping> after)
      implements Serializable {}

  /** The same job with its groups dealt in another way. */
  public Job partitionedBy(Partitioner partitioner) {
    Shuffle old = Objects.requireNonNull(shuffle);
    Shuffle dealt =
        new Shuffle(
            old.scope(), old.grouping(), partitioner, old.output(), old.writes(), old.after());
    return new Job(name, branches, units, dealt, output, further, settings, reuse);
  }

  /** The same job with each of its outputs in a numbered folder inside another. */
  public Job writingIn(String folder) {
    List<Outlet> moved = new ArrayList<>();
    for (Outlet outlet : further) {
      moved.add(new Outlet(outlet.pipes(), outlet.files().in(folder + "/" + (moved.size() + 1))));
    }
    return new Job(
        name, branches, units, shuffle, output.in(folder + "/0"), moved, settings, reuse);
  }

  public long inputBytes() {
    long bytes = 0;
    for (Unit unit : units) {
      bytes += unit.bytes();
    }
    return bytes;
  }

  /** Every side input that any of the job's code may read. */
  public List<Side> sides() {
    List<Mapping> mappings = new ArrayList<>();
    List<Side> sides = new ArrayList<>();
    for (Branch branch : branches) {
      mappings.addAll(branch.chain());
    }
    if (shuffle != null) {
      mappings.addAll(shuffle.after());
      sides.addAll(shuffle.scope().sides());
    }
    for (Mapping mapping : mappings) {
      sides.addAll(mapping.scope().sides());
    }
    return sides;
  }
}
