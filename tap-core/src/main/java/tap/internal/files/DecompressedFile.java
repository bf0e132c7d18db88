package tap.internal.files;

import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.Locale;
import org.apache.commons.compress.utils.InputStreamStatistics;
import org.jspecify.annotations.Nullable;
import tap.format.FormatException;
import tap.format.InputFile;
import tap.internal.format.Compression;

/** The content of a compressed file. */
final class DecompressedFile implements InputFile {
  private final Compression compression;
  private final InputFile stored;
  private long size = -1;

  DecompressedFile(Compression compression, InputFile stored) {
    this.compression = compression;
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
    private @Nullable InputStream in;

    Content(InputStream compressed, long offset) {
      super(compressed);
      this.compressed = compressed;
      this.offset = offset;
    }

    @Override
    public int read(byte[] target, int from, int length) throws IOException {
      try {
        if (in == null) {
          in = compression.decompress(new BufferedInputStream(compressed, 1 << 16));
          long left = offset;
          for (long skipped = 1; left > 0 && skipped > 0; left -= skipped) {
            skipped = in.skip(left);
          }
        }
        return in.read(target, from, length);
      } catch (FormatException clear) {
        throw clear;
      } catch (IOException | IllegalArgumentException broken) {
        String name = compression.name().toLowerCase(Locale.ROOT);
        throw new FormatException(
            path(),
            "byte " + (in instanceof InputStreamStatistics read ? read.getCompressedCount() : 0),
            broken instanceof EOFException
                ? "the " + name + " file is truncated. Copy or write it again"
                : "the file is not "
                    + name
                    + ", or is damaged or truncated ("
                    + broken.getMessage()
                    + ")",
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
