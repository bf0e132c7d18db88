package tap.internal.time;

import java.time.DateTimeException;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.time.temporal.IsoFields;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tap.TimePeriod;

/**
 * A path with date patterns in braces, such as {@code logs/{yyyy-MM-dd}/{HH}}. Braces are also glob
 * syntax: they hold a date only if they have no comma and their unquoted letters are those of one.
 */
public final class TimePath {
  private static final String DATE_LETTERS = "yYuMmdDHhT";
  private static final List<String> FIELDS =
      List.of("yyyy", "uuuu", "yy", "MM", "dd", "HH", "M", "d", "H");
  private static final List<String> WEEK_FIELDS = List.of("YYYY", "ww");

  private final String path;

  /** Plain text at even indexes, date patterns at odd ones. */
  private final List<String> pieces;

  private TimePath(String path, List<String> pieces) {
    this.path = path;
    this.pieces = pieces;
  }

  /** The time path that a text is, or null if it has no date pattern. */
  public static @Nullable TimePath of(@Nullable String path) {
    if (path == null) {
      return null;
    }
    List<String> pieces = new ArrayList<>();
    int done = 0;
    for (int close = path.indexOf('}'); close >= 0; close = path.indexOf('}', close + 1)) {
      int open = path.lastIndexOf('{', close);
      if (open >= done && isDatePattern(path.substring(open + 1, close))) {
        pieces.add(path.substring(done, open));
        pieces.add(path.substring(open + 1, close));
        done = close + 1;
      }
    }
    pieces.add(path.substring(done));
    return pieces.size() == 1 ? null : new TimePath(path, pieces);
  }

  private static boolean isDatePattern(String text) {
    List<String> fields = fields(text);
    for (String field : fields) {
      if (DATE_LETTERS.indexOf(field.charAt(0)) < 0 && !field.equals("ww")) {
        return false;
      }
    }
    return !fields.isEmpty() && text.indexOf(',') < 0;
  }

  /**
   * A pattern's fields, which are runs of one letter, and its other characters, each after a quote.
   */
  private static List<String> tokens(String pattern) {
    List<String> tokens = new ArrayList<>();
    boolean quoted = false;
    for (int start = 0, end; start < pattern.length(); start = end) {
      char c = pattern.charAt(start);
      end = start + 1;
      if (c == '\'') {
        quoted = !quoted;
      } else if (quoted || !Character.isLetter(c)) {
        tokens.add("'" + c);
      } else {
        while (end < pattern.length() && pattern.charAt(end) == c) {
          end++;
        }
        tokens.add(pattern.substring(start, end));
      }
    }
    return tokens;
  }

  private static List<String> fields(String pattern) {
    List<String> fields = new ArrayList<>();
    for (String token : tokens(pattern)) {
      if (!token.startsWith("'")) {
        fields.add(token);
      }
    }
    return fields;
  }

  private List<String> fields() {
    List<String> fields = new ArrayList<>();
    for (int i = 1; i < pieces.size(); i += 2) {
      fields.addAll(fields(pieces.get(i)));
    }
    return fields;
  }

  private boolean has(char letter) {
    for (String field : fields()) {
      if (field.charAt(0) == letter) {
        return true;
      }
    }
    return false;
  }

  /** The finest unit that the path names. A year alone counts as months. */
  public ChronoUnit unit() {
    if (has('d') || has('H')) {
      return has('H') ? ChronoUnit.HOURS : ChronoUnit.DAYS;
    }
    return has('w') ? ChronoUnit.WEEKS : ChronoUnit.MONTHS;
  }

  /** Whether no two periods of a unit have the same path. */
  public boolean tellsApart(ChronoUnit unit) {
    return unit().compareTo(unit) <= 0 && (has('M') || has('w'));
  }

  /** The path up to the first name that holds a date, with that name's plain beginning. */
  public String undatedPrefix() {
    return pieces.get(0);
  }

  /** What messages call a unit: {@code hour}, {@code day}, {@code week} or {@code month}. */
  public static String word(ChronoUnit unit) {
    return unit.name().substring(0, unit.name().length() - 1).toLowerCase(Locale.ROOT);
  }

  /**
   * The paths that cover a stretch of time, in order, each once. They name the time on the clock of
   * the zone of {@code start}.
   *
   * @throws IllegalArgumentException if the pattern is a mistake
   */
  public List<String> paths(ZonedDateTime start, ZonedDateTime end) {
    check();
    Set<String> paths = new LinkedHashSet<>();
    for (TimePeriod each = TimePeriod.containing(start.toInstant(), unit(), start.getZone());
        each.start().isBefore(end);
        each = each.plus(1)) {
      paths.add(fill(each.start().toLocalDateTime()));
    }
    return List.copyOf(paths);
  }

  /**
   * The one path of an output for a period, which names the period's start.
   *
   * @throws IllegalArgumentException if the pattern is a mistake
   */
  public String path(TimePeriod period) {
    check();
    return fill(period.start().toLocalDateTime());
  }

  /** For each name in the path after its undated folders, what that name can be. */
  public List<Pattern> names() {
    return Arrays.stream(regex().split("/+")).map(Pattern::compile).toList();
  }

