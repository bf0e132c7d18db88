package tap.formats.internal.nested;

import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import tap.format.InputFile;

/**
 * Finds where a JSON or EDN file can be cut: after a bracket that closes a record. It only counts
 * the brackets outside strings and comments, which is many times faster than parsing. JSON needs no
 * rules of its own, since EDN's further signs are not valid in it.
 */
public final class ValueCuts {
  private static final int PLAIN = 0;
  private static final int STRING = 1;
  private static final int COMMENT = 2;

  private final int recordDepth;
  private final long splitBytes;
  private final List<Long> cuts = new ArrayList<>();
  private long lastCut;
  private long depth;
  private int state = PLAIN;
  private boolean escaped;
  private long lastHash = Long.MIN_VALUE;

  private ValueCuts(boolean wrapped, long splitBytes) {
    this.recordDepth = wrapped ? 1 : 0;
    this.splitBytes = splitBytes;
  }

  /** With {@code wrapped}, the records are the elements of one list. */
  public static List<Long> of(InputFile file, boolean wrapped, long splitBytes) throws IOException {
    ValueCuts search = new ValueCuts(wrapped, splitBytes);
    byte[] chunk = new byte[1 << 16];
    try (InputStream in = file.open(0)) {
      long offset = 0;
      int count = in.read(chunk);
      while (count >= 0 && search.scan(chunk, count, offset)) {
        offset += count;
        count = in.read(chunk);
      }
    }
    return search.cuts;
  }

  /** False if no later cut would be safe. */
  private boolean scan(byte[] chunk, int count, long offset) {
    for (int i = 0; i < count; i++) {
      byte b = chunk[i];
      if (escaped) {
        escaped = false;
      } else if (state == COMMENT) {
        state = b == '\n' || b == '\r' ? PLAIN : COMMENT;
      } else if (b == '"') {
        state = state == STRING ? PLAIN : STRING;
      } else if (b == '\\') {
        escaped = true;
      } else if (state == PLAIN && !step(b, offset + i)) {
        return false;
      }
    }
    return true;
  }

  private boolean step(byte b, long offset) {
    switch (b) {
      case '{', '[', '(' -> depth++;
      case '}', ']', ')' -> {
        if (--depth == recordDepth && offset + 1 - lastCut >= splitBytes) {
          lastCut = offset + 1;
          cuts.add(lastCut);
        }
        return depth >= recordDepth;
      }
      case ';' -> state = COMMENT;
      case '#' -> lastHash = offset;
      case '_' -> {
        // Only a parser can tell how many of the next records #_ discards.
        return lastHash != offset - 1 || depth > recordDepth;
      }
      default -> {}
    }
    return true;
  }
}
