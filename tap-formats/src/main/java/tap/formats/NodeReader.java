package tap.formats;

import java.io.Closeable;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** The top-level values of a JSON or EDN file. */
interface NodeReader extends Closeable {
  /**
   * The next value, or null at the end.
   *
   * @throws BadValue if the value is malformed, but reading can go on after it
   */
  @Nullable Node next() throws IOException, BadValue;

  /** The current value as the file has it. */
  String raw();

  String position();
}
