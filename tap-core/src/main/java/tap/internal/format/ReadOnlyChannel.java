package tap.internal.format;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.NonWritableChannelException;
import java.nio.channels.SeekableByteChannel;

/** A channel that refuses to write. */
public abstract class ReadOnlyChannel implements SeekableByteChannel {
  protected ReadOnlyChannel() {}

  /** One read from a stream into a buffer, with the result of {@link #read(ByteBuffer)}. */
  @SuppressWarnings("ByteBufferBackingArray") // guarded by hasArray
  protected static int transfer(InputStream in, ByteBuffer target) throws IOException {
    if (target.hasArray()) {
      int at = target.position();
      int count = in.read(target.array(), target.arrayOffset() + at, target.remaining());
      target.position(at + Math.max(count, 0));
      return count;
    }
    byte[] chunk = new byte[Math.min(target.remaining(), 1 << 16)];
    int count = in.read(chunk);
    target.put(chunk, 0, Math.max(count, 0));
    return count;
  }

  @Override
  public final int write(ByteBuffer source) {
    throw new NonWritableChannelException();
  }

  @Override
  public final SeekableByteChannel truncate(long size) {
    throw new NonWritableChannelException();
  }
}
