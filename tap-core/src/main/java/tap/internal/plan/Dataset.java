package tap.internal.plan;

import java.util.List;
import java.util.Set;
import tap.Pipe;
import tap.type.RecordType;

/** A pipe as planned. Datasets are compared by identity. */
public final class Dataset {
  private final String name;
  private final RecordType<?> type;
  private final Location location;
  private final Set<Pipe<?>> pipes;
  private final boolean skipsBadRecords;
  private final Timing timing;

  public Dataset(
      String name,
      RecordType<?> type,
      Location location,
      Set<Pipe<?>> pipes,
      boolean skipsBadRecords,
      Timing timing) {
    this.timing = timing;
    this.name = name;
    this.type = type;
    this.location = location;
    this.pipes = Set.copyOf(pipes);
    this.skipsBadRecords = skipsBadRecords;
  }

  /**
   * The path as the user wrote it, a connector's description, or for an intermediate its phase's
   * name (with a number for a further output), which is stable and unique but may hold any text.
   */
  public String name() {
    return name;
  }

  public RecordType<?> type() {
    return type;
  }

  public Location location() {
    return location;
  }

  /** The pipes by which user code may refer to this dataset. */
  public Set<Pipe<?>> pipes() {
    return pipes;
  }

  /** Whether readers pass over bad records, because a step before them has set those aside. */
  public boolean skipsBadRecords() {
    return skipsBadRecords;
  }

  public Timing timing() {
    return timing;
  }

  /** For an input, the outputs that this run must publish before it is listed. */
  public List<Dataset> after() {
    return timing.after();
  }

  @Override
  public String toString() {
    return name;
  }
}
