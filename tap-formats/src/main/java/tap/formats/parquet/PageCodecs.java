package tap.formats.parquet;

import com.github.luben.zstd.Zstd;
import io.airlift.compress.lz4.Lz4Decompressor;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.compression.CompressionCodecFactory;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.xerial.snappy.Snappy;
import tap.format.FormatException;

/** Compresses and expands pages. Parquet's own codecs would need Hadoop. */
final class PageCodecs implements CompressionCodecFactory {
  static byte[] expand(CompressionCodecName codec, byte[] page, int offset, int size)
      throws IOException {
    int length = page.length - offset;
    byte[] bytes = new byte[size];
    long found =
        size == 0
            ? 0
            : switch (codec) {
              case UNCOMPRESSED ->
                  new ByteArrayInputStream(page, offset, length).readNBytes(bytes, 0, size);
              case SNAPPY ->
                  Snappy.uncompressedLength(page, offset, length) == size
                      ? Snappy.uncompress(page, offset, length, bytes, 0)
                      : -1;
              case ZSTD -> Zstd.decompressByteArray(bytes, 0, size, page, offset, length);
              case LZ4_RAW ->
                  new Lz4Decompressor().decompress(page, offset, length, bytes, 0, size);
              case GZIP -> {
                try (InputStream in =
                    new GZIPInputStream(new ByteArrayInputStream(page, offset, length))) {
                  int count = in.readNBytes(bytes, 0, size);
                  yield in.read() < 0 ? count : -1;
                }
              }
              default ->
                  throw new FormatException(
                      "the Parquet codec "
                          + codec
                          + " is not supported. Write the file with snappy, zstd, gzip or lz4_raw");
            };
    if (found != size) {
      throw new IOException("a page does not have the size that its header gives");
    }
    return bytes;
  }

  @Override
  public BytesInputCompressor getCompressor(CompressionCodecName codec) {
    return new BytesInputCompressor() {
      @Override
      public BytesInput compress(BytesInput page) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (OutputStream out =
            codec == CompressionCodecName.GZIP ? new GZIPOutputStream(bytes) : bytes) {
          page.writeAllTo(out);
        }
        return BytesInput.from(
            switch (codec) {
              case SNAPPY -> Snappy.compress(bytes.toByteArray());
              case ZSTD -> Zstd.compress(bytes.toByteArray());
              default -> bytes.toByteArray();
            });
      }

      @Override
      public CompressionCodecName getCodecName() {
        return codec;
      }

      @Override
      public void release() {}
    };
  }

  @Override
  public BytesInputDecompressor getDecompressor(CompressionCodecName codec) {
    throw new UnsupportedOperationException("Only writers are given this factory");
  }

  @Override
  public void release() {}
}
