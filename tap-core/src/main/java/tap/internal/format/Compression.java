package tap.internal.format;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.zip.GZIPOutputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorOutputStream;
import org.apache.commons.compress.compressors.xz.XZCompressorInputStream;
import org.apache.commons.compress.compressors.xz.XZCompressorOutputStream;
import org.apache.commons.compress.compressors.zstandard.ZstdCompressorInputStream;
import org.apache.commons.compress.compressors.zstandard.ZstdCompressorOutputStream;

/** The compression that a file's last extension names. */
public enum Compression {
  NONE("", "", ""),
  GZIP(".gz", "", ""),
  BZIP2(".bz2", "", ""),
  ZSTD(".zst", "com.github.luben.zstd.Zstd", "com.github.luben:zstd-jni"),
  XZ(".xz", "org.tukaani.xz.XZ", "org.tukaani:xz");

  private static final int BUFFER_BYTES = 1 << 15;

  private final String extension;
  private final String libraryClass;
  private final String library;

  Compression(String extension, String libraryClass, String library) {
    this.extension = extension;
    this.libraryClass = libraryClass;
    this.library = library;
  }

  /** The compression of a file with this path. */
  public static Compression of(String path) {
    for (Compression each : values()) {
      int length = each.extension.length();
      if (each != NONE
          && path.regionMatches(true, path.length() - length, each.extension, 0, length)) {
        return each;
      }
    }
    return NONE;
  }

  /** The extension with its dot; empty for none. */
  public String extension() {
    return extension;
  }

  /** Refuses a file whose compression needs a library that is not on the class path. */
  public void requireLibrary(String path) {
    if (!library.isEmpty()
        && Compression.class.getResource("/" + libraryClass.replace('.', '/') + ".class") == null) {
      throw new IllegalArgumentException(
          path + " needs the dependency " + library + ", which tap:tap-formats brings");
    }
  }

  /** Compresses what is written to a file. */
  public OutputStream compress(OutputStream file) throws IOException {
    return switch (this) {
      case NONE -> file;
      case GZIP -> new GZIPOutputStream(file, BUFFER_BYTES);
      default -> Streams.compress(this, new BufferedOutputStream(file, BUFFER_BYTES));
    };
  }

  /** Reads all the members or frames of a file. */
  public InputStream decompress(BufferedInputStream file) throws IOException {
    return Streams.decompress(this, file);
  }

  /** Loaded only for a compressed file. */
  @SuppressWarnings("deprecation") // Under hadoop jar, the library is too old to have the builders.
  private static final class Streams {
    private static final int ZSTD_LEVEL = 3;

    static OutputStream compress(Compression compression, OutputStream file) throws IOException {
      return switch (compression) {
        case BZIP2 -> new BZip2CompressorOutputStream(file);
        case XZ -> new XZCompressorOutputStream(file);
        default ->
            new ZstdCompressorOutputStream(
                file, ZSTD_LEVEL, /* closeFrameOnFlush= */ false, /* useChecksum= */ true);
      };
    }

    static InputStream decompress(Compression compression, BufferedInputStream file)
        throws IOException {
      return switch (compression) {
        case BZIP2 -> new BZip2CompressorInputStream(file, true);
        case XZ -> new XZCompressorInputStream(file, true);
        case ZSTD -> new ZstdCompressorInputStream(file);
        default -> new GzipMembers(file);
      };
    }
  }
}
