package tap.benchmarks.harness;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Reduces an output to a value that is equal exactly when the rows are, barring a collision. */
public interface Rows {
  /** For a program whose output is not compared. */
  Rows NONE = out -> new Digest(0, 0);

  /** The number of rows and a 64-bit hash of them. */
  record Digest(long rows, long hash) {
    /** The digest with one more row, whose place counts if {@code ordered}. */
    public Digest plus(String row, boolean ordered) {
      long h = ordered ? hash : 0;
      for (int i = 0; i < row.length(); i++) {
        h = (h + row.charAt(i)) * 0x9E3779B97F4A7C15L;
        h ^= h >>> 29;
      }
      return new Digest(rows + 1, ordered ? h : hash + h);
    }
  }

  /** Reads the output folder. */
  Digest digest(Path out) throws IOException;

  /** Lines of text, duplicates counted. A part may start with the header. */
  static Rows inAnyOrder(String header) {
    return out -> lines(out, header, false);
  }

  /** Lines of text, in the order of the parts' names. A part may start with the header. */
  static Rows inOrder(String header) {
    return out -> lines(out, header, true);
  }

  /** The folder's data files, by name. */
  static List<Path> parts(Path out) throws IOException {
    try (Stream<Path> files = Files.list(out)) {
      return files
          .filter(file -> !file.getFileName().toString().matches("[._].*"))
          .sorted()
          .toList();
    }
  }

  private static Digest lines(Path out, String header, boolean ordered) throws IOException {
    Digest digest = new Digest(0, 0);
    for (Path part : parts(out)) {
      try (BufferedReader in = Files.newBufferedReader(part)) {
        String line = in.readLine();
        if (header.equals(line)) {
          line = in.readLine();
        }
        for (; line != null; line = in.readLine()) {
          digest = digest.plus(line, ordered);
        }
      }
    }
    return digest;
  }
}
