package tap.cassandra;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.datastax.oss.driver.api.core.AllNodesFailedException;
import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.config.DefaultDriverOption;
import com.datastax.oss.driver.api.core.config.DriverConfigLoader;
import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tap.Phase;
import tap.Pipe;
import tap.servers.TcpProxy;

/**
 * The one real server of these tests, from {@code bin/cassandra}: on loopback and free ports, with
 * 16 tokens. It wants a login, and offers TLS with client certificates. It ends with the JVM.
 */
final class Server {
  static final String KEYSPACE = "cascading_cassandra";
  static final String USER = "ann";
  static final String PASSWORD = "correct-horse-7";
  static final String STORE_PASSWORD = "battery-staple-9";

  private static final Path MODULE = Path.of(System.getProperty("basedir", ".")).toAbsolutePath();
  private static final Duration PATIENCE = Duration.ofSeconds(60);
  private static Server running;
  private static String startFailure;

  final int port;
  final Path store;
  private final int storagePort;
  private final Path folder;
  private volatile Process process;
  private volatile boolean up;
  private CqlSession session;

  static synchronized Server get() {
    if (running == null && startFailure == null) {
      try {
        running = new Server();
      } catch (Exception e) {
        startFailure = e.toString();
      }
    }
    if (running == null) {
      throw new IllegalStateException("Cassandra did not start: " + startFailure);
    }
    return running;
  }

  private Server() throws Exception {
    folder = Files.createTempDirectory("tap cassandra");
    Runtime.getRuntime().addShutdownHook(new Thread(this::remove));
    try (ServerSocket first = lastingPort();
        ServerSocket second = lastingPort()) {
      port = first.getLocalPort();
      storagePort = second.getLocalPort();
    }
    store = folder.resolve("store.p12");
    List<String> keytool =
        new ArrayList<>(List.of(jdkTool("keytool"), "-keystore", store.toString()));
    String options =
        "-genkeypair -keyalg RSA -dname CN=localhost -ext san=ip:127.0.0.1,dns:localhost -storepass ";
    keytool.addAll(List.of((options + STORE_PASSWORD).split(" ")));
    assertThat(new ProcessBuilder(keytool).start().waitFor()).isZero();
    start();
    session.execute(
        "CREATE KEYSPACE %s WITH replication = {'class': 'SimpleStrategy', 'replication_factor': 1}"
            .formatted(KEYSPACE));
    session.execute("USE " + KEYSPACE);
    session.execute(
        "CREATE ROLE %s WITH PASSWORD = '%s' AND LOGIN = true".formatted(USER, PASSWORD));
  }

  static ServerSocket freePort() throws IOException {
    return new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
  }

  /**
   * A free port below those that the system hands out by itself, so that no connection takes it
   * while the server starts, or starts again.
   */
  private static ServerSocket lastingPort() throws IOException {
    for (int tries = 1; ; tries++) {
      try {
        return new ServerSocket(
            ThreadLocalRandom.current().nextInt(20_000, 32_000),
            1,
            InetAddress.getLoopbackAddress());
      } catch (BindException taken) {
        if (tries == 100) {
          throw taken;
        }
      }
    }
  }

  static String jdkTool(String name) {
    return Path.of(System.getProperty("java.home"), "bin", name).toString();
  }

  private void start() throws Exception {
    String encryption =
        ("client_encryption_options: {enabled: true, optional: true, require_client_auth: true,"
                + " keystore: '%1$s', keystore_password: %2$s,"
                + " truststore: '%1$s', truststore_password: %2$s}")
            .formatted(store, STORE_PASSWORD);
    List<String> command = new ArrayList<>(List.of(MODULE.resolve("../bin/cassandra").toString()));
    command.addAll(List.of("--port", "" + port, "--storage-port", "" + storagePort));
    command.addAll(List.of("--dir", folder.toString(), "--set", encryption));
    command.addAll(List.of("--set", "authenticator: PasswordAuthenticator"));
    command.addAll(List.of("--set", "credentials_validity: 0ms"));
    String tokens = new Random(1).longs(16).mapToObj(Long::toString).collect(joining(","));
    command.addAll(List.of("--set", "initial_token: '" + tokens + "'"));
    // The defaults, from 2 s up, are within reach of a cold server on a busy machine.
    for (String kind : List.of("", "read_", "range_", "write_", "counter_write_")) {
      command.addAll(List.of("--set", kind + "request_timeout: 60s"));
    }
    command.addAll(List.of("--set", "native_transport_timeout: 60s"));
    Path output = folder.resolve("output");
    ProcessBuilder builder =
        new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(output.toFile());
    builder
        .environment()
        .put(
            "CASSANDRA_OPTS",
            "-XX:TieredStopAtLevel=1 -Dcassandra.auth_bcrypt_gensalt_log2_rounds=4"
                + " -Dcassandra.role_password_update_min_interval_in_ms=0"
                // A kill may cut the commit log anywhere.
                + " -Dcassandra.commitlog.ignorereplayerrors=true");
    process = builder.start();
    Instant deadline = Instant.now().plusSeconds(600);
    while (!Files.readString(output).contains("Cassandra is ready") || !logIn()) {
      if (process.waitFor(100, TimeUnit.MILLISECONDS) || Instant.now().isAfter(deadline)) {
        throw new IOException(Files.readString(output));
      }
    }
    up = true;
  }

