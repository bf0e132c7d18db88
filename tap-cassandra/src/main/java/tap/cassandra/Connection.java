package tap.cassandra;

import com.datastax.oss.driver.api.core.CqlSession;
import com.datastax.oss.driver.api.core.CqlSessionBuilder;
import com.datastax.oss.driver.api.core.DriverException;
import com.datastax.oss.driver.api.core.config.DefaultDriverOption;
import com.datastax.oss.driver.api.core.config.DriverConfigLoader;
import com.datastax.oss.driver.api.core.metadata.Node;
import com.datastax.oss.driver.api.core.ssl.ProgrammaticSslEngineFactory;
import java.io.Closeable;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A loan of the session that all users of a keyspace in this process share. A session is slow to
 * open, so it stays for a few seconds after its last loan; its threads keep no JVM alive.
 */
final class Connection implements Closeable {
  private static final Duration LINGER = Duration.ofSeconds(10);
  private static final Duration PATIENCE = Duration.ofSeconds(30);
  private static final Map<List<Object>, Shared> SHARED = new ConcurrentHashMap<>();

  private final Shared shared;
  private final CqlSession session;
  private boolean closed;

  private Connection(Shared shared, CqlSession session) {
    this.shared = shared;
    this.session = session;
  }

  static Connection to(CassandraTable table) throws IOException {
    Cassandra cluster = table.cluster;
    List<Object> key =
        Arrays.asList(
            cluster.addresses,
            cluster.datacenter,
            cluster.user,
            cluster.password == null ? null : cluster.password.reveal(),
            cluster.tls == null ? null : cluster.tls.contents(),
            table.keyspace);
    Shared shared = SHARED.computeIfAbsent(key, unused -> new Shared());
    return new Connection(shared, shared.lend(cluster, table.keyspace));
  }

  CqlSession session() {
    return session;
  }

  @Override
  public void close() {
    if (!closed) {
      closed = true;
      shared.takeBack();
    }
  }

  private static final class Shared {
    private @Nullable CqlSession session;
    private int out;
    private long loans;

    synchronized CqlSession lend(Cassandra cluster, String keyspace) throws IOException {
      if (session != null && out == 0 && !isConnected(session)) {
        end();
      }
      if (session == null) {
        session = open(cluster, keyspace);
      }
      out++;
      loans++;
      return session;
    }

    synchronized void takeBack() {
      if (--out == 0) {
        long last = loans;
        CompletableFuture.delayedExecutor(LINGER.toMillis(), TimeUnit.MILLISECONDS)
            .execute(() -> endIfIdleSince(last));
      }
    }

    private synchronized void endIfIdleSince(long last) {
      if (loans == last) {
        end();
      }
    }

    private void end() {
      if (session != null) {
        session.closeAsync();
        session = null;
      }
    }
  }

  /** One connection is the driver's own, which after an outage may be back before the others. */
  private static boolean isConnected(CqlSession session) {
    return session.getMetadata().getNodes().values().stream()
            .mapToInt(Node::getOpenConnections)
            .sum()
        > 1;
  }

  private static CqlSession open(Cassandra cluster, String keyspace) throws IOException {
    CqlSessionBuilder builder =
        CqlSession.builder()
            .withClassLoader(CqlSession.class.getClassLoader())
            .withConfigLoader(settings(keyspace))
            .withApplicationName("Tap")
            .addContactPoints(resolve(cluster));
    if (cluster.datacenter != null) {
      builder.withLocalDatacenter(cluster.datacenter);
    }
    if (cluster.password != null) {
      builder.withAuthCredentials(cluster.user, cluster.password.reveal());
    }
    if (cluster.tls != null) {
      builder.withSslEngineFactory(
          new ProgrammaticSslEngineFactory(cluster.tls.context(), null, true));
    }
    CqlSession session;
    try {
      session = builder.build();
    } catch (DriverException | IllegalStateException e) {
      throw Failures.cannotConnect(cluster, e);
    }
    Set<String> centres = new TreeSet<>();
    session
        .getMetadata()
        .getNodes()
        .values()
        .forEach(node -> centres.add(String.valueOf(node.getDatacenter())));
    if (cluster.datacenter != null && !centres.contains(cluster.datacenter)) {
      session.close();
      throw new IOException(
          "Cassandra at %s has no data centre %s. Its data centres: %s"
              .formatted(cluster, cluster.datacenter, String.join(", ", centres)));
    }
    return session;
  }

  private static List<InetSocketAddress> resolve(Cassandra cluster) throws IOException {
    List<InetSocketAddress> known =
        cluster.addresses.stream()
            .map(address -> new InetSocketAddress(address.host(), address.port()))
            .filter(address -> !address.isUnresolved())
            .toList();
    if (known.isEmpty()) {
      throw new IOException("cannot connect to Cassandra at " + cluster + ": the host is unknown");
    }
    return known;
  }

  /** The driver loads the one keyspace, to send each request to a node that has its rows. */
  private static DriverConfigLoader settings(String keyspace) {
    return DriverConfigLoader.programmaticBuilder(CqlSession.class.getClassLoader())
        .withString(
            DefaultDriverOption.LOAD_BALANCING_POLICY_CLASS, "DcInferringLoadBalancingPolicy")
        .withString(DefaultDriverOption.METRICS_FACTORY_CLASS, "NoopMetricsFactory")
        .withStringList(
            DefaultDriverOption.METADATA_SCHEMA_REFRESHED_KEYSPACES,
            List.of(keyspace, keyspace.toLowerCase(Locale.ROOT)))
        .withDuration(DefaultDriverOption.METADATA_SCHEMA_REQUEST_TIMEOUT, PATIENCE)
        .withDuration(DefaultDriverOption.CONNECTION_INIT_QUERY_TIMEOUT, PATIENCE)
        .withDuration(DefaultDriverOption.CONTROL_CONNECTION_TIMEOUT, PATIENCE)
        .withDuration(DefaultDriverOption.HEARTBEAT_TIMEOUT, PATIENCE)
        .withDuration(DefaultDriverOption.REQUEST_TIMEOUT, PATIENCE)
        .withDuration(DefaultDriverOption.RECONNECTION_BASE_DELAY, Duration.ofMillis(200))
        .withDuration(DefaultDriverOption.RECONNECTION_MAX_DELAY, Duration.ofSeconds(2))
        .withDuration(DefaultDriverOption.CONFIG_RELOAD_INTERVAL, Duration.ZERO)
        .withBoolean(DefaultDriverOption.TIMESTAMP_GENERATOR_FORCE_JAVA_CLOCK, true)
        .withBoolean(DefaultDriverOption.NETTY_DAEMON, true)
        .withInt(DefaultDriverOption.NETTY_IO_SHUTDOWN_QUIET_PERIOD, 0)
        .withInt(DefaultDriverOption.NETTY_ADMIN_SHUTDOWN_QUIET_PERIOD, 0)
        .withInt(DefaultDriverOption.SESSION_LEAK_THRESHOLD, 0)
        .build();
  }
}
