package tap.cassandra;

import io.netty.util.NetUtil;
import java.io.Serializable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A node, as the user named it. */
record Address(String host, int port) implements Serializable {
  static final int DEFAULT_PORT = 9042;
  static final int THRIFT_PORT = 9160;

  private static final Pattern FORM =
      Pattern.compile("(?:([\\w.-]+)|\\[([\\p{XDigit}:.]+)\\])(?::(\\d{1,5}))?");

  Address {
    Cassandra.inRange("the port", port, 1, 65_535);
  }

  /** The message leaves the text out, since a mistaken URL may hold a password. */
  static Address parse(String text, int defaultPort) {
    Matcher form = FORM.matcher(NetUtil.isValidIpV6Address(text) ? bracketed(text) : text);
    if (!form.matches()) {
      throw new IllegalArgumentException(
          "give each Cassandra node as host, host:port or [IPv6]:port, with commas between nodes");
    }
    return new Address(
        form.group(1) != null ? form.group(1) : form.group(2),
        form.group(3) == null ? defaultPort : Integer.parseInt(form.group(3)));
  }

  private static String bracketed(String host) {
    return host.contains(":") && !host.startsWith("[") ? "[" + host + "]" : host;
  }

  @Override
  public String toString() {
    return bracketed(host) + ":" + port;
  }
}
