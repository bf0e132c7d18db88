package tap.jdbc;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.Serializable;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Properties;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tap.format.Secret;

/**
 * A JDBC URL, parted into what may be shown and what may not. Drivers spell a login in many ways,
 * so the name leaves out every option but those that choose a database.
 *
 * @param name what messages and manifests show
 * @param options a digest of the URL less its passwords, so that another option reruns a phase and
 *     another password does not
 */
record JdbcUrl(String name, String options, Secret whole) implements Serializable {
  private static final String SECRET_KEY =
      "(?i)[?&;:,(]\\s*[\\w.]*(?:pass|pwd|secret|token|credential|key)\\w*\\s*=";

  /** The value runs to the next option, since it may itself hold a separator. */
  private static final Pattern SECRET_OPTION =
      Pattern.compile(SECRET_KEY + "(\\{(?:[^}]|}})*+}|.*?(?=[&;][\\w.]+=|;?$))");

  private static final Pattern FIRST_OPTION = Pattern.compile("[?;][\\w. ]+=|" + SECRET_KEY);

  /** {@code //user:password@host}, or Oracle's {@code user/password@host}. */
  private static final Pattern LOGIN =
      Pattern.compile("^(jdbc:oracle:\\w+:(?=[^@])|[\\w:]+//(?!/))([^:/]*)(?:[:/](.*))?@");

  private static final Pattern DATABASE_OPTION =
      Pattern.compile("(?i)[?&;]((?:database|databaseName|currentSchema|schema|db)=[\\w.,-]+)");

  static JdbcUrl parse(String url) {
    if (!url.startsWith("jdbc:")) {
      throw new IllegalArgumentException(
          "a JDBC URL starts with jdbc:, as in jdbc:postgresql://host/database");
    }
    String address = address(url);
    String place = LOGIN.matcher(address).replaceFirst("$1");
    String options = SECRET_OPTION.matcher(url.substring(address.length())).replaceAll("");
    StringBuilder name = new StringBuilder(place);
    DATABASE_OPTION.matcher(options).results().forEach(o -> name.append(';').append(o.group(1)));
    String open = LOGIN.matcher(address).replaceFirst("$1$2@") + options;
    String digest = UUID.nameUUIDFromBytes(open.getBytes(UTF_8)).toString();
    return new JdbcUrl(name.toString(), digest, Secret.of("URL " + digest + " of " + name, url));
  }

  private static String address(String url) {
    Matcher option = FIRST_OPTION.matcher(url);
    return option.find() ? url.substring(0, option.start()) : url;
  }

  /** The name, in one spelling for each database as far as the URL tells. */
  String database() {
    return name.replace("//localhost", "//127.0.0.1")
        .replace(":5432/", "/")
        .replace(":./", ":")
        .toLowerCase(Locale.ROOT);
  }

  /** Takes the URL and its passwords out of a driver's message. */
  String redact(String message) {
    String url = whole.reveal();
    List<String> secrets = new ArrayList<>();
    SECRET_OPTION.matcher(url).results().forEach(option -> secrets.add(option.group(1)));
    Matcher login = LOGIN.matcher(address(url));
    if (login.find() && login.group(3) != null) {
      secrets.add(login.group(3));
    }
    secrets.removeIf(String::isEmpty);
    secrets.sort(Comparator.comparing(String::length).reversed());
    String redacted = message.replace(url, name);
    for (String secret : secrets) {
      redacted = redacted.replace(secret, "***");
    }
    return redacted;
  }

  /**
   * Moves the login and the options into properties, and returns the rest of the URL. PostgreSQL's
   * driver logs a URL that it cannot parse, and does not know {@code user:password@}.
   */
  String moveOptionsTo(Properties properties) {
    String url = whole.reveal();
    String address = address(url);
    Matcher login = LOGIN.matcher(address);
    if (login.find()) {
      properties.setProperty("user", unescape(login.group(2).replace("+", "%2B")));
      if (login.group(3) != null) {
        properties.setProperty("password", unescape(login.group(3).replace("+", "%2B")));
      }
    }
    for (String option : url.substring(Math.min(address.length() + 1, url.length())).split("&")) {
      String[] parts = option.split("=", 2);
      if (!parts[0].isEmpty()) {
        properties.setProperty(parts[0], parts.length == 1 ? "" : unescape(parts[1]));
      }
    }
    return login.replaceFirst("$1");
  }

  /** The decoder's own message would quote the password. */
  private static String unescape(String text) {
    try {
      return URLDecoder.decode(text, UTF_8);
    } catch (IllegalArgumentException quotesTheText) {
      throw new IllegalArgumentException("a % in the URL starts no escape. Write it as %25");
    }
  }
}
