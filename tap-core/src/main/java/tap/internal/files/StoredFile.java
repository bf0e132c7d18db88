package tap.internal.files;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.SeekableByteChannel;
import tap.format.InputFile;
import tap.internal.storage.Storage;

/**
 * A file in a storage, up to the size it was listed with: what is appended later is left to the
 * next run, so that all splits see the same file.
 */
record StoredFile(Storage storage, String path, long size) implements InputFile {

  @Override
  public InputStream open(long offset) throws IOException {
    SeekableByteChannel channel = storage.read(path);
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
        position += Math.max(count, 0);
        return count;
      }
    };
  }
}
