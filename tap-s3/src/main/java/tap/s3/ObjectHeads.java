package tap.s3;

import java.io.IOException;
import java.nio.channels.Channels;
import java.util.LinkedHashMap;
import java.util.Map;
import tap.spi.FileEntry;

/**
 * The first bytes of the objects that were read last. Formats look at them several times, and each
 * split does, so without this a small object would cost several requests.
 */
final class ObjectHeads {
  static final int HEAD_BYTES = 1 << 17;

  private static final int OBJECTS = 32;

  private final Bucket bucket;
  private final Map<FileEntry, byte[]> recent = new LinkedHashMap<>(OBJECTS, 0.75f, true);

  ObjectHeads(Bucket bucket) {
    this.bucket = bucket;
  }

  byte[] of(FileEntry file) throws IOException {
    byte[] head;
    synchronized (recent) {
      head = recent.get(file);
    }
    if (head == null) {
      head = new byte[(int) Math.min(HEAD_BYTES, file.size())];
      try (ObjectChannel channel = new ObjectChannel(bucket, file, head.length, null)) {
        Channels.newInputStream(channel).readNBytes(head, 0, head.length);
      }
      synchronized (recent) {
        recent.put(file, head);
        if (recent.size() > OBJECTS) {
          recent.remove(recent.keySet().iterator().next());
        }
      }
    }
    return head;
  }
}
