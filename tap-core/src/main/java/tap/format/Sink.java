package tap.format;

import java.io.IOException;
import java.io.Serializable;
import java.util.Optional;
import tap.type.RecordType;

/**
 * An output that is not a file, such as a database table.
 *
 * <p>A phase's rows are staged first. The sink gets them only after the phase has succeeded, in the
 * process that called {@code run}, on either engine. Failing user code therefore writes nothing.
 *
 * <p>A sink's fields are its options: when they or its code change, it is written again. Mark a
 * field {@code transient} if it has no bearing on what is written.
 *
 * @param <T> the type of the rows
 */
public interface Sink<T> extends Serializable {

  /**
   * Names the target, such as {@code table shop.orders}. The name is shown, stored and used to tell
   * targets apart, so it must be stable and hold no password.
   */
  String describe();

  /**
   * Names the table or other store of which this sink may write only a share. Sinks with one target
   * take turns, and a source that {@linkplain Source#readsFrom reads it} is read after them.
   */
  default String targetName() {
    return describe();
  }

  /**
   * Checks that the target can take rows of this type. Called on each run before any data is read,
   * also on a dry run, so it must change nothing.
   *
   * @throws IOException with a message that says what to put right
   */
  default void check(RecordType<T> type) throws IOException {}

  /**
   * Returns a token that differs once the target has lost what was written to it: it was dropped,
   * created again or emptied, for example. Tap asks after each write and before the next run, and
   * writes again if the answers differ.
   *
   * @return empty if the sink cannot say; it is then written on every run
   */
  default Optional<String> state() throws IOException {
    return Optional.empty();
  }

  /**
   * Writes the rows, and returns once the target has them all. If this throws or the process dies,
   * the next run calls it again with all the rows, so writing a row twice must do no harm. An
   * interrupt of the calling thread asks it to stop.
   */
  void write(StagedRows<T> rows) throws IOException;
}
