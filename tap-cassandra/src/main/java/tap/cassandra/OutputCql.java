package tap.cassandra;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The columns and time to live of {@code sink.outputCQL}. The statement is taken apart, not run:
 * only one that sets columns to values is safe to retry.
 *
 * @param ttlSeconds -1 if it has none
 */
record OutputCql(String table, List<String> columns, long ttlSeconds) {
  private static final String NAME = "(\\w+|\"(?:[^\"]|\"\")++\")";
  private static final Pattern UPDATE =
      Pattern.compile(
          "(?is)UPDATE\\s+(?:(?:\\w+|\"\\w+\")\\.)?"
              + NAME
              + "\\s+(?:USING\\s+TTL\\s+(\\d{1,10})\\s+)?SET\\s+(.+)");
  private static final Pattern ASSIGNMENT =
      Pattern.compile("\\G" + NAME + "\\s*=\\s*\\?\\s*(?:,\\s*|;?$)");

  static OutputCql parse(String statement) {
    Matcher update = UPDATE.matcher(statement.strip());
    if (update.matches()) {
      List<String> columns = new ArrayList<>();
      Matcher assignment = ASSIGNMENT.matcher(update.group(3));
      while (assignment.find()) {
        columns.add(unquoted(assignment.group(1)));
        if (assignment.end() == update.group(3).length()) {
          long ttl = update.group(2) == null ? -1 : Long.parseLong(update.group(2));
          return new OutputCql(unquoted(update.group(1)), columns, ttl);
        }
      }
    }
    throw new IllegalArgumentException(
        "sink.outputCQL must read UPDATE table [USING TTL seconds] SET a = ?, b = ?, without WHERE."
            + " A statement that adds to a column would add twice when it is retried");
  }

  private static String unquoted(String name) {
    return name.startsWith("\"")
        ? name.substring(1, name.length() - 1).replace("\"\"", "\"")
        : name.toLowerCase(Locale.ROOT);
  }
}
