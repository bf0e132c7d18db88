package tap.servers;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.FutureTask;

/** A loopback port whose clients are each served by a thread of their own. */
final class Listener {
  interface Handler {
    void serve(Socket client) throws Exception;
  }

  private final ServerSocket socket = new ServerSocket(0, 200, InetAddress.getLoopbackAddress());
  private final Set<Socket> clients = ConcurrentHashMap.newKeySet();
  private volatile boolean closed;

  Listener(Handler handler) throws IOException {
    inBackground(
        () -> {
          while (true) {
            Socket client = socket.accept();
            clients.add(client);
            inBackground(() -> serve(handler, client));
          }
        });
  }

  private boolean serve(Handler handler, Socket client) throws Exception {
    try (client) {
      client.setTcpNoDelay(true);
      if (!closed) {
        handler.serve(client);
      }
      return true;
    } finally {
      clients.remove(client);
    }
  }

  /** The work ends with an exception when its socket is closed. */
  static void inBackground(Callable<?> work) {
    Thread thread = new Thread(new FutureTask<>(work));
    thread.setDaemon(true);
    thread.start();
  }

  int port() {
    return socket.getLocalPort();
  }

  /** Keeps the port, so that a lingering client cannot reach whoever might take it next. */
  void close() throws IOException {
    closed = true;
    for (Socket client : clients) {
      client.close();
    }
  }
}
