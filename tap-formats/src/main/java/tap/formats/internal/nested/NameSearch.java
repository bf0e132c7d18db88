package tap.formats.internal.nested;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;
import tap.internal.format.text.ByteSearch;
import tap.internal.format.text.TextWindow;

/** Finds which of some names follow a quote, or in EDN a colon, without parsing the file. */
final class NameSearch {
  private static final byte[][] NONE = {};

  /** The names that are still sought, by their first byte. */
  private final byte[][][] sought = new byte[256][][];

  private final Set<String> found = new HashSet<>();
  private int longest;

  NameSearch(Set<String> names) {
    Arrays.fill(sought, NONE);
    for (String name : names) {
      byte[] bytes = name.getBytes(UTF_8);
      if (bytes.length == 0 || bytes.length != name.length() || name.matches(".*[/\"\\\\].*")) {
        found.add(name); // The file may have it in escapes.
      } else {
        byte[][] alike = Arrays.copyOf(sought[bytes[0]], sought[bytes[0]].length + 1);
        alike[alike.length - 1] = bytes;
        sought[bytes[0]] = alike;
        longest = Math.max(longest, bytes.length);
      }
    }
  }

  /** The names that may be keys before an offset of a file. */
  Set<String> in(ValueFile file, long end) throws IOException {
    try (TextWindow window = new TextWindow(file.file(), 0, file.text())) {
      int done = 0;
      while (!window.atEnd() && window.offset(done) < end) {
        window.slide(done);
        done = window.atEnd() ? window.limit() : Math.max(0, window.limit() - longest - 2);
        search(window.bytes(), done, window.limit(), (byte) '"');
        if (!file.json()) {
          search(window.bytes(), done, window.limit(), (byte) ':');
        }
      }
    }
    return found;
  }

  private void search(byte[] bytes, int to, int limit, byte sign) {
    for (int at = ByteSearch.indexOf(bytes, 0, to, sign);
        at < to;
        at = ByteSearch.indexOf(bytes, at + 1, to, sign)) {
      byte[][] alike = sought[bytes[at + 1] & 0xFF];
      for (byte[] name : alike) {
        int after = at + 1 + name.length;
        if (after < limit
            && (sign == '"' ? bytes[after] == '"' : !Character.isLetterOrDigit(bytes[after]))
            && Arrays.equals(bytes, at + 1, after, name, 0, name.length)) {
          found.add(new String(name, UTF_8));
          sought[name[0]] =
              Arrays.stream(sought[name[0]])
                  .filter(other -> !Arrays.equals(other, name))
                  .toArray(byte[][]::new);
        }
      }
    }
  }
}
