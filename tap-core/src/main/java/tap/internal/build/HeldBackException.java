package tap.internal.build;

import java.io.IOException;

/** A stage must not start, because a period or a late input that it reads is not ready. */
public final class HeldBackException extends IOException {
  private static final long serialVersionUID = 1;

  private final String origin;
  private final boolean waits;

  private HeldBackException(String message, String origin, boolean waits) {
    super(message);
    this.origin = origin;
    this.waits = waits;
  }

  /** Behind an earlier period, given as in {@code 2026-12-02, which failed}. */
  public static HeldBackException behind(String origin, boolean waits) {
    return new HeldBackException("it builds on " + origin, origin, waits);
  }

  public static HeldBackException awaiting(String input) {
    return new HeldBackException(input, "", true);
  }

  /** The earlier period at the root of it, or "". */
  public String origin() {
    return origin;
  }

  /** Whether nothing went wrong, and a later run may find all in place. */
  public boolean waits() {
    return waits;
  }
}
