package tap.s3;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * How to reach S3. A run's settings go before the SDK's own sources, under the names of its system
 * properties.
 *
 * @param aws those of {@link #VARIABLES} that are set
 * @param lease how long a lock outlives its last renewal
 * @param partBytes the size of the first parts of an upload
 */
record S3Settings(
    Map<String, String> aws,
    boolean pathStyle,
    int retries,
    Duration timeout,
    Duration lease,
    long partBytes) {
  static final String ENDPOINT = "aws.endpointUrlS3";
  static final String REGION = "aws.region";
  static final String KEY = "aws.accessKeyId";
  static final String SECRET = "aws.secretAccessKey";
  static final String TOKEN = "aws.sessionToken";

  private static final String ANY_ENDPOINT = "aws.endpointUrl";

  /** Settings that are taken together from one source, each followed by its variable. */
  private static final List<List<String>> VARIABLES =
      List.of(
          List.of(ENDPOINT, "AWS_ENDPOINT_URL_S3"),
          List.of(ANY_ENDPOINT, "AWS_ENDPOINT_URL"),
          List.of(REGION, "AWS_REGION"),
          List.of(
              KEY,
              "AWS_ACCESS_KEY_ID",
              SECRET,
              "AWS_SECRET_ACCESS_KEY",
              TOKEN,
              "AWS_SESSION_TOKEN"));

  static S3Settings of(Map<String, String> run) throws IOException {
    Map<String, String> aws = resolve(run);
    if (aws.containsKey(KEY) && !aws.containsKey(SECRET)) {
      throw new IOException("S3 was given an access key id, but no secret access key. Set both");
    }
    return new S3Settings(
        aws,
        !"false".equals(run.get("tap.s3.pathStyle")),
        number(run, "tap.s3.retries", 8, 0, 1000),
        Duration.ofSeconds(number(run, "tap.s3.timeout.seconds", 30, 1, 86_400)),
        Duration.ofSeconds(number(run, "tap.lease.seconds", 30, 1, 999_999_999)),
        (long) number(run, "tap.s3.part.megabytes", 16, 5, 1024) << 20);
  }

  /** What this process has in its system properties and environment. */
  static Map<String, String> ofThisProcess() {
    return resolve(Map.of());
  }

  private static Map<String, String> resolve(Map<String, String> run) {
    Map<String, String> found = new TreeMap<>();
    for (List<String> group : VARIABLES) {
      boolean inRun = run.containsKey(group.get(0));
      boolean inProperties = System.getProperty(group.get(0)) != null;
      for (int i = 0; i < group.size(); i += 2) {
        String name = group.get(i);
        String value =
            inRun
                ? run.get(name)
                : inProperties ? System.getProperty(name) : System.getenv(group.get(i + 1));
        if (value != null && !value.isBlank()) {
          found.put(name, value.strip());
        }
      }
    }
    String any = found.remove(ANY_ENDPOINT);
    boolean runPrefersAny = run.containsKey(ANY_ENDPOINT) && !run.containsKey(ENDPOINT);
    if (any != null && (runPrefersAny || !found.containsKey(ENDPOINT))) {
      found.put(ENDPOINT, any);
    }
    return found;
  }

  private static int number(Map<String, String> run, String name, int usual, int least, int most)
      throws IOException {
    String text = run.getOrDefault(name, Integer.toString(usual)).strip();
    if (!text.matches("\\d{1,9}")
        || Integer.parseInt(text) < least
        || Integer.parseInt(text) > most) {
      throw new IOException(
          "%s is \"%s\". Give a whole number from %d to %d".formatted(name, text, least, most));
    }
    return Integer.parseInt(text);
  }

  /** Leaves out the keys. */
  @Override
  public String toString() {
    return "S3 at " + aws.getOrDefault(ENDPOINT, "its usual endpoint");
  }
}
