package tap.cassandra;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.io.Serializable;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tap.format.Secret;

/**
 * How to reach a cluster. Immutable: each option gives a changed copy. Nothing connects until a
 * {@linkplain #table table} is used, and connections close by themselves when they fall idle.
 */
public final class Cassandra implements Serializable, Cloneable {
  private static final long serialVersionUID = 1;
  private static final int MAX_RETRIES = 1000;

  final List<Address> addresses;
  @Nullable String datacenter;
  String user = "";
  @Nullable Secret password;
  @Nullable Tls tls;
  Duration timeout = Duration.ofSeconds(20);
  int retries = 8;

  private Cassandra(List<Address> addresses) {
    this.addresses = addresses;
  }

  /**
   * The cluster of these nodes; it tells of its others.
   *
   * @param nodes {@code host} or {@code host:port}, separated by commas. The default port is 9042
   */
  public static Cassandra at(String nodes) {
    return at(nodes, Address.DEFAULT_PORT);
  }

  /** The same, with a port for the nodes that name none. */
  public static Cassandra at(String nodes, int port) {
    return new Cassandra(
        Stream.of(nodes.split(",", -1)).map(node -> Address.parse(node.strip(), port)).toList());
  }

  /** ColumnLookup the local data centre. By default it is that of the given nodes. */
  public Cassandra datacenter(String name) {
    return with(copy -> copy.datacenter = name);
  }

  /** Logs in as a role. The password is kept as a {@link Secret}. */
  public Cassandra login(String user, String password) {
    requireNonNull(password, "the password is null. If it comes from a variable, is that set?");
    return with(
        copy -> {
          copy.user = user;
          copy.password = Secret.of("password of " + user + " at " + this, password);
        });
  }

  /** Encrypts connections, and checks the nodes' certificates and names as the JVM does. */
  public Cassandra tls() {
    return with(copy -> copy.tls = tlsSoFar());
  }

  /** Encrypts connections, trusting the certificates in a PKCS12 or JKS file. It is read now. */
  public Cassandra trustStore(Path file, String password) {
    return with(copy -> copy.tls = new Tls(Tls.Store.read(file, password), tlsSoFar().keys()));
  }

  /** Encrypts connections, presenting the certificate in a PKCS12 or JKS file. It is read now. */
  public Cassandra keyStore(Path file, String password) {
    return with(copy -> copy.tls = new Tls(tlsSoFar().trusted(), Tls.Store.read(file, password)));
  }

  /** How long to wait for one page or one write. The default is 20 seconds. */
  public Cassandra timeout(Duration timeout) {
    if (timeout.toMillis() < 1) {
      throw new IllegalArgumentException("the timeout must be a millisecond or more: " + timeout);
    }
    return with(copy -> copy.timeout = timeout);
  }

  /**
   * How often to repeat a request that timed out or found no node. The default is 8; the waits
   * double from 0.1 to 5 seconds.
   */
  public Cassandra retries(int retries) {
    inRange("retries", retries, 0, MAX_RETRIES);
    return with(copy -> copy.retries = retries);
  }

  /** A table, which must exist by the time of the run. Give both names without quotes. */
  public CassandraTable table(String keyspace, String table) {
    return new CassandraTable(this, keyspace, table);
  }

  /** The given nodes. */
  @Override
  public String toString() {
    return addresses.stream().map(Address::toString).sorted().collect(joining(","));
  }

  static void inRange(String what, long value, long least, long most) {
    if (value < least || value > most) {
      throw new IllegalArgumentException(
          what + " must be from " + least + " to " + most + ", not " + value);
    }
  }

  private Tls tlsSoFar() {
    return tls == null ? new Tls(null, null) : tls;
  }

  private Cassandra with(Consumer<Cassandra> change) {
    try {
      Cassandra copy = (Cassandra) clone();
      change.accept(copy);
      return copy;
    } catch (CloneNotSupportedException e) {
      throw new AssertionError(e);
    }
  }
}
