package tap.servers;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Queue;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentLinkedQueue;

/**
 * A loopback port in front of an S3 server that records requests, and fails those it is told to.
 */
public final class HttpProxy implements AutoCloseable {
  /** What becomes of a request. */
  public enum Fault {
    NONE,
    /** It is answered with S3's 503, and does not reach the server. */
    THROTTLE,
    /** It is answered with S3's 403, which no client repeats, and does not reach the server. */
    DENY,
    /** The connection is closed before it reaches the server. */
    DROP_REQUEST,
    /** It is carried out, but the connection is closed before the answer. */
    DROP_ANSWER,
    /** The connection is closed half-way through the answer's body. */
    CUT_BODY,
    /** The connection falls silent half-way through the answer's body. */
    STALL_BODY
  }

  /** A request, with the names of its headers in lower case. */
  public record Request(String method, String target, Map<String, String> headers) {
    public boolean changesSomething() {
      return !method.equals("GET") && !method.equals("HEAD");
    }

    @Override
    public String toString() {
      return method + " " + target;
    }
  }

  /** Decides on each request. It may block, to hold the request up. */
  public interface Plan {
    Fault of(Request request) throws Exception;
  }

  private final Queue<Request> requests = new ConcurrentLinkedQueue<>();
  private final Listener listener;

  public HttpProxy(int serverPort, Plan plan) throws IOException {
    listener = new Listener(client -> serve(client, serverPort, plan));
  }

  public String endpoint() {
    return "http://127.0.0.1:" + listener.port();
  }

  /** The requests so far, in order of arrival. */
  public List<Request> requests() {
    return List.copyOf(requests);
  }

  /** Serves one request, and then closes the connection. */
  private void serve(Socket client, int serverPort, Plan plan) throws Exception {
    InputStream in = new BufferedInputStream(client.getInputStream());
    OutputStream out = client.getOutputStream();
    String first = line(in);
    Map<String, String> headers = new TreeMap<>();
    for (String line = line(in); !line.isEmpty(); line = line(in)) {
      String[] header = line.split(":", 2);
      headers.put(header[0].toLowerCase(Locale.ROOT), header[1].strip());
    }
    if (headers.remove("expect") != null) {
      out.write("HTTP/1.1 100 Continue\r\n\r\n".getBytes(ISO_8859_1));
    }
    headers.put("connection", "close");
    byte[] body = in.readNBytes(Integer.parseInt(headers.getOrDefault("content-length", "0")));
    Request request = new Request(first.split(" ")[0], first.split(" ")[1], headers);
    requests.add(request);
    Fault fault = plan.of(request);
    switch (fault) {
      case THROTTLE -> out.write(error(503, "SlowDown"));
      case DENY -> out.write(error(403, "AccessDenied"));
      case DROP_REQUEST -> {}
      default -> {
        byte[] answer = forward(serverPort, first, headers, body);
        int head = new String(answer, ISO_8859_1).indexOf("\r\n\r\n") + 4;
        if (fault != Fault.DROP_ANSWER) {
          out.write(answer, 0, fault == Fault.NONE ? answer.length : (head + answer.length) / 2);
        }
        if (fault == Fault.STALL_BODY) {
          in.transferTo(OutputStream.nullOutputStream());
        }
      }
    }
  }

  private static byte[] forward(int port, String first, Map<String, String> headers, byte[] body)
      throws IOException {
    StringBuilder head = new StringBuilder(first).append("\r\n");
    headers.forEach((name, value) -> head.append(name).append(": ").append(value).append("\r\n"));
    try (Socket server = new Socket(InetAddress.getLoopbackAddress(), port)) {
      server.setTcpNoDelay(true);
      server.getOutputStream().write(head.append("\r\n").toString().getBytes(ISO_8859_1));
      server.getOutputStream().write(body);
      return answer(new BufferedInputStream(server.getInputStream()), first.startsWith("HEAD"));
    }
  }

  /** Reads up to the answer's own end, since SeaweedFS now and then leaves the connection open. */
  private static byte[] answer(InputStream in, boolean headOnly) throws IOException {
    StringBuilder head = new StringBuilder();
    int length = 0;
    boolean chunked = false;
    for (String line = line(in); !line.isEmpty(); line = line(in)) {
      String lower = line.toLowerCase(Locale.ROOT);
      head.append(line).append("\r\n");
      chunked |= lower.startsWith("transfer-encoding:");
      if (lower.startsWith("content-length:")) {
        length = Integer.parseInt(line.split(":")[1].strip());
      }
    }
    ByteArrayOutputStream answer = new ByteArrayOutputStream();
    answer.write(head.append("\r\n").toString().getBytes(ISO_8859_1));
    answer.write(in.readNBytes(headOnly ? 0 : length));
    for (int chunk = -1; chunked && !headOnly && chunk != 0; ) {
      String size = line(in);
      chunk = Integer.parseInt(size, 16);
      answer.write((size + "\r\n").getBytes(ISO_8859_1));
      answer.write(in.readNBytes(chunk + 2));
    }
    return answer.toByteArray();
  }

  private static byte[] error(int status, String code) {
    String body = "<Error><Code>" + code + "</Code><Message>" + code + "</Message></Error>";
    return "HTTP/1.1 %d %s\r\nContent-Length: %d\r\nConnection: close\r\n\r\n%s"
        .formatted(status, code, body.length(), body)
        .getBytes(ISO_8859_1);
  }

  private static String line(InputStream in) throws IOException {
    StringBuilder line = new StringBuilder();
    for (int next = in.read(); next != '\n'; next = in.read()) {
      if (next < 0) {
        throw new EOFException();
      }
      line.append((char) next);
    }
    return line.toString().strip();
  }

  @Override
  public void close() throws IOException {
    listener.close();
  }
}
