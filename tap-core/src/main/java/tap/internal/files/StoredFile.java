package tap.internal.files;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.SeekableByteChannel;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tap.format.InputFile;
import tap.format.ReadContext;
import tap.internal.format.Compression;
import tap.spi.FileEntry;
import tap.spi.Storage;

/**
 * A file in a storage, up to the size it was listed with: what is appended later is left to the
 * next run, so that all splits see the same file.
 */
record StoredFile(Storage storage, FileEntry listed, @Nullable ReadProgress progress)
    implements InputFile {
  /** Tells a context of the bytes that are read in a split's own range. */
  static final class ReadProgress {
    private final ReadContext context;
    private final long start;
    private final long end;

    /** A format may look at bytes before it reads them, so the total is capped. */
    private long left;

    ReadProgress(ReadContext context, long start, long end) {
      this.context = context;
      this.start = start;
      this.end = end;
      this.left = end - start;
    }

    long end() {
      return end;
    }

    void read(long from, long to) {
      long own = Math.min(left, Math.min(to, end) - Math.max(from, start));
      if (own > 0) {
        left -= own;
        context.consumed(own);
      }
    }
  }

  StoredFile(Storage storage, FileEntry listed) {
    this(storage, listed, null);
  }

  @Override
  public String path() {
    return listed.path();
  }

  @Override
  public long size() {
    return listed.size();
  }

  @Override
  public Optional<String> version() {
    return Optional.of(listed.toString());
  }

  /** What a format reads: this file, or what it holds under its compression. */
  InputFile content(Compression compression) {
    return compression == Compression.NONE ? this : new DecompressedFile(compression, this);
  }

  @Override
  public boolean isRemote() {
    return storage.isObjectStore();
  }

  /** Progress belongs to the task's own thread, which a remote file's ranges are not read on. */
  @Override
  public int read(long offset, byte[] target, int from, int length) throws IOException {
    try (InputStream in = open(offset, offset + length, isRemote() ? null : progress)) {
      return in.readNBytes(target, from, length);
    }
  }

  @Override
  public InputStream open(long offset) throws IOException {
    return open(
        offset, progress != null && offset < progress.end() ? progress.end() : size(), progress);
  }

  private InputStream open(long offset, long expectedEnd, @Nullable ReadProgress progress)
      throws IOException {
    long size = size();
    SeekableByteChannel channel = storage.read(listed, expectedEnd);
    return new BulkInputStream(channel) {
      private long position = offset;
      private boolean positioned = offset == 0;

      @Override
      public int read(byte[] target, int from, int length) throws IOException {
        if (length == 0) {
          return 0;
        }
        if (position >= size) {
          return -1;
        }
        if (!positioned) {
          channel.position(offset);
          positioned = true;
        }
        // The JDK copies through a direct buffer as large as the request, and keeps that buffer.
        int wanted = (int) Math.min(Math.min(length, 1 << 20), size - position);
        int count = channel.read(ByteBuffer.wrap(target, from, wanted));
        if (progress != null) {
          progress.read(position, position + count);
        }
        position += Math.max(count, 0);
        return count;
      }
    };
  }
}
