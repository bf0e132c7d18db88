package tap.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.sql.SQLException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.util.Collection;
import java.util.HexFormat;
import java.util.Locale;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyIn;

/** Sends rows in the text format of COPY. */
final class PostgresCopy {
  private static final int CHUNK_CHARS = 1 << 16;

  private PostgresCopy() {}

  static void into(String table, JdbcSession session, SinkRecords<?> rows)
      throws SQLException, IOException {
    CopyIn copy =
        session
            .connection
            .unwrap(PGConnection.class)
            .getCopyAPI()
            .copyIn("COPY " + table + " (" + session.quote(rows.columns()) + ") FROM STDIN");
    try {
      StringBuilder chunk = new StringBuilder();
      rows.forEach(
          (cells, number) -> {
            for (int i = 0; i < cells.length; i++) {
              append(cells[i], chunk);
              chunk.append(i == cells.length - 1 ? '\n' : '\t');
            }
            if (chunk.length() >= CHUNK_CHARS) {
              send(chunk, copy);
            }
          });
      send(chunk, copy);
      copy.endCopy();
    } finally {
      if (copy.isActive()) {
        // The driver would make the rollback wait for ever for the end of the copy.
        session.connection.abort(Runnable::run);
      }
    }
  }

  private static void send(StringBuilder chunk, CopyIn copy) throws SQLException {
    byte[] bytes = chunk.toString().getBytes(UTF_8);
    copy.writeToCopy(bytes, 0, bytes.length);
    chunk.setLength(0);
  }

  private static void append(@Nullable Object cell, StringBuilder out) {
    if (cell == null) {
      out.append("\\N");
    } else if (cell instanceof Long || cell instanceof Integer) {
      out.append(((Number) cell).longValue());
    } else {
      String text = literal(cell);
      int from = 0;
      for (int i = 0; i < text.length(); i++) {
        char c = text.charAt(i);
        if (c == '\\' || c == '\t' || c == '\n' || c == '\r') {
          out.append(text, from, i).append('\\').append("\\tnr".charAt("\\\t\n\r".indexOf(c)));
          from = i + 1;
        }
      }
      out.append(from == 0 ? text : text.substring(from));
    }
  }

  /** The text that the server reads as this value. */
  static String literal(Object value) {
    if (value instanceof String text) {
      return text;
    } else if (value instanceof byte[] bytes) {
      return "\\x" + HexFormat.of().formatHex(bytes);
    } else if (value instanceof LocalDate day) {
      return dated(day, "");
    } else if (value instanceof LocalDateTime time) {
      return dated(time.toLocalDate(), " " + time.toLocalTime());
    } else if (value instanceof Instant instant) {
      LocalDateTime time = LocalDateTime.ofInstant(instant, ZoneOffset.UTC);
      return dated(time.toLocalDate(), " " + time.toLocalTime() + "+00");
    } else if (value instanceof Enum<?> constant) {
      return constant.name();
    } else if (value instanceof Collection<?> elements) {
      StringJoiner array = new StringJoiner(",", "{", "}");
      for (Object element : elements) {
        array.add(
            element == null
                ? "NULL"
                : '"' + literal(element).replace("\\", "\\\\").replace("\"", "\\\"") + '"');
      }
      return array.toString();
    }
    return value.toString();
  }

  /** PostgreSQL has no sign on a year, and no year 0. */
  private static String dated(LocalDate day, String time) {
    int year = day.getYear();
    if (year >= 1 && year <= 9999) {
      return day + time;
    }
    return String.format(
        Locale.ROOT,
        "%04d-%02d-%02d%s%s",
        year < 1 ? 1 - year : year,
        day.getMonthValue(),
        day.getDayOfMonth(),
        time,
        year < 1 ? " BC" : "");
  }
}
