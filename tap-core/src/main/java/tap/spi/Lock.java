package tap.spi;

import java.io.Closeable;
import java.io.IOException;

/** A held lock. It may be a lease, which its storage renews and which can be lost. */
public interface Lock extends Closeable {

  /**
   * Confirms that the lock is still held. Called before each step that publishes.
   *
   * @throws IOException if it was lost
   */
  void check() throws IOException;

  /** Releases the lock and removes its file. */
  @Override
  void close() throws IOException;
}
