package tap.formats.internal.parquet;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.xerial.snappy.Snappy;

/** Against Google's own implementation. */
class SnappyBlocksTest {
  private final Random random = new Random(22);

  /** Noise, runs and repeats of all lengths and distances. */
  private byte[] sample(int mostBits) {
    byte[] bytes = new byte[random.nextInt(1 << random.nextInt(mostBits + 1))];
    random.nextBytes(bytes);
    for (int at = 1; at < bytes.length; at += random.nextInt(1 << random.nextInt(mostBits))) {
      int offset = 1 + random.nextInt(Math.min(at, 1 << random.nextInt(mostBits)));
      for (int left = 1 + random.nextInt(1 << random.nextInt(9));
          left > 0 && at < bytes.length;
          left--, at++) {
        bytes[at] = bytes[at - offset];
      }
    }
    return bytes;
  }

  /** Expands in the middle of larger arrays, whose other bytes must stay as they are. */
  private static byte[] expand(byte[] block, int size) throws IOException {
    byte[] in = new byte[block.length + 3];
    System.arraycopy(block, 0, in, 3, block.length);
    byte[] out = new byte[size + 40];
    SnappyBlocks.expand(in, 3, block.length, out, 20, size);
    assertThat(Arrays.copyOf(out, 20)).containsOnly(0);
    assertThat(Arrays.copyOfRange(out, size + 20, out.length)).containsOnly(0);
    return Arrays.copyOfRange(out, 20, size + 20);
  }

  @Test
  void eachReadsWhatTheOtherWrites() throws IOException {
    for (int round = 0; round < 400; round++) {
      byte[] bytes = sample(18);
      assertThat(Snappy.uncompress(SnappyBlocks.compress(bytes))).isEqualTo(bytes);
      assertThat(expand(Snappy.compress(bytes), bytes.length)).isEqualTo(bytes);
    }
  }

  @Test
  void aDamagedBlockIsRefusedOrReadAsTheOtherReadsIt() throws IOException {
    for (int round = 0; round < 3000; round++) {
      byte[] bytes = sample(8);
      byte[] whole = Snappy.compress(bytes);
      byte[] block =
          Arrays.copyOf(whole, round % 4 == 0 ? 1 + random.nextInt(whole.length) : whole.length);
      block[random.nextInt(block.length)] = (byte) random.nextInt();
      boolean valid =
          Snappy.isValidCompressedBuffer(block) && Snappy.uncompressedLength(block) == bytes.length;
      byte[] read;
      try {
        read = expand(block, bytes.length);
      } catch (IOException refused) {
        read = null;
      }
      assertThat(read).isEqualTo(valid ? Snappy.uncompress(block) : null);
    }
  }
}
