package tap.internal.hadoop;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.NonWritableChannelException;
import java.nio.channels.SeekableByteChannel;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;

/** A file of a Hadoop file system, open for reading. */
final class HadoopChannel implements SeekableByteChannel {
  private final FileSystem fs;
  private final Path path;
  private final FSDataInputStream in;
  private boolean open = true;

  HadoopChannel(FileSystem fs, Path path) throws IOException {
    this.fs = fs;
    this.path = path;
    in = fs.open(path);
  }

  @Override
  @SuppressWarnings("ByteBufferBackingArray") // guarded by hasArray
  public int read(ByteBuffer target) throws IOException {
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
  public long position() throws IOException {
    return in.getPos();
  }

  @Override
  public SeekableByteChannel position(long position) throws IOException {
    in.seek(position);
    return this;
  }

  @Override
  public long size() throws IOException {
    return fs.getFileStatus(path).getLen();
  }

  @Override
  public int write(ByteBuffer source) {
    throw new NonWritableChannelException();
  }

  @Override
  public SeekableByteChannel truncate(long size) {
    throw new NonWritableChannelException();
  }

  @Override
  public boolean isOpen() {
    return open;
  }

  @Override
  public void close() throws IOException {
    open = false;
    in.close();
  }
}
