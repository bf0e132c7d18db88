package tap.internal.format;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.apache.commons.compress.utils.InputStreamStatistics;

/**
 * The members of a gzip file, without the zeros that tapes and block devices pad it with. The JDK's
 * reader is not used because it ends quietly at a member that is slow to arrive or is cut in its
 * header.
 */
final class GzipMembers extends InputStream implements InputStreamStatistics {
  private final BufferedInputStream file;
  private GzipCompressorInputStream member;
  private long compressedBefore;
  private long delivered;

  GzipMembers(BufferedInputStream file) throws IOException {
    this.file = file;
    this.member = new GzipCompressorInputStream(file);
  }

  @Override
  public int read() throws IOException {
    byte[] one = new byte[1];
    return read(one, 0, 1) < 0 ? -1 : one[0] & 0xFF;
  }

  @Override
  public int read(byte[] target, int from, int length) throws IOException {
    int count = member.read(target, from, length);
    while (count < 0 && skipPadding()) {
      compressedBefore = getCompressedCount();
      member = new GzipCompressorInputStream(file);
      count = member.read(target, from, length);
    }
    delivered += Math.max(count, 0);
    return count;
  }

  /** Returns whether anything follows the zeros. */
  private boolean skipPadding() throws IOException {
    int next;
    do {
      file.mark(1);
      next = file.read();
    } while (next == 0);
    file.reset();
    return next > 0;
  }

  @Override
  public long getCompressedCount() {
    return compressedBefore + member.getCompressedCount();
  }

  @Override
  public long getUncompressedCount() {
    return delivered;
  }

  @Override
  public void close() throws IOException {
    member.close();
  }
}
