package tap.internal.hadoop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.RawLocalFileSystem;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tap.Phase;
import tap.Pipe;
import tap.Tap;
import tap.internal.storage.Storages;
import tap.spi.Lock;
import tap.spi.LostLockException;
import tap.spi.Storage;
import tap.type.Key;

/** A file system of Hadoop's that needs no daemon: a view of a local folder. */
class HadoopStorageTest {
  private static final String ROOT = "viewfs://view/data/";

  @TempDir Path dir;

  /** A store that Tap knows nothing about. */
  public static final class Bucket extends RawLocalFileSystem {
    @Override
    public URI getUri() {
      return URI.create("bucket:///");
    }
  }

  private Map<String, String> settings() {
    return Map.of(
        "fs.viewfs.mounttable.view.link./data",
        dir.toUri().toString(),
        "fs.bucket.impl",
        Bucket.class.getName(),
        Lease.SECONDS,
        "3600");
  }

  private Storage storage() {
    return Storages.standard(settings()).of(ROOT);
  }

  private Tap copy(String engine, String from, String to) {
    Pipe<String> out = Pipe.of(String.class).at(to);
    new Phase()
        .named("sort")
        .reads(Pipe.of(String.class).at(from))
        .groupBy(Key.whole())
        .writes(out);
    Tap tap = new Tap(getClass()).engine(engine).quiet(true).produces(out);
    settings().forEach(tap::set);
    return tap;
  }

  @Test
  void eitherEngineReadsAndWritesAUriAndSeesWhatIsStale() throws IOException {
    Files.writeString(dir.resolve("in.txt"), "b\na\n");
    assertThat(copy("local", ROOT + "in.txt", ROOT + "out.txt").run().ran())
        .containsExactly("sort");
    assertThat(copy("hadoop", ROOT + "in.txt", ROOT + "out.txt").run().ran()).isEmpty();

    Files.writeString(dir.resolve("in.txt"), "c\nb\na\n");
    assertThat(copy("hadoop", ROOT + "in.txt", ROOT + "out.txt").run().ran())
        .containsExactly("sort");
    assertThat(Files.readString(dir.resolve("out.txt"))).isEqualTo("a\nb\nc\n");
  }

  @Test
  void plainPathsOfTheHadoopEngineAreOnTheDefaultFileSystem() throws IOException {
    Files.writeString(dir.resolve("in.txt"), "b\na\n");

    copy("hadoop", "/data/in.txt", "/data/out.txt").set("fs.defaultFS", "viewfs://view/").run();

    assertThat(Files.readString(dir.resolve("out.txt"))).isEqualTo("a\nb\n");
  }

  @Test
  void aStoreWithoutAnAtomicRenameIsReadButWrittenOnlyIfVouchedFor() throws IOException {
    String in = "bucket://" + Files.writeString(dir.resolve("in.txt"), "b\na\n");
    String out = "bucket://" + dir.resolve("out");
    copy("local", in, dir.resolve("out.txt").toString()).run();
    assertThat(Files.readString(dir.resolve("out.txt"))).isEqualTo("a\nb\n");

    assertThatThrownBy(() -> copy("local", in, out).run()).hasMessageContaining("no atomic rename");
    assertThat(dir.resolve("out")).doesNotExist();
    copy("local", in, out).set(HadoopStorage.ATOMIC_SCHEMES, "bucket").run();
    assertThat(dir.resolve("out/_SUCCESS")).exists();
  }

  @Test
  void anUnknownSchemeOrHostNamesWhatIsMissing() {
    assertThatThrownBy(
            () ->
                copy("local", "hdfs:///in.txt", dir + "/out").set("fs.defaultFS", "file:///").run())
        .hasMessageContaining("Set HADOOP_CONF_DIR");
    assertThatThrownBy(() -> copy("local", "nowhere:/in.txt", dir + "/out").run())
        .hasMessageContainingAll("nowhere", "connector on the class path");
  }

  @Test
  void aLeaseExcludesOthersUntilItIsReleased() throws IOException {
    try (Lock first = storage().tryLock(ROOT + "lock", "first").orElseThrow()) {
      assertThat(storage().tryLock(ROOT + "lock", "second")).isEmpty();
      assertThat(storage().lockHolder(ROOT + "lock")).contains("first");
      first.check();
    }
    storage().tryLock(ROOT + "lock", "second").orElseThrow().close();
    assertThat(dir).isEmptyDirectory();
  }

  @Test
  void anExpiredLeaseIsTakenOverAndItsHolderFindsOut() throws IOException {
    Lock first = storage().tryLock(ROOT + "lock", "first").orElseThrow();
    for (File claim : dir.resolve("lock").toFile().listFiles()) {
      assertThat(claim.setLastModified(claim.lastModified() - 7_200_000)).isTrue();
    }

    try (Lock second = storage().tryLock(ROOT + "lock", "second").orElseThrow()) {
      assertThatThrownBy(first::check).isInstanceOf(LostLockException.class);
      first.close();
      second.check();
    }
  }

  /** A store that ignores {@code setTimes}, as Azure's does. */
  public static final class Timeless extends RawLocalFileSystem {
    @Override
    public URI getUri() {
      return URI.create("timeless:///");
    }

    @Override
    public void setTimes(org.apache.hadoop.fs.Path path, long modified, long accessed) {}
  }

  /** A store that shows a file only once it is closed, as WebHDFS may. */
  public static final class Late extends RawLocalFileSystem {
    @Override
    public URI getUri() {
      return URI.create("late:///");
    }

    @Override
    public FSDataOutputStream create(org.apache.hadoop.fs.Path path, boolean overwrite) {
      OutputStream buffer =
          new ByteArrayOutputStream() {
            @Override
            public void close() throws IOException {
              mkdirs(path.getParent());
              Files.write(pathToFile(path).toPath(), toByteArray());
            }
          };
      return new FSDataOutputStream(buffer, null);
    }
  }

  @Test
  void aLeaseIsRenewedOnAStoreThatIgnoresSetTimes() throws IOException {
    String path = "timeless://" + dir.resolve("lock");
    Storage store =
        Storages.standard(
                Map.of("fs.timeless.impl", Timeless.class.getName(), Lease.SECONDS, "3600"))
            .of(path);
    try (Lock first = store.tryLock(path, "first").orElseThrow()) {
      for (File claim : dir.resolve("lock").toFile().listFiles()) {
        assertThat(claim.setLastModified(claim.lastModified() - 7_200_000)).isTrue();
      }
      first.check();

      assertThat(store.tryLock(path, "second")).isEmpty();
      assertThat(store.lockHolder(path)).contains("first");
    }
  }

  @Test
  void aLeaseWorksOnAStoreThatShowsOnlyClosedFiles() throws IOException {
    String path = "late://" + dir.resolve("lock");
    Storage store = Storages.standard(Map.of("fs.late.impl", Late.class.getName())).of(path);
    try (Lock first = store.tryLock(path, "first").orElseThrow()) {
      assertThat(store.tryLock(path, "second")).isEmpty();
      first.check();
    }
  }
}
