package tap.internal.plan;

import java.io.Serializable;

/** The part of a pipe that travels with user code into a task. */
public abstract class PipeReference implements Serializable {
  private static final long serialVersionUID = 1;

  protected final Handle handle = Handle.create();

  protected PipeReference() {}
}
