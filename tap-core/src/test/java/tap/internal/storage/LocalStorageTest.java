package tap.internal.storage;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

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
}
