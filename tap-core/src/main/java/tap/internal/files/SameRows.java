package tap.internal.files;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.Arrays;
import tap.format.ReadContext;
import tap.format.RecordReader;
import tap.format.Source;
import tap.internal.codec.ByteSink;
import tap.internal.codec.Codec;
import tap.type.RecordType;

/**
 * Tells whether two versions of an output hold the same rows in the same order although their bytes
 * differ, as they do when the rows are cut into other parts. It stops at the first difference.
 */
public final class SameRows {
  private SameRows() {}

  public static <T> boolean in(Source<T> first, Source<T> second, RecordType<T> type)
      throws InterruptedIOException {
    Codec<T> codec = Codec.of(type);
    ByteSink left = new ByteSink(256);
    ByteSink right = new ByteSink(256);
    try (RecordReader<T> a = new SplitsReader<>(first, type, ReadContext.STRICT);
        RecordReader<T> b = new SplitsReader<>(second, type, ReadContext.STRICT)) {
      while (a.next()) {
        if (!b.next()) {
          return false;
        }
        left.clear();
        right.clear();
        codec.write(a.record(), left);
        codec.write(b.record(), right);
        if (!Arrays.equals(left.array(), 0, left.size(), right.array(), 0, right.size())) {
          return false;
        }
      }
      return !b.next();
    } catch (IOException | RuntimeException cannotBeReadBack) {
      if (Thread.currentThread().isInterrupted()) {
        throw new InterruptedIOException("Interrupted");
      }
      return false;
    }
  }
}
