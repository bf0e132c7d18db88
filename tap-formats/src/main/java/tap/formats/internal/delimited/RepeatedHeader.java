package tap.formats.internal.delimited;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;

/** Recognises the header further down a file, where files were joined end to end. */
final class RepeatedHeader {
  private static final byte[] BYTE_ORDER_MARK = "\uFEFF".getBytes(UTF_8);

  private final byte[] bytes;
  private final int sum;
  private final Set<String> names;

  RepeatedHeader(HeaderRow header) {
    this.bytes = header.raw().getBytes(UTF_8);
    this.sum = sum(bytes, 0, bytes.length);
    this.names = new HashSet<>(header.names());
    names.remove("");
  }

  /**
   * Whether the current row is the header again.
   *
   * @throws FormatException if it has the same names in another order, as the rows under it then
   *     have
   */
  boolean matches(RowScanner row) throws IOException {
    int from = row.end() - bytes.length;
    if (from != row.start()
        && (from != row.start() + BYTE_ORDER_MARK.length
            || !Arrays.equals(
                row.bytes(), row.start(), from, BYTE_ORDER_MARK, 0, BYTE_ORDER_MARK.length))) {
      return false;
    }
    return sum(row.bytes(), from, row.end()) == sum && isHeader(row, from);
  }

  private boolean isHeader(RowScanner row, int from) throws IOException {
    if (Arrays.equals(row.bytes(), from, row.end(), bytes, 0, bytes.length)) {
      return true;
    }
    Set<String> cells = new HashSet<>();
    for (int cell = 0; cell < row.cells(); cell++) {
      cells.add(row.show(cell).replace("\uFEFF", "").strip());
    }
    cells.remove("");
    if (cells.equals(names)) {
      throw row.problem(
          "this is a second header, with the columns in another order. Read the files that were joined here separately");
    }
    return false;
  }

  private static int sum(byte[] bytes, int from, int to) {
    int sum = 0;
    for (int i = from; i < to; i++) {
      sum += bytes[i];
    }
    return sum;
  }
}
