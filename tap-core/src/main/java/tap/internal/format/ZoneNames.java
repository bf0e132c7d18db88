package tap.internal.format;

import static java.util.Objects.requireNonNull;

import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TimeZone;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * Finds the offset that a name such as {@code BST} stands for. Many names have several meanings, of
 * which Java's own parser picks one without a word. For one thread.
 */
final class ZoneNames {
  private static final Set<String> UNIVERSAL = Set.of("UTC", "GMT", "UT", "Z");
  // These have several meanings in the world, of which some versions of Java know only one.
  private static final Set<String> SHARED =
      Set.of("AMT", "AST", "BST", "CST", "ECT", "GST", "IST", "SST");
  private static final int MOST_REMEMBERED = 1_000;

  private final @Nullable ZoneId home;
  private final Map<List<Object>, Set<ZoneOffset>> worldwide = new HashMap<>();

  /** A name that the {@code home} zone uses has the meaning that it has there. */
  ZoneNames(@Nullable ZoneId home) {
    this.home = home;
  }

  /**
   * The zone that an ID such as {@code Europe/Paris}, an offset or UTC names; null for other names.
   */
  static @Nullable ZoneId exact(String name) {
    String upper = name.toUpperCase(Locale.ROOT);
    if (UNIVERSAL.contains(upper)) {
      return ZoneOffset.UTC;
    }
    if (name.contains("/")) {
      return ZoneId.of(name);
    }
    return name.contains("+") || name.contains("-")
        ? ZoneOffset.of(
            upper.replaceFirst("^(UTC|GMT|UT)", "").replaceFirst("^([+-])(\\d:)", "$10$2"))
        : null;
  }

  /** The offset of a time that has a zone's short or long name. {@code text} is for messages. */
  ZoneOffset offset(String name, LocalDateTime time, String text) throws BadValue {
    for (ZoneOffset offset :
        home == null ? List.<ZoneOffset>of() : home.getRules().getValidOffsets(time)) {
      if (isCalled(requireNonNull(home), time.toInstant(offset), name)) {
        return offset;
      }
    }
    if (home != null && !meanings(home, name, time.getYear()).isEmpty()) {
      throw new BadValue(
          text,
          "says "
              + name
              + ", but "
              + home
              + " is not on "
              + name
              + " at that time. If the file means the local time all year, put '"
              + name
              + "' in the datePattern as text");
    }
    if (worldwide.size() == MOST_REMEMBERED) {
      worldwide.clear();
    }
    Set<ZoneOffset> offsets =
        worldwide.computeIfAbsent(
            List.of(name, time.getYear()), unused -> meanings(name, time.getYear()));
    if (offsets.size() == 1 && SHARED.contains(name.toUpperCase(Locale.ROOT))) {
      throw new BadValue(
          text,
          "says "
              + name
              + ", which has several meanings. Name the file's zone with zone(...), and if that is not enough, put '"
              + name
              + "' in the datePattern as text");
    }
    if (offsets.size() == 1) {
      return offsets.iterator().next();
    }
    throw new BadValue(
        text,
        offsets.isEmpty()
            ? "has an unknown time zone or offset"
            : "says "
                + name
                + ", which may mean any of "
                + offsets
                + ". Name the file's zone with zone(...)");
  }

  private static Set<ZoneOffset> meanings(String name, int year) {
    Set<ZoneOffset> offsets = new TreeSet<>();
    for (String id : ZoneId.getAvailableZoneIds()) {
      offsets.addAll(meanings(ZoneId.of(id), name, year));
    }
    return offsets;
  }

  /** The offsets that a zone calls by this name, in winter or in summer. */
  private static Set<ZoneOffset> meanings(ZoneId zone, String name, int year) {
    Set<ZoneOffset> offsets = new TreeSet<>();
    for (int month : new int[] {1, 7}) {
      Instant instant = LocalDateTime.of(year, month, 15, 0, 0).toInstant(ZoneOffset.UTC);
      if (isCalled(zone, instant, name)) {
        offsets.add(zone.getRules().getOffset(instant));
      }
    }
    return offsets;
  }

  private static boolean isCalled(ZoneId zone, Instant instant, String name) {
    int style = name.contains(" ") ? TimeZone.LONG : TimeZone.SHORT;
    boolean summer = zone.getRules().isDaylightSavings(instant);
    return TimeZone.getTimeZone(zone)
        .getDisplayName(summer, style, Locale.US)
        .equalsIgnoreCase(name);
  }
}
