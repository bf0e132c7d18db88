package tap.spi;

import java.io.IOException;

/** A lease ran out, and another run took it. */
public final class LostLockException extends IOException {
  private static final long serialVersionUID = 1;

  /** The message names the lock. */
  public LostLockException(String message) {
    super(message);
  }
}
