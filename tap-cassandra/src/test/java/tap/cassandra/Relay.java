package tap.cassandra;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;

/** A loopback port that passes bytes to and from the tests' server, and can hold them up. */
final class Relay implements AutoCloseable {
  /** Sees what is about to pass, as Latin-1 text. */
  interface Watcher {
    void see(String bytes) throws Exception;
  }

  private final ServerSocket listener = Server.freePort();
  private final List<Socket> sockets = new CopyOnWriteArrayList<>();
  private volatile boolean closed;

  Relay(Watcher requests, Watcher answers) throws IOException {
    int port = Server.get().port;
    inBackground(
        () -> {
          while (true) {
            Socket client = listener.accept();
            sockets.add(client);
            if (closed || !Server.get().isUp()) {
              client.close();
              continue;
            }
            Socket server = new Socket(InetAddress.getLoopbackAddress(), port);
            sockets.add(server);
            inBackground(() -> pass(client, server, requests));
            inBackground(() -> pass(server, client, answers));
          }
        });
  }

  Cassandra cluster() {
    return Server.cluster(listener.getLocalPort());
  }

  private static Void pass(Socket from, Socket to, Watcher watcher) throws Exception {
    try (from;
        to) {
      to.setTcpNoDelay(true);
      byte[] buffer = new byte[1 << 16];
      for (int n; (n = from.getInputStream().read(buffer)) > 0; ) {
        watcher.see(new String(buffer, 0, n, ISO_8859_1));
        to.getOutputStream().write(buffer, 0, n);
      }
    }
    return null;
  }

  /** The work ends with an exception when its socket is closed. */
  private static void inBackground(Callable<Void> work) {
    Thread thread = new Thread(new FutureTask<>(work));
    thread.setDaemon(true);
    thread.start();
  }

  /** Keeps the port, so that a lingering session cannot reach whoever might take it next. */
  @Override
  public void close() throws IOException {
    closed = true;
    for (Socket socket : sockets) {
      socket.close();
    }
  }
}
