package tap.s3;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedChannelException;
import java.nio.channels.NonWritableChannelException;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.NoSuchFileException;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.ResponseInputStream;
import software.amazon.awssdk.services.s3.model.GetObjectResponse;
import tap.spi.FileEntry;

/**
 * Reads one version of an object in ranges. The first reaches to where the reader expects to stop,
 * and any further ones start small and grow. A range that breaks off is asked for again from the
 * byte that was reached, so the end of the stream is always the end of the object.
 */
final class ObjectChannel implements SeekableByteChannel {
  private static final long FIRST_OVERRUN = 1 << 16;

  private final Bucket bucket;
  private final FileEntry file;
  private final long expectedEnd;
  private final @Nullable ObjectHeads heads;
  private @Nullable ResponseInputStream<GetObjectResponse> range;
  private long rangeEnd;
  private long overrun = FIRST_OVERRUN;
  private long position;
  private boolean open = true;

  ObjectChannel(Bucket bucket, FileEntry file, long expectedEnd, @Nullable ObjectHeads heads) {
    this.heads = heads;
    this.bucket = bucket;
    this.file = file;
    this.expectedEnd = expectedEnd;
  }

  @Override
  public int read(ByteBuffer target) throws IOException {
    if (!open) {
      throw new ClosedChannelException();
    } else if (!target.hasRemaining()) {
      return 0;
    } else if (position >= file.size()) {
      return -1;
    } else if (heads != null && position < ObjectHeads.HEAD_BYTES) {
      byte[] head = heads.of(file);
      int count = (int) Math.min(target.remaining(), head.length - position);
      target.put(head, (int) position, count);
      position += count;
      return count;
    }
    try {
      return bucket.requests().send("read", file.path(), () -> readSome(target));
    } catch (Requests.ConditionFailed replaced) {
      throw replacement();
    }
  }

  private int readSome(ByteBuffer target) throws IOException {
    int count = -1;
    try {
      ResponseInputStream<GetObjectResponse> in = range != null ? range : openRange();
      int wanted = (int) Math.min(target.remaining(), rangeEnd - position);
      if (target.hasArray()) {
        count = in.read(target.array(), target.arrayOffset() + target.position(), wanted);
        target.position(target.position() + Math.max(count, 0));
      } else {
        byte[] bytes = new byte[Math.min(wanted, 1 << 16)];
        count = in.read(bytes);
        target.put(bytes, 0, Math.max(count, 0));
      }
      if (count < 0) {
        throw new IOException("the answer was cut short at byte " + position);
      }
      position += count;
      return count;
    } finally {
      if (count < 0 || position == rangeEnd) {
        closeRange();
      }
    }
  }

  private ResponseInputStream<GetObjectResponse> openRange() throws IOException {
    rangeEnd = expectedEnd;
    if (position >= expectedEnd) {
      rangeEnd = position + overrun;
      overrun = Math.min(overrun * 4, file.size());
    }
    rangeEnd = Math.min(rangeEnd, file.size());
    String bytes = position + "-" + (rangeEnd - 1);
    ResponseInputStream<GetObjectResponse> opened =
        bucket
            .client()
            .getObject(
                r ->
                    r.bucket(bucket.name())
                        .key(bucket.key(file.path()))
                        .range("bytes=" + bytes)
                        .ifMatch(Bucket.quoted(file.version())));
    range = opened;
    // A store or cache that ignores a header must not pass off other bytes as these.
    if (!Bucket.unquoted(Requests.whole(opened.response().eTag())).equals(file.version())) {
      throw replacement();
    }
    String given = opened.response().contentRange();
    if (given == null ? position > 0 : !given.startsWith("bytes " + position + "-")) {
      throw new IOException("the store did not answer with the bytes " + bytes);
    }
    return opened;
  }

  private NoSuchFileException replacement() {
    return new NoSuchFileException(file.path(), null, "it was replaced after it was listed");
  }

  /** Only a range that was read to its end leaves its connection fit for another request. */
  private void closeRange() {
    ResponseInputStream<GetObjectResponse> closing = range;
    range = null;
    try (closing) {
      if (closing != null && position < rangeEnd) {
        closing.abort();
      }
    } catch (IOException | UncheckedIOException alreadyBroken) {
      // Nothing more is wanted from it.
    }
  }

  @Override
  public long position() {
    return position;
  }

  @Override
  public SeekableByteChannel position(long newPosition) {
    if (newPosition != position) {
      closeRange();
      position = newPosition;
      overrun = FIRST_OVERRUN;
    }
    return this;
  }

  @Override
  public long size() {
    return file.size();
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
  public void close() {
    open = false;
    closeRange();
  }
}
