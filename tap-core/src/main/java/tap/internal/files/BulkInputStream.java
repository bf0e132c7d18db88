package tap.internal.files;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;

/** A stream whose every read and skip goes through the one method that a subclass gives. */
abstract class BulkInputStream extends InputStream {
  private final Closeable underlying;

  BulkInputStream(Closeable underlying) {
    this.underlying = underlying;
  }

  @Override
  public abstract int read(byte[] target, int from, int length) throws IOException;

  @Override
  public int read() throws IOException {
    byte[] one = new byte[1];
    return readNBytes(one, 0, 1) == 1 ? one[0] & 0xFF : -1;
  }

  @Override
  public void close() throws IOException {
    underlying.close();
  }
}
