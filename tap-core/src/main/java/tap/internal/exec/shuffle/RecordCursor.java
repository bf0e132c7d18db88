package tap.internal.exec.shuffle;

import java.io.IOException;

/**
 * Steps through serialized records. The current one is valid until {@link #next}: its group key,
 * sort key and value lie side by side in {@link #bytes} at {@link #from}.
 *
 * <p>In pages and files a record is a frame: its three lengths as varints, then those bytes.
 */
public abstract class RecordCursor {
  /** The most bytes that a frame's lengths take. */
  static final int MAX_HEADER = 15;

  public byte[] bytes = new byte[0];
  public int from;
  public int groupLength;
  public int sortLength;
  public int valueLength;

  protected RecordCursor() {}

  /** Moves to the next record, if there is one. */
  public abstract boolean next() throws IOException;

  public final int keyLength() {
    return groupLength + sortLength;
  }

  /** Where the record's bytes end. */
  public final int end() {
    return from + groupLength + sortLength + valueLength;
  }

  /** Makes the frame at an offset the current record. */
  final void parse(byte[] page, int at) {
    if (bytes != page) {
      bytes = page;
    }
    int group = page[at];
    int sort = page[at + 1];
    int value = page[at + 2];
    if ((group | sort | value) >= 0) {
      groupLength = group;
      sortLength = sort;
      valueLength = value;
      from = at + 3;
    } else {
      from = at;
      groupLength = readLength();
      sortLength = readLength();
      valueLength = readLength();
    }
  }

  private int readLength() {
    int length = 0;
    for (int shift = 0; ; shift += 7) {
      byte next = bytes[from++];
      length |= (next & 0x7F) << shift;
      if (next >= 0) {
        return length;
      }
    }
  }

  /** The size of a frame, or a little more. */
  static int frameSize(int groupLength, int sortLength, int valueLength) {
    int header = (groupLength | sortLength | valueLength) < 0x80 ? 3 : MAX_HEADER;
    return header + groupLength + sortLength + valueLength;
  }

  /** Writes a frame and gives its end. */
  static int frame(
      byte[] page,
      int at,
      byte[] bytes,
      int from,
      int groupLength,
      int sortLength,
      int valueLength) {
    int start = header(page, at, groupLength, sortLength, valueLength);
    int length = groupLength + sortLength + valueLength;
    System.arraycopy(bytes, from, page, start, length);
    return start + length;
  }

  /** Writes a frame's lengths and gives their end. */
  static int header(byte[] page, int at, int groupLength, int sortLength, int valueLength) {
    return writeLength(
        page, writeLength(page, writeLength(page, at, groupLength), sortLength), valueLength);
  }

  private static int writeLength(byte[] page, int at, int length) {
    int end = at;
    int rest = length;
    for (; rest >= 0x80; rest >>>= 7) {
      page[end++] = (byte) (rest | 0x80);
    }
    page[end] = (byte) rest;
    return end + 1;
  }
}
