package tap.formats.internal.parquet;

import com.github.luben.zstd.Zstd;
import io.airlift.compress.lz4.Lz4Decompressor;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.List;
import java.util.Locale;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import tap.format.FormatException;

/** Compresses and expands pages. A codec is known by its position among {@link #NAMES}. */
final class PageCodecs {
  static final List<String> NAMES =
      List.of("uncompressed", "snappy", "gzip", "lzo", "brotli", "lz4", "zstd", "lz4_raw");

  static final int UNCOMPRESSED = 0;
  private static final int SNAPPY = 1;
  private static final int GZIP = 2;
  private static final int ZSTD = 6;
  private static final int LZ4_RAW = 7;

  private PageCodecs() {}

  /** Expands bytes that must give exactly {@code size} into {@code target}, from {@code at} on. */
  static void expand(int codec, byte[] page, int from, int length, byte[] target, int at, int size)
      throws IOException {
    if (size == 0) {
      return;
    }
    long found =
        switch (codec) {
          case UNCOMPRESSED -> {
            System.arraycopy(page, from, target, at, Math.min(length, size));
            yield length;
          }
          case SNAPPY -> {
            SnappyBlocks.expand(page, from, length, target, at, size);
            yield size;
          }
          case ZSTD -> Zstd.decompressByteArray(target, at, size, page, from, length);
          case LZ4_RAW -> new Lz4Decompressor().decompress(page, from, length, target, at, size);
          case GZIP -> {
            try (InputStream in =
                new GZIPInputStream(new ByteArrayInputStream(page, from, length), 1 << 14)) {
              int count = in.readNBytes(target, at, size);
              yield in.read() < 0 ? count : -1;
            }
          }
          default ->
              throw new FormatException(
                  "the Parquet codec "
                      + NAMES.get(codec).toUpperCase(Locale.ROOT)
                      + " is not supported. Write the file with snappy, zstd, gzip or lz4_raw");
        };
    if (found != size) {
      throw new IOException("a page does not have the size that its header gives");
    }
  }

  static byte[] compress(int codec, byte[] page) throws IOException {
    return switch (codec) {
      case SNAPPY -> SnappyBlocks.compress(page);
      case ZSTD -> Zstd.compress(page);
      case GZIP -> {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(bytes)) {
          out.write(page);
        }
        yield bytes.toByteArray();
      }
      default -> page;
    };
  }
}
