package tap.query;

import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.io.Serializable;

/** Code that a predicate applies to rows or groups. Each task has its own copy. */
public abstract sealed class Operation implements Serializable
    permits CascalogAggregator,
        CascalogBuffer,
        CascalogFilter,
        CascalogFunction,
        MergeableAggregator,
        ValueFunction {
  private static final long serialVersionUID = 1;

  Operation() {}

  /** Runs before a task's first row. */
  public void prepare(FlowProcess flowProcess, OperationCall call) {}

  /** Runs after a task's last row, unless the task failed. */
  public void cleanup(FlowProcess flowProcess, OperationCall call) {}

  /**
   * Refuses a predicate with the wrong number of fields, before any data is read. By default any
   * number will do.
   *
   * @throws IllegalArgumentException saying what the operation takes
   */
  protected void checkArity(int inputs, int outputs) {}

  /** For {@link #checkArity}: refuses, with "it takes" and then {@code what}, unless it fits. */
  protected static void takes(boolean fits, String what) {
    if (!fits) {
      throw new IllegalArgumentException("it takes " + what);
    }
  }

  /** Refuses what a task could not get a copy of. */
  final void checkSerializable() {
    try (ObjectOutputStream out = new ObjectOutputStream(OutputStream.nullOutputStream())) {
      out.writeObject(this);
    } catch (IOException e) {
      throw new IllegalArgumentException(
          "it holds or captures a "
              + e.getMessage()
              + ", which is not Serializable. Make the operation a static class, capture only"
              + " local values, or create that object in prepare",
          e);
    }
  }

  /** The name in plans and messages. */
  String label() {
    return label(getClass());
  }

  static String label(Class<?> type) {
    return type.isAnonymousClass() || type.isSynthetic() ? "anonymous" : type.getSimpleName();
  }
}
