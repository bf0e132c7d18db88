package tap.internal.commit;

import java.io.IOException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import tap.internal.build.manifest.FileState;
import tap.internal.storage.BlockDigest;
import tap.spi.FileEntry;
import tap.spi.Storage;

/**
 * The digests of one output's files during one run. A part that is kept from the last run is the
 * same file in the old output and in the new, and is read once for both.
 */
final class PartDigests {
  private final Storage storage;
  private final Map<Long, FileState> byInode = new ConcurrentHashMap<>();

  PartDigests(Storage storage) {
    this.storage = storage;
  }

  /** Digests a staged file. */
  String ofStaged(FileEntry file) throws IOException {
    String digest = BlockDigest.of(storage, file);
    // A write in the tick of the last change leaves the change time alone, but shows in an older
    // modification time.
    if (file.modified() < file.changed()) {
      byInode.put(file.inode(), FileState.of("", file, digest));
    }
    return digest;
  }

  /** Returns whether a file holds the bytes that Tap wrote. */
  boolean isAsWritten(FileState written, FileEntry now) throws IOException {
    if (!now.isFile() || now.link() || written.size() != now.size()) {
      return false;
    }
    if (written.isUntouched(now)) {
      return true;
    }
    FileState staged = byInode.get(now.inode());
    return written
        .digest()
        .equals(
            staged != null && staged.isUntouched(now)
                ? staged.digest()
                : BlockDigest.of(storage, now));
  }
}
