package tap.internal.cli;

import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tap.internal.storage.LocalStorage;
import tap.internal.time.Slot;

/** The standard options of one command line, checked. Null, false or 0 means not given. */
public final class Arguments {
  public boolean dryRun;
  public boolean forceAll;
  public final List<String> forced = new ArrayList<>();
  public boolean watch;
  public boolean graph;
  public @Nullable String date;
  public @Nullable String from;
  public @Nullable String to;
  public @Nullable ZoneId zone;
  public @Nullable String engine;
  public int threads;
  public long memory;
  public @Nullable String workDir;
  public @Nullable Long keep;
  public boolean showKept;
  public boolean clearKept;
  public final List<Path> reports = new ArrayList<>();
  public boolean quiet;
  public final Map<String, String> settings = new LinkedHashMap<>();

  /** Help was asked for and has been printed. */
  public boolean help;

  /** The date that the command line starts with. */
  public @Nullable String firstDate() {
    return from != null ? from : date;
  }

  /** Whether the periods go on to the last complete one. */
  public boolean catchesUp() {
    return from != null && to == null;
  }

  /** Takes one use of an option; the value is empty for a flag. */
  void accept(StandardOption option, String value) {
    try {
      if (option.needsValue() && value.isBlank()) {
        throw new IllegalArgumentException("its value is empty");
      }
      set(option, value);
    } catch (IllegalArgumentException | DateTimeException e) {
      throw new UsageException(option.flag + ": " + e.getMessage() + ".");
    }
  }

  private void set(StandardOption option, String value) {
    switch (option) {
      case DRY_RUN -> dryRun = true;
      case FORCE -> force(value);
      case WATCH -> watch = true;
      case GRAPH -> graph = true;
      case DATE -> date = date(value);
      case FROM -> from = date(value);
      case TO -> to = date(value);
      case ZONE -> zone = zone(value);
      case ENGINE -> engine = engine(value);
      case THREADS -> threads = threads(value);
      case MEMORY -> memory = size(value);
      case WORK_DIR -> workDir = value;
      case KEEP -> keep = value.equals("0") ? 0 : size(value);
      case KEPT -> showKept = true;
      case CLEAR_KEPT -> clearKept = true;
      case REPORT -> reports.add(path(value));
      case QUIET -> quiet = true;
      case SETTING -> setting(value);
      case HELP -> help = true;
    }
  }

  private static Path path(String value) {
    try {
      return LocalStorage.toPath(value);
    } catch (IOException e) {
      throw new IllegalArgumentException(e.getMessage(), e);
    }
  }

  /** Refuses options that contradict each other. */
  void check() {
    if (date != null && (from != null || to != null)) {
      throw new UsageException("Give --date, or --from and --to, but not both.");
    }
    if (watch && (dryRun || graph)) {
      throw new UsageException(
          "--watch runs the pipeline, so it cannot go with --dry-run or --graph.");
    }
    if (to != null && from == null) {
      throw new UsageException("--to needs --from.");
    }
  }

  /** Returns the name if it is an engine's. */
  public static String engine(String name) {
    if (!name.equals("local") && !name.equals("hadoop")) {
      throw new IllegalArgumentException(
          "there is no engine \"" + name + "\". Use local or hadoop");
    }
    return name;
  }

  private void force(String names) {
    if (names.isEmpty()) {
      forceAll = true;
    } else {
      for (String name : names.split(",", -1)) {
        forced.add(name.strip());
      }
    }
  }

  private void setting(String pair) {
    int equals = pair.indexOf('=');
    if (equals < 1) {
      throw new IllegalArgumentException("\"" + pair + "\" is not of the form key=value");
    }
    settings.put(pair.substring(0, equals), pair.substring(equals + 1));
  }

  private static String date(String text) {
    return Slot.parse(text, ZoneOffset.UTC).toString();
  }

  private static ZoneId zone(String text) {
    try {
      return ZoneId.of(text).normalized();
    } catch (DateTimeException e) {
      throw new IllegalArgumentException(
          "\""
              + text
              + "\" is no time zone. Give a name such as America/Los_Angeles, or an offset such as +02:00",
          e);
    }
  }

  private static int threads(String text) {
    int threads = text.matches("[0-9]{1,4}") ? Integer.parseInt(text) : 0;
    if (threads < 1) {
      throw new IllegalArgumentException("\"" + text + "\" is not a number from 1 to 9999");
    }
    return threads;
  }

  private static long size(String text) {
    Matcher size =
        Pattern.compile("([0-9]{1,15}(?:\\.[0-9]{1,9})?) ?(?:([kmgt])i?)?b?")
            .matcher(text.toLowerCase(Locale.ROOT));
    if (size.matches()) {
      int power = size.group(2) == null ? 0 : "kmgt".indexOf(size.group(2)) + 1;
      double bytes = new BigDecimal(size.group(1)).doubleValue() * Math.pow(1024, power);
      if (bytes >= 1024) {
        return (long) bytes;
      }
    }
    throw new IllegalArgumentException("\"" + text + "\" is not a size such as 512m or 2g");
  }
}
