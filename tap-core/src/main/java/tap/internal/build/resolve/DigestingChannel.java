package tap.internal.build.resolve;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SeekableByteChannel;
import tap.internal.format.ReadOnlyChannel;
import tap.internal.storage.BlockDigest;

/** A read-only channel that shows a digest what is read through it. */
final class DigestingChannel extends ReadOnlyChannel {
  private final SeekableByteChannel file;
  private final BlockDigest.Reader digest;
  private long position;

  DigestingChannel(SeekableByteChannel file, BlockDigest.Reader digest) {
    this.file = file;
    this.digest = digest;
  }

  @Override
  public int read(ByteBuffer target) throws IOException {
    int start = target.position();
    int count = file.read(target);
    if (count > 0) {
      digest.saw(position, target.slice(start, count));
      position += count;
    }
    return count;
  }

  @Override
  public long position() {
    return position;
  }

  @Override
  public SeekableByteChannel position(long newPosition) throws IOException {
    file.position(newPosition);
    position = newPosition;
    return this;
  }

  @Override
  public long size() throws IOException {
    return file.size();
  }

  @Override
  public boolean isOpen() {
    return file.isOpen();
  }

  @Override
  public void close() throws IOException {
    file.close();
  }
}
