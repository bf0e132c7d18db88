package tap.cassandra;

import com.datastax.oss.driver.api.core.AllNodesFailedException;
import com.datastax.oss.driver.api.core.DriverTimeoutException;
import com.datastax.oss.driver.api.core.NodeUnavailableException;
import com.datastax.oss.driver.api.core.auth.AuthenticationException;
import com.datastax.oss.driver.api.core.connection.BusyConnectionException;
import com.datastax.oss.driver.api.core.connection.ClosedConnectionException;
import com.datastax.oss.driver.api.core.connection.HeartbeatException;
import com.datastax.oss.driver.api.core.servererrors.BootstrappingException;
import com.datastax.oss.driver.api.core.servererrors.OverloadedException;
import com.datastax.oss.driver.api.core.servererrors.ReadTimeoutException;
import com.datastax.oss.driver.api.core.servererrors.UnavailableException;
import com.datastax.oss.driver.api.core.servererrors.WriteTimeoutException;
import java.io.IOException;
import java.net.ConnectException;
import java.net.NoRouteToHostException;
import java.security.cert.CertificateException;
import java.util.ArrayList;
import java.util.List;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;

/** What the driver's exceptions mean: whether to try again, and what to tell the user. */
final class Failures {
  private Failures() {}

  /** Whether the same request may succeed later. */
  static boolean isPassing(Throwable failure) {
    return failure instanceof DriverTimeoutException
        || failure instanceof ReadTimeoutException
        || failure instanceof WriteTimeoutException
        || failure instanceof UnavailableException
        || failure instanceof OverloadedException
        || failure instanceof BootstrappingException
        || failure instanceof AllNodesFailedException
        || failure instanceof NodeUnavailableException
        || failure instanceof BusyConnectionException
        || failure instanceof ClosedConnectionException
        || failure instanceof HeartbeatException
        || failure instanceof IOException;
  }

  static IOException cannotConnect(Cassandra cluster, RuntimeException failure) {
    return new IOException(
        "cannot connect to Cassandra at " + cluster + ": " + advice(cluster, failure), failure);
  }

  private static String advice(Cassandra cluster, RuntimeException failure) {
    List<Throwable> causes = new ArrayList<>();
    collect(failure, causes);
    if (any(causes, AuthenticationException.class)) {
      return cluster.password == null
          ? "it asks for a login. Add login(user, password), or db.username and db.password"
          : "it refused the user name or password of " + cluster.user;
    }
    if (any(causes, CertificateException.class)) {
      return "its certificate is not trusted, or is not made out to this host ("
          + causes.stream()
              .filter(SSLException.class::isInstance)
              .findFirst()
              .orElse(failure)
              .getMessage()
          + "). Add trustStore(file, password), or db.trustStore";
    }
    if (cluster.addresses.stream().anyMatch(address -> address.port() == Address.THRIFT_PORT)) {
      return "9160 was the port of Thrift, which is gone from Cassandra since version 4."
          + " Use the port of the CQL native protocol, usually 9042";
    }
    if (any(causes, ConnectException.class) || any(causes, NoRouteToHostException.class)) {
      return "nothing answers there. Check that the server is up, and its host and port";
    }
    // A server that hangs up shows as an alert, a reset or a broken pipe, as the timing has it.
    if (any(causes, IOException.class) || any(causes, ClosedConnectionException.class)) {
      return "it closed the connection. Check the port, and whether it wants TLS or a client"
          + " certificate";
    }
    return String.valueOf(failure.getMessage());
  }

  /** The driver hangs each node's failure on its own as a suppressed one. */
  private static void collect(@Nullable Throwable failure, List<Throwable> causes) {
    if (failure != null && !causes.contains(failure)) {
      causes.add(failure);
      collect(failure.getCause(), causes);
      for (Throwable suppressed : failure.getSuppressed()) {
        collect(suppressed, causes);
      }
    }
  }

  private static boolean any(List<Throwable> causes, Class<? extends Throwable> kind) {
    return causes.stream().anyMatch(kind::isInstance);
  }
}
