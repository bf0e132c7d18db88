package tap.internal.hadoop;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.security.Credentials;
import tap.format.Secret;
import tap.internal.exec.Job;

/** Carries the values of a job's {@link Secret}s to its tasks, as the job's credentials. */
final class Secrets {
  private static final String PREFIX = "tap.secret.";

  private Secrets() {}

  static void send(Job job, Credentials credentials) throws IOException {
    for (Secret secret : Serial.find(Secret.class, job)) {
      credentials.addSecretKey(
          new Text(PREFIX + secret.name()), secret.reveal().getBytes(StandardCharsets.UTF_8));
    }
  }

  static void receive(Credentials credentials) {
    for (Text key : credentials.getAllSecretKeys()) {
      if (key.toString().startsWith(PREFIX)) {
        Secret.of(
            key.toString().substring(PREFIX.length()),
            new String(credentials.getSecretKey(key), StandardCharsets.UTF_8));
      }
    }
  }
}
