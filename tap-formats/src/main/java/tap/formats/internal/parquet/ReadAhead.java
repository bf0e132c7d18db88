package tap.formats.internal.parquet;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.Arrays;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;
import tap.format.InputFile;

/**
 * Reads a column chunk of a remote file one window ahead of its reader, so that the requests for a
 * row group's columns wait side by side. A local file is read as it is asked for.
 */
final class ReadAhead {
  private static final int WINDOW_BYTES = 1 << 20;

  private final InputFile file;
  private long end;
  private byte[] window = {};
  private long windowStart;
  private @Nullable Future<byte[]> next;
  private long nextStart;

  private static final class Pool {
    static final ExecutorService THREADS =
        Executors.newFixedThreadPool(
            32,
            work -> {
              Thread thread = new Thread(work, "tap-read-ahead");
              thread.setDaemon(true);
              return thread;
            });
  }

  ReadAhead(InputFile file) {
    this.file = file;
  }

  /** Says which bytes are about to be read, in order. */
  void expect(long from, long to) {
    end = to;
    request(from);
  }

  private void request(long from) {
    if (next != null) {
      next.cancel(false);
      next = null;
    }
    if (file.isRemote() && from >= 0 && from < end) {
      int length = (int) Math.min(WINDOW_BYTES, end - from);
      nextStart = from;
      next =
          Pool.THREADS.submit(
              () -> {
                byte[] bytes = new byte[length];
                int count = file.read(from, bytes, 0, length);
                return count == length ? bytes : Arrays.copyOf(bytes, count);
              });
    }
  }

  /** As {@link InputFile#read}. */
  int read(long offset, byte[] target, int from, int length) throws IOException {
    int done = 0;
    while (done < length && reach(offset + done)) {
      int at = (int) (offset + done - windowStart);
      int count = Math.min(length - done, window.length - at);
      System.arraycopy(window, at, target, from + done, count);
      done += count;
    }
    if (done < length) {
      request(offset + length);
      done += file.read(offset + done, target, from + done, length - done);
    }
    return done;
  }

  /** Whether the window holds a position, once it has moved on to the next if that has it. */
  private boolean reach(long position) throws IOException {
    if (next != null && position >= nextStart && position < nextStart + WINDOW_BYTES) {
      window = await(next);
      windowStart = nextStart;
      request(windowStart + WINDOW_BYTES);
    }
    return position >= windowStart && position < windowStart + window.length;
  }

  private static byte[] await(Future<byte[]> request) throws IOException {
    try {
      return request.get();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new InterruptedIOException();
    } catch (ExecutionException e) {
      throw e.getCause() instanceof IOException failure ? failure : new IOException(e.getCause());
    }
  }
}
