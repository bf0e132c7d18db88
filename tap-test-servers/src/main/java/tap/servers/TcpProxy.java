package tap.servers;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.util.function.IntSupplier;

/** A loopback port that passes bytes to and from a server, and can hold them up or drop them. */
public final class TcpProxy implements AutoCloseable {
  /** Sees what is about to pass, as Latin-1 text. If it throws, the connection is dropped. */
  public interface Watcher {
    void see(String bytes) throws Exception;
  }

  private final Listener listener;

  /** Asks {@code serverPort} for each client. If that throws, the client is turned away. */
  public TcpProxy(IntSupplier serverPort, Watcher requests, Watcher answers) throws IOException {
    listener =
        new Listener(
            client -> {
              Socket server = new Socket(InetAddress.getLoopbackAddress(), serverPort.getAsInt());
              server.setTcpNoDelay(true);
              Listener.inBackground(() -> pass(server, client, answers));
              pass(client, server, requests);
            });
  }

  public int port() {
    return listener.port();
  }

  private static boolean pass(Socket from, Socket to, Watcher watcher) throws Exception {
    try (from;
        to) {
      byte[] buffer = new byte[1 << 16];
      for (int n; (n = from.getInputStream().read(buffer)) > 0; ) {
        watcher.see(new String(buffer, 0, n, ISO_8859_1));
        to.getOutputStream().write(buffer, 0, n);
      }
    }
    return true;
  }

  @Override
  public void close() throws IOException {
    listener.close();
  }
}
