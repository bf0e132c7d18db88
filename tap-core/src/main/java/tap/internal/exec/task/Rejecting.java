package tap.internal.exec.task;

import tap.format.FormatException;
import tap.format.ReadContext;
import tap.format.Rejected;

/** Writes an input's bad records to the pipe that the user named for them. */
public final class Rejecting implements ReadContext {
  public static final String COUNTER = "rejected records";

  private final TaskState task;
  private final Downstream rejects;
  private final long max;
  private long count;

  Rejecting(TaskState task, Downstream rejects, long max) {
    this.task = task;
    this.rejects = rejects;
    this.max = max;
  }

  @Override
  public void count(String name, long n) {} // The phases that read the good records count these.

  @Override
  public void reject(FormatException problem, String rawText) throws FormatException {
    if (++count > max) {
      throw new FormatException(
          problem.path(), problem.position(), problem.reason() + " (" + tooMany(max) + ")");
    }
    task.count(COUNTER, 1);
    try {
      rejects.write(new Rejected(problem.path(), problem.position(), problem.reason(), rawText));
    } catch (Exception e) {
      throw task.fail(task.job.name(), "while keeping a bad record", e);
    }
  }

  public static String tooMany(long max) {
    return "more than " + max + " bad records. Fix the input, or raise the maximum in rejects(...)";
  }
}
