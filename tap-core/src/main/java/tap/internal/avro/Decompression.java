package tap.internal.avro;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.util.zip.CRC32;
import java.util.zip.Inflater;
import java.util.zip.InflaterInputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.jspecify.annotations.Nullable;
import org.tukaani.xz.XZInputStream;
import org.xerial.snappy.Snappy;

/** Expands a block, but never beyond a limit. Each optional library is loaded only when used. */
final class Decompression {
  private Decompression() {}

  /** The expanded bytes, or null if there are more than the limit. */
  static byte @Nullable [] expand(BlockCodec codec, byte[] block, int length, int limit)
      throws IOException {
    InputStream in = new ByteArrayInputStream(block, 0, length);
    return switch (codec) {
      case NULL -> drain(in, limit);
      case DEFLATE -> inflate(in, limit);
      case SNAPPY -> SnappyBlock.expand(block, length, limit);
      case ZSTANDARD -> drain(Zstandard.open(in), limit);
      case BZIP2 -> drain(Bzip2.open(in), limit);
      case XZ -> drain(Xz.open(in), limit);
    };
  }

  private static byte @Nullable [] inflate(InputStream in, int limit) throws IOException {
    Inflater inflater = new Inflater(true);
    try {
      return drain(new InflaterInputStream(in, inflater, 1 << 14), limit);
    } finally {
      inflater.end();
    }
  }

  private static byte @Nullable [] drain(InputStream in, int limit) throws IOException {
    try (in) {
      // Stops well short of the heap's end, so that a small, hostile block gets a clear error.
      byte[] bytes = in.readNBytes((int) Math.min(limit, Runtime.getRuntime().maxMemory() / 6));
      return in.read() < 0 ? bytes : null;
    }
  }

  private static final class SnappyBlock {
    static byte @Nullable [] expand(byte[] block, int length, int limit) throws IOException {
      int compressed = length - Integer.BYTES;
      if (compressed < 1 || !Snappy.isValidCompressedBuffer(block, 0, compressed)) {
        throw new IOException("it is not valid Snappy data");
      }
      int size = Snappy.uncompressedLength(block, 0, compressed);
      if (size < 0 || size > limit) {
        return null;
      }
      byte[] bytes = new byte[size];
      Snappy.uncompress(block, 0, compressed, bytes, 0);
      CRC32 checksum = new CRC32();
      checksum.update(bytes);
      if ((int) checksum.getValue() != ByteBuffer.wrap(block).getInt(compressed)) {
        throw new IOException("its checksum is wrong");
      }
      return bytes;
    }
  }

  private static final class Zstandard {
    static InputStream open(InputStream in) throws IOException {
      return new ZstdInputStreamNoFinalizer(in);
    }
  }

  private static final class Bzip2 {
    static InputStream open(InputStream in) throws IOException {
      return new BZip2CompressorInputStream(in, true);
    }
  }

  private static final class Xz {
    private static final int MEMORY_KIB = 128 << 10;

    static InputStream open(InputStream in) throws IOException {
      return new XZInputStream(in, MEMORY_KIB);
    }
  }
}