  /** The undated folders that the path starts with, ending in a slash; or "". */
  public String undatedFolder() {
    return undatedPrefix().substring(0, undatedPrefix().lastIndexOf('/') + 1);
  }

  /** The time that the rest of a path, after the undated folders, names; null if it names none. */
  public @Nullable LocalDateTime timeOf(String rest) {
    Matcher match = Pattern.compile(String.join("/", regex().split("/+"))).matcher(rest);
    if (!match.matches()) {
      return null;
    }
    Map<Character, Integer> values = new HashMap<>();
    int group = 1;
    for (String field : fields()) {
      char letter = "uY".indexOf(field.charAt(0)) < 0 ? field.charAt(0) : 'y';
      values.put(letter, Integer.parseInt(match.group(group++)) + (field.equals("yy") ? 2000 : 0));
    }
    try {
      int year = values.getOrDefault('y', 0);
      return has('w')
          ? LocalDate.of(year, 1, 4)
              .with(DayOfWeek.MONDAY)
              .plusWeeks(values.getOrDefault('w', 1) - 1)
              .atStartOfDay()
          : LocalDateTime.of(
              year,
              values.getOrDefault('M', 1),
              values.getOrDefault('d', 1),
              values.getOrDefault('H', 0),
              0);
    } catch (DateTimeException notInTheCalendar) {
      return null;
    }
  }

  private String regex() {
    StringBuilder regex = new StringBuilder();
    for (String token : allTokens()) {
      if (token.startsWith("'")) {
        token
            .codePoints()
            .skip(1)
            .forEach(c -> regex.append(c == '/' ? "/" : Pattern.quote(Character.toString(c))));
      } else {
        regex.append(token.length() == 1 ? "(\\d\\d?)" : "(\\d{" + token.length() + "})");
      }
    }
    return regex.toString();
  }

  /** The tokens of the path after its undated folders. */
  private List<String> allTokens() {
    List<String> all = new ArrayList<>();
    all.add("'" + undatedPrefix().substring(undatedFolder().length()));
    for (int i = 1; i < pieces.size(); i++) {
      all.addAll(i % 2 == 0 ? List.of("'" + pieces.get(i)) : tokens(pieces.get(i)));
    }
    return all;
  }

  /** A glob that matches the path of any period. */
  public String asGlob() {
    StringBuilder glob = new StringBuilder();
    for (int i = 0; i < pieces.size(); i++) {
      glob.append(i % 2 == 0 ? pieces.get(i) : pieces.get(i).replaceAll("[^/]+", "?*"));
    }
    return glob.toString();
  }

  private void check() {
    if (has('w')) {
      if (!Set.copyOf(fields()).equals(Set.copyOf(WEEK_FIELDS))) {
        throw new IllegalArgumentException(
            "a week goes with the year that it counts in, and nothing else, as in {YYYY-'W'ww}");
      }
      return;
    }
    for (String field : fields()) {
      if (!FIELDS.contains(field)) {
        throw new IllegalArgumentException(
            "a date pattern cannot hold "
                + field
                + ". Use yyyy for the year, MM for the month, dd for the day and HH for the hour,"
                + " and put other letters in quotes, as in {yyyy-MM-dd'T'HH}");
      }
    }
    if (!(has('y') || has('u')) || (has('d') && !has('M')) || (has('H') && !has('d'))) {
      throw new IllegalArgumentException(
          "the date is incomplete, so different periods would share a path. Name everything from"
              + " the year down, as in {yyyy-MM-dd}");
    }
    for (int i = 1; i < pieces.size(); i += 2) {
      for (String field : List.of("M", "d", "H")) {
        if (fields(pieces.get(i)).contains(field) && touchesAnother(field, pieces.get(i))) {
          throw new IllegalArgumentException(
              field + " has no fixed width, so dates would run together. Use " + field + field);
        }
      }
    }
  }

  private static boolean touchesAnother(String field, String pattern) {
    int at = pattern.indexOf(field);
    return (at > 0 && Character.isLetter(pattern.charAt(at - 1)))
        || (at + 1 < pattern.length() && Character.isLetter(pattern.charAt(at + 1)));
  }

  /** By hand, since loading a {@code DateTimeFormatter} is a tenth of an up-to-date run. */
  private String fill(LocalDateTime time) {
    StringBuilder filled = new StringBuilder(undatedFolder());
    for (String token : allTokens()) {
      filled.append(token.startsWith("'") ? token.substring(1) : digits(token, time));
    }
    return filled.toString();
  }

  private static String digits(String field, LocalDateTime time) {
    int value =
        switch (field.charAt(0)) {
          case 'M' -> time.getMonthValue();
          case 'd' -> time.getDayOfMonth();
          case 'H' -> time.getHour();
          case 'w' -> time.get(IsoFields.WEEK_OF_WEEK_BASED_YEAR);
          case 'Y' -> time.get(IsoFields.WEEK_BASED_YEAR);
          default -> field.length() == 2 ? time.getYear() % 100 : time.getYear();
        };
    String digits = Integer.toString(value);
    return "0".repeat(Math.max(0, field.length() - digits.length())) + digits;
  }

  @Override
  public String toString() {
    return path;
  }
}
