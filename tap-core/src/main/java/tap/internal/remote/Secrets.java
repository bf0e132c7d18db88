package tap.internal.remote;

import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Pattern;
import tap.format.Secret;
import tap.internal.exec.Job;

/** Finds what must reach tasks privately, since a cluster shows a job's configuration to others. */
public final class Secrets {
  private static final Pattern KEY =
      Pattern.compile(
          "(?i)passw(or)?d|passphrase|secret|(token|pwd|(\\b|_)pass|credentials?)$"
              + "|(access|account|api|private|encryption)[._-]?key");
  private static final Pattern HOLDS_PASSWORD =
      Pattern.compile("(?i)://[^/@:\\s]*:[^/@\\s]+@|(passw(or)?d|pwd)\\s*=");

  private Secrets() {}

  /** Whether a setting's key says that its value is secret. */
  public static boolean isSecretKey(String key) {
    return KEY.matcher(key).find();
  }

  /** Whether a value, such as a database's URL, has a password in it. */
  public static boolean holdsPassword(String value) {
    return HOLDS_PASSWORD.matcher(value).find();
  }

  /** The values of a job's {@link Secret}s by name. Its serial form holds only the names. */
  public static Map<String, String> of(Job job) throws IOException {
    Map<String, String> values = new HashMap<>();
    for (Secret secret : Serial.find(Secret.class, job)) {
      values.put(secret.name(), secret.reveal());
    }
    return values;
  }
}
