package tap.s3;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.sync.RequestBody;

/**
 * The bytes of one request, kept so that it can be repeated. A task may write hundreds of
 * partitions at once, so all but small parts wait in a temporary file and not on the heap.
 */
final class PartBuffer implements Closeable {
  private static final int IN_MEMORY = 1 << 17;

  private final ByteArrayOutputStream memory = new ByteArrayOutputStream();
  private @Nullable FileChannel file;
  private long size;

  long size() {
    return size;
  }

  void write(byte[] bytes, int from, int length) throws IOException {
    if (memory.size() + length > IN_MEMORY) {
      spill().write(bytes, from, length);
    } else {
      memory.write(bytes, from, length);
    }
    size += length;
  }

  private OutputStream spill() throws IOException {
    if (file == null) {
      file = FileChannel.open(Files.createTempFile("tap-s3", null), READ, WRITE, DELETE_ON_CLOSE);
    }
    OutputStream out = Channels.newOutputStream(file);
    memory.writeTo(out);
    memory.reset();
    return out;
  }

  /** Ends writing, and returns a body that can be sent any number of times. */
  RequestBody body() throws IOException {
    FileChannel spilled = file;
    if (spilled == null) {
      return RequestBody.fromBytes(memory.toByteArray());
    }
    spill();
    return RequestBody.fromContentProvider(
        () -> fromStart(spilled), size, "application/octet-stream");
  }

  private static InputStream fromStart(FileChannel file) {
    try {
      return new FilterInputStream(Channels.newInputStream(file.position(0))) {
        @Override
        public void close() {}
      };
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public void close() throws IOException {
    if (file != null) {
      file.close();
    }
  }
}
