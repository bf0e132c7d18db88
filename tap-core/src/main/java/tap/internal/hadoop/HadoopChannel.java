package tap.internal.hadoop;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SeekableByteChannel;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import tap.internal.format.ReadOnlyChannel;

/** A file of a Hadoop file system, open for reading. */
final class HadoopChannel extends ReadOnlyChannel {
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
  public int read(ByteBuffer target) throws IOException {
    return transfer(in, target);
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
  public boolean isOpen() {
    return open;
  }

  @Override
  public void close() throws IOException {
    open = false;
    in.close();
  }
}
