package tap.testing;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static tap.testing.TapAssertions.assertRows;
import static tap.testing.TapAssertions.assertRun;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.NoSuchFileException;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import tap.Phase;
import tap.Pipe;
import tap.spi.FileEntry;
import tap.spi.Lock;
import tap.spi.Storage;

/** The tests that every {@link Storage} that holds outputs must pass. */
@ExtendWith(WorkspaceExtension.class)
public abstract class StorageContract {
  /** For subclasses. */
  protected StorageContract() {}

  /** Opens the storage. Each call stands for another process. */
  protected abstract Storage storage() throws IOException;

  /** A path at which nothing is, spelled as a pipe would spell it. */
  protected abstract String newFolder() throws IOException;

  @Test
  void filesAndFoldersAreFoundUnderAnyName() throws IOException {
    Storage storage = storage();
    String folder = newFolder();
    List<String> names = List.of(".hidden", "a", "a-b", "odd +%20&=#?'~");
    for (String name : names) {
      write(storage, folder + "/" + name, name);
    }
    write(storage, folder + "/a=b/c/empty", "");
    for (String name : names) {
      FileEntry file = storage.stat(folder + "/" + name).orElseThrow();
      assertTrue(file.isFile(), name);
      assertEquals(name.length(), file.size());
      assertEquals(name, text(storage, file.path()));
    }
    assertTrue(storage.stat(folder + "/a=b").orElseThrow().isFolder());
    assertEquals(Optional.empty(), storage.stat(folder + "/a="));
    assertThrows(NoSuchFileException.class, () -> storage.readAll(folder + "/absent"));
    assertRows(names(storage.list(folder))).are(".hidden", "a", "a-b", "a=b", names.get(3));
    storage.listTree(folder + "/a=b").ifPresent(files -> assertRows(names(files)).are("empty"));
  }

  @Test
  void aFileIsReadFromAnyPositionAndPastTheExpectedEnd() throws IOException {
    Storage storage = storage();
    String path = newFolder() + "/file";
    byte[] bytes = new byte[300_000];
    new Random(1).nextBytes(bytes);
    try (OutputStream out = storage.create(path)) {
      out.write(bytes, 0, 10);
      out.write(bytes, 10, bytes.length - 10);
    }
    try (SeekableByteChannel channel = storage.read(storage.stat(path).orElseThrow(), 1000)) {
      for (int position : new int[] {999, bytes.length, 0}) {
        assertArrayEquals(
            Arrays.copyOfRange(bytes, position, bytes.length),
            Channels.newInputStream(channel.position(position)).readAllBytes());
      }
    }
  }

  @Test
  void aVersionPinsTheBytes() throws IOException {
    Storage storage = storage();
    String path = newFolder() + "/file";
    write(storage, path, "old");
    FileEntry old = storage.stat(path).orElseThrow();
    write(storage, path, "new");
    if (!old.version().isEmpty()) {
      assertNotEquals(old.version(), storage.stat(path).orElseThrow().version());
      assertThrows(
          NoSuchFileException.class, () -> Channels.newInputStream(storage.read(old, 3)).read());
    }
  }

  @Test
  void renamingAndDeletingSpareNamesThatStartAlike() throws IOException {
    Storage storage = storage();
    String folder = newFolder();
    for (String name : List.of("a/x", "a/y/z", "ab", "b", "bc", "c +%")) {
      write(storage, folder + "/" + name, name);
    }
    storage.renameAll(Map.of(folder + "/c +%", folder + "/bc"));
    storage.delete(folder + "/a");
    storage.deleteAll(List.of(folder + "/b", folder + "/absent"));
    assertRows(names(storage.list(folder))).are("ab", "bc");
    assertEquals("c +%", text(storage, folder + "/bc"));
  }

  @Test
  void onlyTheFirstConditionalWriteOfAnObjectStoreSucceeds() throws IOException {
    Storage storage = storage();
    assertTrue(storage.isObjectStore() || storage.renamesAtomically(), "it cannot hold outputs");
    if (storage.isObjectStore()) {
      String path = newFolder() + "/journal";
      assertTrue(storage.writeIfAbsent(path, "first".getBytes(UTF_8)));
      assertFalse(storage().writeIfAbsent(path, "second".getBytes(UTF_8)));
      assertEquals("first", text(storage, path));
    }
  }

  @Test
  void aLockHasOneHolderAtATime() throws IOException {
    String path = newFolder() + "/lock";
    Storage other = storage();
    try (Lock lock = storage().tryLock(path, "ann").orElseThrow()) {
      lock.check();
      assertEquals(Optional.empty(), other.tryLock(path, "bob"));
      assertEquals(Optional.of("ann"), other.lockHolder(path));
    }
    other.tryLock(path, "bob").orElseThrow().close();
  }

  @Test
  void aPipelineFollowsItsInput(Workspace workspace) throws IOException {
    String folder = newFolder();
    Pipe<String> copy = Pipe.of(String.class).at(folder + "/out");
    new Phase().named("copy").reads(Pipe.of(String.class).at(folder + "/in")).writes(copy);
    for (String line : List.of("old", "new")) {
      write(storage(), folder + "/in/a.txt", line + "\n");
      assertRun(workspace.run(copy)).ran("copy");
      assertRun(workspace.run(copy)).ranNothing();
      assertRows(workspace.rows(Pipe.of(String.class).at(folder + "/out"))).are(line);
    }
  }

  private static void write(Storage storage, String path, String text) throws IOException {
    try (OutputStream out = storage.create(path)) {
      out.write(text.getBytes(UTF_8));
    }
  }

  private static String text(Storage storage, String path) throws IOException {
    return new String(storage.readAll(path), UTF_8);
  }

  private static List<String> names(List<FileEntry> entries) {
    return entries.stream().map(FileEntry::name).toList();
  }
}
