package tap.format.text;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import org.jspecify.annotations.Nullable;

/** Names the files that are given as UTF-8 text by mistake, by their first bytes. */
final class NotText {
  private NotText() {}

  private static final int SAMPLE_BYTES = 64;

  /** What the file is and what to do, or null if it may be text. */
  static @Nullable String problem(byte[] bytes, int length) {
    String start = new String(bytes, 0, Math.min(length, SAMPLE_BYTES), ISO_8859_1);
    if (start.startsWith("\u001F\u008B")) {
      return "the file is compressed with gzip. Give it a name that ends in .gz";
    } else if (start.startsWith("PK\3\4") || start.startsWith("\u00D0\u00CF\u0011\u00E0")) {
      return "this is a workbook or a zip archive, not text. Save it as CSV, or unpack it";
    } else if (start.startsWith("(\u00B5/\u00FD")
        || start.startsWith("\u00FD7zXZ")
        || (start.startsWith("BZh") && start.startsWith("1AY&SY", 4))) {
      return "the file is compressed, but not with gzip. Unpack it first";
    } else if (start.startsWith("Obj\1") || start.startsWith("PAR1\u0015")) {
      return "this is "
          + (start.startsWith("Obj") ? "an Avro" : "a Parquet")
          + " file, not text. Name its format with pipe.format(...) or by its extension";
    } else if (hasNulAtEveryOther(start, 0) || hasNulAtEveryOther(start, 1)) {
      return "the file looks like UTF-16"
          + (start.charAt(0) == 0 ? "BE" : "LE")
          + ". Save it as UTF-8, or name its charset with the format's charset(...)";
    }
    return null;
  }

  /** Latin letters in UTF-16 are also valid UTF-8, so no decoder would object to them. */
  private static boolean hasNulAtEveryOther(String start, int first) {
    for (int i = 0; i < start.length(); i++) {
      if ((start.charAt(i) == 0) != (i % 2 == first)) {
        return false;
      }
    }
    return start.length() >= 8;
  }
}
