package tap.internal.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Collections;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import tap.spi.Lock;
import tap.spi.Storage;

class LocalStorageTest {
  @Test
  void aFullDiskNamesTheFile() {
    OutputStream full =
        new OutputStream() {
          @Override
          public void write(int b) throws IOException {
            throw new IOException("No space left on device");
          }
        };
    assertThatThrownBy(() -> new NamedOutput(full, "out/part").write(1))
        .hasMessage("Cannot write out/part: No space left on device");
  }

  @Test
  @DisabledOnOs(OS.WINDOWS)
  void aFolderThatReplacesAReadOnlyOneCanStillBeMoved(@TempDir Path dir) throws IOException {
    Path old = Files.createDirectory(dir.resolve("old"));
    Path staged = Files.createDirectory(dir.resolve("staged"));
    Files.setPosixFilePermissions(old, PosixFilePermissions.fromString("r-xr-x---"));
    new LocalStorage().copyPermissions(old.toString(), staged.toString());
    assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(staged)))
        .isEqualTo("rwxr-x---");
  }

  @Test
  void aLockMayBeAskedForWhileItsHolderRemovesItAndItsFolder(@TempDir Path dir) throws Exception {
    Storage storage = new LocalStorage();
    String lock = dir + "/meta/lock";
    AtomicInteger holders = new AtomicInteger();
    Callable<Void> contend =
        () -> {
          for (int turn = 0; turn < 500; turn++) {
            Optional<Lock> taken = storage.tryLock(lock, "a run");
            if (taken.isEmpty()) {
              assertThat(storage.lockHolder(lock).orElse("a run")).isEqualTo("a run");
              continue;
            }
            assertThat(holders.incrementAndGet()).isEqualTo(1);
            taken.get().check();
            holders.decrementAndGet();
            taken.get().close();
            storage.deleteIfEmpty(dir + "/meta");
          }
          return null;
        };
    ExecutorService threads = Executors.newCachedThreadPool();
    try {
      for (Future<Void> each : threads.invokeAll(Collections.nCopies(4, contend))) {
        each.get();
      }
    } finally {
      threads.shutdown();
    }
    assertThat(dir).isEmptyDirectory();
  }
}
