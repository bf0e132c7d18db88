package tap.benchmarks.peers;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.config.DefaultDriverOption;
import com.datastax.oss.driver.api.core.config.DriverConfigLoader;
import com.datastax.oss.driver.api.core.cql.PreparedStatement;
import com.datastax.oss.driver.api.core.cql.Row;
import java.io.BufferedReader;
import java.io.BufferedWriter;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * The Cassandra driver by hand. {@code write PORT FILE} inserts TSV with a prepared statement and
 * 256 requests in flight; {@code read PORT DIR} writes the rows of one paged SELECT as TSV.
 */
public final class DriverLoop {
  /** The first line of the files. */
  public static final String HEADER = "user\tts\tpage\tcents";

  private static final int IN_FLIGHT = 256;

  private DriverLoop() {}

  /** Runs one direction. */
  public static void main(String[] args) throws IOException {
    try (CqlSession session = connect(Integer.parseInt(args[1]))) {
      if (args[0].equals("write")) {
        write(session, Path.of(args[2]));
      } else {
        read(session, Path.of(args[2]));
      }
    }
  }

  /** A session with Tap's consistency level, and without the driver's pause on closing. */
  public static CqlSession connect(int port) {
    return CqlSession.builder()
        .addContactPoint(new InetSocketAddress(InetAddress.getLoopbackAddress(), port))
        .withLocalDatacenter("datacenter1")
        .withConfigLoader(
            DriverConfigLoader.programmaticBuilder()
                .withString(DefaultDriverOption.REQUEST_CONSISTENCY, "LOCAL_QUORUM")
                .withDuration(DefaultDriverOption.REQUEST_TIMEOUT, Duration.ofSeconds(60))
                .withInt(DefaultDriverOption.NETTY_IO_SHUTDOWN_QUIET_PERIOD, 0)
                .withInt(DefaultDriverOption.NETTY_ADMIN_SHUTDOWN_QUIET_PERIOD, 0)
                .build())
        .build();
  }

  @SuppressWarnings("FutureReturnValueIgnored") // The callback keeps the failure.
  private static void write(CqlSession session, Path file) throws IOException {
    PreparedStatement insert =
        session.prepare("INSERT INTO bench.visits (user, ts, page, cents) VALUES (?, ?, ?, ?)");
    Semaphore room = new Semaphore(IN_FLIGHT);
    AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
    try (BufferedReader in = Files.newBufferedReader(file)) {
      in.readLine();
      for (String line = in.readLine(); line != null; line = in.readLine()) {
        String[] cells = line.split("\t");
        room.acquireUninterruptibly();
        session
            .executeAsync(
                insert.bind(cells[0], Long.valueOf(cells[1]), cells[2], Long.valueOf(cells[3])))
            .whenComplete(
                (result, problem) -> {
                  if (problem != null) {
                    failure.set(problem);
                  }
                  room.release();
                });
      }
    }
    room.acquireUninterruptibly(IN_FLIGHT);
    if (failure.get() != null) {
      throw new IOException(failure.get());
    }
  }

  private static void read(CqlSession session, Path folder) throws IOException {
    try (BufferedWriter out =
        Files.newBufferedWriter(Files.createDirectories(folder).resolve("part-00000.tsv"))) {
      for (Row row : session.execute("SELECT user, ts, page, cents FROM bench.visits")) {
        out.write(
            row.getString(0)
                + '\t'
                + row.getLong(1)
                + '\t'
                + row.getString(2)
                + '\t'
                + row.getLong(3)
                + '\n');
      }
    }
  }
}
