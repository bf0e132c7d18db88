package tap.internal.report;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import tap.internal.build.PhaseResult.Status;

/** Numbers and outcomes as people read them, the same in every locale. */
public final class Words {
  private static final List<String> UNITS = List.of("kB", "MB", "GB", "TB", "PB", "EB");

  private static final int LONGEST_PHASE = 48;

  private Words() {}

  /** {@code 1,234,567}. */
  static String count(long n) {
    StringBuilder digits = new StringBuilder(Long.toString(n));
    for (int at = digits.length() - 3; at > (n < 0 ? 1 : 0); at -= 3) {
      digits.insert(at, ',');
    }
    return digits.toString();
  }

  /** {@code 1 phase}, {@code 2 phases}. */
  static String count(long n, String noun) {
    return count(n) + " " + noun + (n == 1 ? "" : "s");
  }

  /** {@code 12 B}, {@code 1.2 GB}. */
  public static String bytes(long n) {
    if (n < 1000) {
      return n + " B";
    }
    int unit = 0;
    double size = n / 1000.0;
    for (; size >= 999.95; size /= 1000) {
      unit++;
    }
    return tenths(size) + " " + UNITS.get(unit);
  }

  /** {@code 12 ms}, {@code 1.2 s}, {@code 3 min 20 s}, {@code 2 h 5 min}. */
  static String time(Duration time) {
    long millis = time.toMillis();
    if (millis < 1000) {
      return millis + " ms";
    } else if (millis < 59_950) {
      return tenths(millis / 1000.0) + " s";
    }
    long seconds = Math.round(millis / 1000.0);
    return seconds < 3600
        ? seconds / 60 + " min " + seconds % 60 + " s"
        : seconds / 3600 + " h " + seconds / 60 % 60 + " min";
  }

  /** {@code would run}, {@code up to date}. */
  static String status(Enum<?> status) {
    return status.name().toLowerCase(Locale.ROOT).replace('_', ' ');
  }

  /** A phase's name for a table. A long one loses its middle: whole steps, if it was fused. */
  static String phase(String name) {
    String shown = line(name);
    int first = shown.indexOf(" > ");
    int last = shown.lastIndexOf(" > ");
    if (shown.length() > LONGEST_PHASE && first < last) {
      shown = shown.substring(0, first) + " > ..." + shown.substring(last);
    }
    return shorten(shown, LONGEST_PHASE);
  }

  /** A text of at most so many characters, with dots in place of its middle. */
  static String shorten(String text, int most) {
    int length = text.codePointCount(0, text.length());
    if (length <= most) {
      return text;
    }
    int tail = (most - 3) / 2;
    return text.substring(0, text.offsetByCodePoints(0, most - 3 - tail))
        + "..."
        + text.substring(text.offsetByCodePoints(0, length - tail));
  }

  /** {@code 2 ran, 1 skipped}. */
  static String tally(List<RunSummary> runs) {
    List<String> parts = new ArrayList<>();
    for (Status status : Status.values()) {
      int phases = 0;
      for (RunSummary run : runs) {
        phases += run.names(status).size();
      }
      if (phases > 0) {
        parts.add(count(phases) + " " + status(status));
      }
    }
    return String.join(", ", parts);
  }

  /** Users' text on one line, with nothing in it that a terminal would obey. */
  static String line(String text) {
    return printable(text).replace("\n", "\\n").replace("\t", "\\t");
  }

  /** Users' text with its control characters spelled out, except line ends and tabs. */
  public static String printable(String text) {
    StringBuilder shown = new StringBuilder();
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if ((Character.isISOControl(c) && c != '\n' && c != '\t') || rearranges(c)) {
        shown.append("\\u").append(Integer.toHexString(0x10000 + c), 1, 5);
      } else {
        shown.append(c);
      }
    }
    return shown.toString();
  }

  /** Unicode's line separators, and the marks that reverse the text around them. */
  private static boolean rearranges(char c) {
    return (c >= 0x2028 && c <= 0x202E) || (c >= 0x2066 && c <= 0x2069);
  }

  private static String tenths(double value) {
    long tenths = Math.round(value * 10);
    return tenths / 10 + "." + tenths % 10;
  }
}
