package tap.internal.build.input;

import java.io.FileNotFoundException;

/** An input does not hold its marker file yet, so its readers wait. */
public final class MissingMarkerException extends FileNotFoundException {
  private static final long serialVersionUID = 1;

  MissingMarkerException(String message) {
    super(message);
  }
}
