package tap;

import org.jspecify.annotations.Nullable;
import tap.internal.plan.CallSite;

/**
 * A pipeline was declared wrongly, or its run failed. The message says what, where and what to do.
 */
public class TapException extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** A failure with no other cause. */
  public TapException(String message) {
    super(message);
  }

  /** A failure and what was thrown to cause it. */
  public TapException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }

  /** For libraries: a mistake in a declaration, under the line of the user's call. */
  public static TapException declaration(String problem) {
    return new TapException(CallSite.here() + ": " + problem);
  }
}
