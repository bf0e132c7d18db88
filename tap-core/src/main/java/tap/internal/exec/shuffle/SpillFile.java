package tap.internal.exec.shuffle;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * A temporary file that one thread appends to and any thread then reads. It is created on the first
 * write, and gone once closed.
 */
public final class SpillFile implements Closeable {
  private static final AtomicLong NEXT = new AtomicLong();
  // The JDK keeps a native buffer as large as the largest transfer of each thread.
  private static final int MAX_TRANSFER = 1 << 20;

  private final Path folder;
  private @Nullable FileChannel channel;
  private long size;

  public SpillFile(Path folder) {
    this.folder = folder;
  }

  public long size() {
    return size;
  }

  public void append(byte[] bytes, int from, int length) throws IOException {
    if (channel == null) {
      Path file = Files.createDirectories(folder).resolve("spill-" + NEXT.getAndIncrement());
      channel = FileChannel.open(file, CREATE_NEW, READ, WRITE, DELETE_ON_CLOSE);
    }
    try {
      for (int done = 0; done < length; ) {
        ByteBuffer piece =
            ByteBuffer.wrap(bytes, from + done, Math.min(length - done, MAX_TRANSFER));
        done += channel.write(piece, size + done);
      }
    } catch (IOException e) {
      throw new IOException(
          "cannot spill to " + folder + ": " + e.getMessage() + ". Free space, or use --work-dir",
          e);
    }
    size += length;
  }

  public void read(long position, byte[] bytes, int from, int length) throws IOException {
    for (int done = 0; done < length; ) {
      ByteBuffer piece = ByteBuffer.wrap(bytes, from + done, Math.min(length - done, MAX_TRANSFER));
      int count = Objects.requireNonNull(channel).read(piece, position + done);
      if (count < 0) {
        throw new EOFException("a spill file in " + folder + " was cut short");
      }
      done += count;
    }
  }

  /** Appends a record that is too large to be copied into a buffer first. */
  void appendFrame(byte[] bytes, int from, int groupLength, int sortLength, int valueLength)
      throws IOException {
    byte[] header = new byte[RecordCursor.MAX_HEADER];
    append(header, 0, RecordCursor.header(header, 0, groupLength, sortLength, valueLength));
    append(bytes, from, groupLength + sortLength + valueLength);
  }

  /** Appends zeros and maps them. Writing them first turns a full disk into a plain exception. */
  ByteBuffer map(int length) throws IOException {
    long start = size;
    byte[] zeros = new byte[Math.min(length, 1 << 16)];
    while (size < start + length) {
      append(zeros, 0, (int) Math.min(zeros.length, start + length - size));
    }
    return Objects.requireNonNull(channel).map(FileChannel.MapMode.READ_WRITE, start, length);
  }

  /** Starts again from the beginning. */
  void rewind() {
    size = 0;
  }

  @Override
  public void close() throws IOException {
    if (channel != null) {
      channel.close();
      channel = null;
    }
    size = 0;
  }
}
