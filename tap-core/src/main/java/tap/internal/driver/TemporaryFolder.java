package tap.internal.driver;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.UUID;
import tap.internal.storage.Storages;

/** A work folder that lasts only as long as its pipeline is in use. */
record TemporaryFolder(String path, Storages storages) {

  /** A new folder on the default file system. On this machine only its owner can read it. */
  static TemporaryFolder create(Storages storages) {
    try {
      String path =
          storages.isLocal("/")
              ? Files.createTempDirectory("tap-").toString()
              : "/tmp/tap-" + UUID.randomUUID();
      return new TemporaryFolder(path, storages);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  void delete() throws IOException {
    storages.of(path).delete(path);
  }
}
