package tap.internal.build.resolve;

import java.io.IOException;

/** A listed file gave way to another, so a phase may have read some of each version. */
public final class InputReplacedException extends IOException {
  private static final long serialVersionUID = 1L;

  InputReplacedException(String path) {
    super("The input " + path + " was replaced or deleted while it was being read");
  }
}
