package tap.formats.internal.nested;

import java.io.Closeable;
import java.io.IOException;
import org.jspecify.annotations.Nullable;
import tap.internal.format.BadValue;

/** The top-level values of a JSON or EDN file. */
public interface NodeReader extends Closeable {
  /**
   * The next value, or null at the end.
   *
   * @throws BadValue if the value is malformed, but reading can go on after it
   */
  @Nullable NestedValue next() throws IOException, BadValue;

  /** The current value as the file has it. */
  String raw();

  String position();
}
