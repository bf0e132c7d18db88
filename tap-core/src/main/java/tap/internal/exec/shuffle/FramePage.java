package tap.internal.exec.shuffle;

import java.util.Arrays;

/** Frames side by side in an array that grows. */
public final class FramePage {
  private byte[] page = new byte[0];
  private int size;

  /** Copies a record, laid out as for a {@link RecordSink}. */
  public void add(byte[] bytes, int from, int groupLength, int sortLength, int valueLength) {
    int needed = size + RecordCursor.frameSize(groupLength, sortLength, valueLength);
    if (needed > page.length) {
      page = Arrays.copyOf(page, Math.max(needed, 2 * page.length));
    }
    size = RecordCursor.frame(page, size, bytes, from, groupLength, sortLength, valueLength);
  }

  public byte[] array() {
    return page;
  }

  public int size() {
    return size;
  }

  public void clear() {
    size = 0;
  }

  /** Steps through the frames at the start of an array. */
  public static RecordCursor cursor(byte[] page, int length) {
    return new RecordCursor() {
      @Override
      public boolean next() {
        if (end() == length) {
          return false;
        }
        parse(page, end());
        return true;
      }
    };
  }
}
