package tap.internal.files;

import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.jspecify.annotations.Nullable;
import tap.format.FormatException;
import tap.format.InputFile;

/**
 * The content of a gzip file, over all its members. The JDK's reader is not used because it ends
 * quietly at a member that is slow to arrive or is cut in its header.
 */
final class GunzippedFile implements InputFile {
  private final InputFile stored;
  private long size = -1;

  GunzippedFile(InputFile stored) {
    this.stored = stored;
  }

  @Override
  public String path() {
    return stored.path();
  }

  @Override
  public long size() throws IOException {
    if (size < 0) {
      try (InputStream in = open(0)) {
        size = in.transferTo(OutputStream.nullOutputStream());
      }
    }
    return size;
  }

  @Override
  public InputStream open(long offset) throws IOException {
    return new Content(stored.open(0), offset);
  }

  private final class Content extends BulkInputStream {
    private final InputStream compressed;
    private final long offset;
    private @Nullable GzipCompressorInputStream in;

    Content(InputStream compressed, long offset) {
      super(compressed);
      this.compressed = compressed;
      this.offset = offset;
    }

    @Override
    public int read(byte[] target, int from, int length) throws IOException {
      try {
        if (in == null) {
          in =
              GzipCompressorInputStream.builder()
                  .setInputStream(new BufferedInputStream(compressed, 1 << 16))
                  .setDecompressConcatenated(true)
                  .get();
          long left = offset;
          for (long skipped = 1; left > 0 && skipped > 0; left -= skipped) {
            skipped = in.skip(left);
          }
        }
        return in.read(target, from, length);
      } catch (FormatException clear) {
        throw clear;
      } catch (IOException | IllegalArgumentException broken) {
        throw new FormatException(
            path(),
            in == null ? "byte 0" : "byte " + in.getCompressedCount(),
            broken instanceof EOFException
                ? "the gzip file is truncated. Copy or write it again"
                : "the file is not gzip, or is damaged or truncated (" + broken.getMessage() + ")",
            broken);
      }
    }

    @Override
    public void close() throws IOException {
      try (compressed) {
        if (in != null) {
          in.close();
        }
      }
    }
  }
}
