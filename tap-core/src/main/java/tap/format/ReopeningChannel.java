package tap.format;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.SeekableByteChannel;
import org.jspecify.annotations.Nullable;
import tap.internal.format.ReadOnlyChannel;

/** Random access to a file that offers only streams: a jump opens a new one. */
final class ReopeningChannel extends ReadOnlyChannel {
  private final InputFile file;
  private @Nullable InputStream stream;
  private long position;
  private boolean open = true;

  ReopeningChannel(InputFile file) {
    this.file = file;
  }

  @Override
  public int read(ByteBuffer target) throws IOException {
    if (!open) {
      throw new ClosedChannelException();
    }
    if (!target.hasRemaining()) {
      return 0;
    }
    if (stream == null) {
      stream = file.open(position);
    }
    int count = transfer(stream, target);
    position += Math.max(count, 0);
    return count;
  }

  @Override
  public long position() {
    return position;
  }

  @Override
  public SeekableByteChannel position(long newPosition) throws IOException {
    if (newPosition != position) {
      closeStream();
      position = newPosition;
    }
    return this;
  }

  @Override
  public long size() throws IOException {
    return file.size();
  }

  @Override
  public boolean isOpen() {
    return open;
  }

  @Override
  public void close() throws IOException {
    open = false;
    closeStream();
  }

  private void closeStream() throws IOException {
    if (stream != null) {
      stream.close();
      stream = null;
    }
  }
}
