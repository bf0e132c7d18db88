package tap.formats.internal.nested;

import java.io.IOException;
import java.util.function.Predicate;
import tap.format.FormatException;
import tap.format.InputFile;
import tap.format.ReadContext;
import tap.format.text.TextOptions;
import tap.internal.format.BadValue;

/**
 * A JSON or EDN file, for the passes that look at its records before they are read.
 *
 * @param syntax what tells the records of two readers of one file apart, such as a JSON pointer
 * @param json whether the file is JSON
 */
public record ValueFile(
    InputFile file, TextOptions text, String syntax, boolean json, Opener opener) {
  /** Opens the records that start before an offset. */
  public interface Opener {
    NodeReader open(long end, ReadContext context) throws IOException;
  }

  private static final ReadContext LENIENT =
      new ReadContext() {
        @Override
        public void count(String name, long n) {}

        @Override
        public void reject(FormatException problem, String rawText) {}
      };

  /** Where the first record is; empty if there is none. */
  String firstPosition() throws IOException {
    try (NodeReader values = opener.open(Long.MAX_VALUE, LENIENT)) {
      return values.next() == null ? "" : values.position();
    } catch (BadValue bad) {
      return "line 1";
    }
  }

  /** Shows records to a visitor until it returns false, and says whether it saw them all. */
  public boolean visit(long end, Predicate<NestedValue> visitor) throws IOException {
    try (NodeReader values = opener.open(end, LENIENT)) {
      while (true) {
        try {
          NestedValue value = values.next();
          if (value == null || !visitor.test(value)) {
            return value == null;
          }
        } catch (BadValue bad) {
          // The run itself reports or rejects a bad record.
        }
      }
    }
  }
}