  /** The first role is made a moment after the port opens. */
  private boolean logIn() {
    try {
      session =
          CqlSession.builder()
              .addContactPoint(new InetSocketAddress(InetAddress.getLoopbackAddress(), port))
              .withLocalDatacenter("datacenter1")
              .withAuthCredentials("cassandra", "cassandra")
              .withConfigLoader(
                  DriverConfigLoader.programmaticBuilder()
                      .withBoolean(DefaultDriverOption.METADATA_SCHEMA_ENABLED, false)
                      .withBoolean(DefaultDriverOption.NETTY_DAEMON, true)
                      .withDuration(DefaultDriverOption.REQUEST_TIMEOUT, PATIENCE)
                      .withDuration(DefaultDriverOption.CONNECTION_CONNECT_TIMEOUT, PATIENCE)
                      .withDuration(DefaultDriverOption.CONNECTION_INIT_QUERY_TIMEOUT, PATIENCE)
                      .withDuration(DefaultDriverOption.CONNECTION_SET_KEYSPACE_TIMEOUT, PATIENCE)
                      .withDuration(DefaultDriverOption.CONTROL_CONNECTION_TIMEOUT, PATIENCE)
                      .withDuration(DefaultDriverOption.HEARTBEAT_TIMEOUT, PATIENCE)
                      .build())
              .build();
      return true;
    } catch (AllNodesFailedException e) {
      return false;
    }
  }

  boolean isUp() {
    return up;
  }

  void kill() throws InterruptedException {
    up = false;
    process.destroyForcibly().waitFor();
  }

  void restart() throws Exception {
    session.forceCloseAsync();
    start();
    session.execute("USE " + KEYSPACE);
  }

  private void remove() {
    try {
      if (process != null) {
        kill();
      }
      try (Stream<Path> paths = Files.walk(folder)) {
        paths.sorted(Comparator.reverseOrder()).forEach(path -> path.toFile().delete());
      }
    } catch (IOException | InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }

  static CqlSession session() {
    return get().session;
  }

  static void cql(String... statements) {
    for (String statement : statements) {
      session().execute(statement);
    }
  }

  /** The rows of a query as the driver reads them, each as its values with spaces between. */
  static List<String> select(String query) {
    return session().execute(query).all().stream()
        .map(
            row ->
                IntStream.range(0, row.size())
                    .mapToObj(i -> String.valueOf(row.getObject(i)))
                    .collect(joining(" ")))
        .toList();
  }

  static Cassandra cluster() {
    return cluster(get().port);
  }

  /** A proxy that turns clients away while the server is down, as another may have its port. */
  static TcpProxy proxy(TcpProxy.Watcher requests, TcpProxy.Watcher answers) throws IOException {
    Server server = get();
    return new TcpProxy(
        () -> {
          if (!server.isUp()) {
            throw new IllegalStateException("the server is down");
          }
          return server.port;
        },
        requests,
        answers);
  }

  static Cassandra cluster(int port) {
    return Cassandra.at("127.0.0.1", port).login(USER, PASSWORD);
  }

  static CassandraTable table(String name) {
    return cluster().table(KEYSPACE, name);
  }

  static CassandraTable create(String name, String definition) {
    cql("CREATE TABLE " + name + " " + definition);
    return table(name);
  }

  /** A pipe whose phase, named "write", writes these records to a table. */
  static <T> Pipe<T> writing(CassandraTable table, Class<T> type, List<T> records) {
    Pipe<T> output = table.pipe(type);
    new Phase().named("write").reads(Pipe.from(type, records)).writes(output);
    return output;
  }
}
