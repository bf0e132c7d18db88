package tap.s3;

import java.io.Closeable;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.services.s3.model.CompletedPart;

/**
 * Writes an object, which appears when the stream is closed. A small one is a single request. Of a
 * large one, each part is sent while the next is written. After a failure nothing appears.
 */
final class ObjectUpload extends OutputStream {
  /** An object has at most 10,000 parts, so their size doubles after each so many. */
  private static final int PARTS_OF_ONE_SIZE = 1000;

  private static final long MAX_PART_BYTES = 5L << 30;

  private final Bucket bucket;
  private final String path;
  private final long firstPartBytes;
  private final Leases leases;
  private final List<CompletedPart> parts = new ArrayList<>();
  private PartBuffer buffer = new PartBuffer();
  private @Nullable MultipartUpload upload;
  private @Nullable Future<CompletedPart> sending;
  private int started;
  private long size;
  private boolean failed;
  private boolean closed;

  ObjectUpload(Bucket bucket, String path, long firstPartBytes, Leases leases) {
    this.bucket = bucket;
    this.path = path;
    this.firstPartBytes = firstPartBytes;
    this.leases = leases;
  }

  @Override
  public void write(int value) throws IOException {
    write(new byte[] {(byte) value}, 0, 1);
  }

  @Override
  public void write(byte[] bytes, int from, int length) throws IOException {
    if (failed || closed) {
      throw new IOException("The upload of " + path + (failed ? " has failed" : " is closed"));
    }
    failed = true;
    for (int done = 0; done < length; ) {
      long room =
          Math.min(MAX_PART_BYTES, firstPartBytes << (started / PARTS_OF_ONE_SIZE)) - buffer.size();
      if (room == 0) {
        sendPart();
      } else {
        int count = (int) Math.min(Math.min(room, 1 << 20), length - done);
        buffer.write(bytes, from + done, count);
        done += count;
      }
    }
    size += length;
    failed = false;
  }

  private MultipartUpload sendPart() throws IOException {
    MultipartUpload open = upload != null ? upload : MultipartUpload.start(bucket, path);
    upload = open;
    awaitPart();
    PartBuffer full = buffer;
    int number = ++started;
    buffer = new PartBuffer();
    sending =
        Transfers.start(
            () -> {
              try (full) {
                return open.send(number, full.body());
              }
            });
    return open;
  }

  private void awaitPart() throws IOException {
    Future<CompletedPart> part = sending;
    sending = null;
    if (part != null) {
      parts.add(Transfers.await(part));
    }
  }

  @Override
  public void close() throws IOException {
    if (closed) {
      return;
    }
    closed = true;
    Closeable cleanUp = this::cleanUp;
    try (cleanUp) {
      if (failed) {
        throw new IOException("The upload of " + path + " has failed");
      } else if (upload == null) {
        RequestBody body = buffer.body();
        bucket
            .requests()
            .send(
                "write",
                path,
                () -> {
                  leases.confirm();
                  return bucket
                      .client()
                      .putObject(r -> r.bucket(bucket.name()).key(bucket.key(path)), body);
                });
      } else {
        MultipartUpload open = sendPart();
        awaitPart();
        leases.confirm();
        open.complete(parts, size);
        upload = null;
      }
    }
  }

  private void cleanUp() throws IOException {
    buffer.close();
    if (sending != null) {
      sending.cancel(true);
    }
    if (upload != null) {
      upload.abort();
    }
  }
}
