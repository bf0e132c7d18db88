package tap.internal.storage;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tap.spi.Storage;

class BlockDigestTest {
  private final Storage storage = new LocalStorage();
  @TempDir Path folder;

  private String digest(byte[] bytes) throws IOException {
    return BlockDigest.of(storage, Files.write(folder.resolve("file"), bytes).toString());
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 262_143, 262_144, 262_145, 1_000_000})
  void anyReadsInAnyOrderGiveTheDigestOfTheWholeFile(int size) throws IOException {
    Random random = new Random(size);
    byte[] bytes = new byte[size];
    random.nextBytes(bytes);
    String whole = digest(bytes);
    for (int trial = 0; trial < 20; trial++) {
      BlockDigest digest = new BlockDigest(size);
      BlockDigest.Reader reader = digest.new Reader();
      int at = 0;
      for (int read = 0; read < 30; read++) {
        at = random.nextInt(8) == 0 ? random.nextInt(size + 1) : at;
        int length = Math.min(size - at, random.nextInt(150_000));
        reader.saw(at, ByteBuffer.wrap(bytes, at, length));
        at += length;
      }
      try (SeekableByteChannel file = storage.read(folder.resolve("file").toString())) {
        assertThat(digest.complete(file)).isEqualTo(whole);
      }
    }
  }

  @Test
  void swappedBlocksAndEqualEditsToTwoBlocksAreSeen() throws IOException {
    byte[] first = new byte[2 << 18];
    byte[] second = first.clone();
    byte[] both = first.clone();
    String none = digest(first);
    first[0] = 1;
    second[1 << 18] = 1;
    both[0] = 1;
    both[1 << 18] = 1;
    assertThat(new String[] {none, digest(first), digest(second), digest(both)})
        .doesNotHaveDuplicates();
  }
}
