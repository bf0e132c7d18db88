package tap.formats.internal.parquet;

import java.time.Instant;
import java.time.LocalDate;
import java.util.Map;
import tap.type.TypeException;

/**
 * Spark before version 3, and later ones in their legacy mode, count the days before 15 October
 * 1582 in the Julian calendar, and shift times before 1900 by an offset that depends on the zone of
 * the writer.
 */
final class JulianDates {
  private static final long FIRST_GREGORIAN_DAY = -141_427;
  private static final long FIRST_SECOND_OF_1900 = -2_208_988_800L;

  /** From 1 March of the year 0 in the Julian calendar to 1 January 1970. */
  private static final long DAYS_TO_EPOCH = 719_470;

  private JulianDates() {}

  /** Whether a file with this metadata keeps the dates and times of such a column that way. */
  static boolean areUsed(Map<String, String> metadata, PhysicalType stored) {
    String version = metadata.get("org.apache.spark.version");
    boolean int96 = stored == PhysicalType.INT96;
    return metadata.containsKey("org.apache.spark.legacy" + (int96 ? "INT96" : "DateTime"))
        || (version != null && version.matches(int96 ? "([12]|3\\.0)\\..*" : "[12]\\..*"));
  }

  /** The date with the year, month and day that the writer meant. */
  static LocalDate date(long day) {
    if (day >= FIRST_GREGORIAN_DAY) {
      return LocalDate.ofEpochDay(day);
    }
    long days = day + DAYS_TO_EPOCH;
    long year = Math.floorDiv(4 * days + 3, 1461);
    long sinceMarch = days - Math.floorDiv(1461 * year, 4);
    long month = (5 * sinceMarch + 2) / 153;
    // A 29 February that the Gregorian calendar lacks becomes 1 March, as it does in Spark.
    return LocalDate.of(Math.toIntExact(year), 3, 1)
        .plusMonths(month)
        .plusDays(sinceMarch - (153 * month + 2) / 5);
  }

  /** The same time, if the writer cannot have shifted it. */
  static Instant checked(Instant time) {
    if (time.getEpochSecond() < FIRST_SECOND_OF_1900) {
      throw new TypeException(
          "Spark wrote this time before 1900 in its legacy calendar, where it depends on the"
              + " writer's time zone. Write the file again with Spark's"
              + " spark.sql.parquet.datetimeRebaseModeInWrite and int96RebaseModeInWrite set to"
              + " CORRECTED");
    }
    return time;
  }
}
