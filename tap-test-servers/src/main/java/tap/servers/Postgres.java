package tap.servers;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** This JVM's PostgreSQL server, which starts on first use. Callers bring the JDBC driver. */
public final class Postgres {
  public static final String USER = "tap";
  public static final String PASSWORD = "s3cr3t-of-the-tests";

  private static @Nullable Postgres running;

  private final int port = ServerProcess.freePort();

  /** For {@code @ExtendWith}, on a test that needs the server. */
  public static final class Installed extends InstalledCondition {
    public Installed() {
      super(programs().isPresent(), "PostgreSQL is not installed (Debian's package postgresql)");
    }
  }

  private Postgres() throws IOException, InterruptedException {
    ServerProcess process = new ServerProcess("postgres");
    Path folder = process.folder();
    Files.writeString(folder.resolve("password"), PASSWORD);
    if (isRoot()) {
      Files.setOwner(
          folder,
          folder.getFileSystem().getUserPrincipalLookupService().lookupPrincipalByName("nobody"));
    }
    String creation = "-D data -U tap -A md5 --pwfile=password -E UTF8 --no-locale --no-sync";
    if (process.start(command("initdb", creation)).waitFor() != 0) {
      throw new IOException("initdb failed:\n" + process.log());
    }
    String options = "-D data -h 127.0.0.1 -c unix_socket_directories= -c fsync=off -p " + port;
    process.await(
        process.start(command("postgres", options)),
        () -> {
          connect().close();
          return null;
        });
  }

  /** Returns the server, once it answers. */
  public static synchronized Postgres get() {
    try {
      if (running == null) {
        running = new Postgres();
      }
      return running;
    } catch (IOException | InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }

  /** The JDBC URL of the server behind a loopback port: its own, or a relay's. */
  public static String url(int port) {
    return "jdbc:postgresql://127.0.0.1:" + port + "/postgres";
  }

  public int port() {
    return port;
  }

  public Connection connect() throws SQLException {
    return DriverManager.getConnection(url(port), USER, PASSWORD);
  }

  /** Debian keeps the server's programs off the path. */
  private static Optional<Path> programs() {
    File[] versions = new File("/usr/lib/postgresql").listFiles();
    return Stream.of(versions == null ? new File[0] : versions)
        .map(version -> version.toPath().resolve("bin/postgres"))
        .filter(Files::isExecutable)
        .max(Comparator.naturalOrder())
        .or(() -> ServerProcess.onPath("postgres"))
        .map(Path::getParent);
  }

  /** PostgreSQL refuses to run as root. */
  private static ProcessBuilder command(String program, String arguments) {
    List<String> words = new ArrayList<>();
    if (isRoot()) {
      words.addAll(List.of("setpriv", "--reuid=nobody", "--regid=nogroup", "--clear-groups"));
    }
    words.add(programs().orElseThrow().resolve(program).toString());
    words.addAll(List.of(arguments.split(" ")));
    return new ProcessBuilder(words);
  }

  private static boolean isRoot() {
    return System.getProperty("user.name").equals("root");
  }
}
