package tap.benchmarks.peers;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.BufferedWriter;
import java.io.IOException;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import org.postgresql.PGConnection;
import org.postgresql.copy.PGCopyOutputStream;

/**
 * PostgreSQL's driver by hand. {@code write URL FILE} parses TSV and replaces the table's rows by
 * COPY in one transaction; {@code read URL DIR} writes the rows of one cursor as TSV.
 */
public final class CopyLoop {
  private CopyLoop() {}

  /** Runs one direction. */
  public static void main(String[] args) throws IOException, SQLException {
    try (Connection connection = DriverManager.getConnection(args[1]);
        Statement statement = connection.createStatement()) {
      connection.setAutoCommit(false);
      if (args[0].equals("write")) {
        statement.execute("DELETE FROM bench.visits");
        write(connection.unwrap(PGConnection.class), Path.of(args[2]));
      } else {
        statement.setFetchSize(10_000);
        read(statement.executeQuery("SELECT * FROM bench.visits"), Path.of(args[2]));
      }
      connection.commit();
    }
  }

  private static void write(PGConnection connection, Path file) throws IOException, SQLException {
    PGCopyOutputStream copy = new PGCopyOutputStream(connection, "COPY bench.visits FROM STDIN");
    try (BufferedReader in = Files.newBufferedReader(file);
        Writer out = new BufferedWriter(new OutputStreamWriter(copy, UTF_8))) {
      in.readLine();
      for (String line = in.readLine(); line != null; line = in.readLine()) {
        String[] cells = line.split("\t");
        out.write(row(cells[0], Long.parseLong(cells[1]), cells[2], Long.parseLong(cells[3])));
      }
    }
  }

  private static void read(ResultSet rows, Path folder) throws IOException, SQLException {
    try (Writer out =
        Files.newBufferedWriter(Files.createDirectories(folder).resolve("part-00000.tsv"))) {
      while (rows.next()) {
        out.write(row(rows.getString(1), rows.getLong(2), rows.getString(3), rows.getLong(4)));
      }
    }
  }

  private static String row(String user, long ts, String page, long cents) {
    return user + '\t' + ts + '\t' + page + '\t' + cents + '\n';
  }
}
