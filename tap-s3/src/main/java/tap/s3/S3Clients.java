package tap.s3;

import java.io.IOException;
import java.net.URI;
import java.util.HashMap;
import java.util.Map;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.AwsSessionCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.awscore.retry.AwsRetryStrategy;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.checksums.ResponseChecksumValidation;
import software.amazon.awssdk.core.exception.SdkException;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;
import software.amazon.awssdk.services.s3.S3ClientBuilder;

/** The SDK's clients, one for each set of settings. They hold no connections of their own. */
final class S3Clients {
  /** The JDK's sockets have no timeout for writing, so a whole attempt has one too. */
  private static final int TIMEOUTS_IN_AN_ATTEMPT = 20;

  private static final Map<S3Settings, S3Client> MADE = new HashMap<>();

  private S3Clients() {}

  static synchronized S3Client of(S3Settings settings) throws IOException {
    S3Client client = MADE.get(settings);
    if (client == null) {
      try {
        boolean custom = settings.aws().containsKey(S3Settings.ENDPOINT);
        client = build(settings, custom);
        if (!custom && hasCustomEndpoint(client)) {
          client.close();
          client = build(settings, true); // The endpoint came from a profile.
        }
      } catch (SdkException | IllegalArgumentException | NullPointerException e) {
        throw new IOException(
            "Cannot set up S3. Check AWS_REGION and, for a store other than Amazon's, that"
                + " AWS_ENDPOINT_URL is a whole URL: "
                + e.getMessage(),
            e);
      }
      MADE.put(settings, client);
    }
    return client;
  }

  static boolean hasCustomEndpoint(S3Client client) {
    return client.serviceClientConfiguration().endpointOverride().isPresent();
  }

  private static S3Client build(S3Settings settings, boolean customEndpoint) {
    Map<String, String> aws = settings.aws();
    S3ClientBuilder builder =
        S3Client.builder()
            .httpClientBuilder(
                UrlConnectionHttpClient.builder()
                    .connectionTimeout(settings.timeout())
                    .socketTimeout(settings.timeout()))
            .overrideConfiguration(
                options ->
                    options
                        .retryStrategy(AwsRetryStrategy.doNotRetry())
                        .apiCallAttemptTimeout(
                            settings.timeout().multipliedBy(TIMEOUTS_IN_AN_ATTEMPT)))
            // Other stores refuse some of the requests that carry the SDK's optional checksums.
            .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
            .responseChecksumValidation(ResponseChecksumValidation.WHEN_REQUIRED)
            .forcePathStyle(customEndpoint && settings.pathStyle())
            .crossRegionAccessEnabled(!customEndpoint);
    if (aws.containsKey(S3Settings.ENDPOINT)) {
      builder.endpointOverride(URI.create(aws.get(S3Settings.ENDPOINT)));
    }
    if (aws.containsKey(S3Settings.REGION)) {
      builder.region(Region.of(aws.get(S3Settings.REGION)));
    }
    if (aws.containsKey(S3Settings.KEY)) {
      String key = aws.get(S3Settings.KEY);
      String secret = aws.get(S3Settings.SECRET);
      String token = aws.get(S3Settings.TOKEN);
      builder.credentialsProvider(
          StaticCredentialsProvider.create(
              token == null
                  ? AwsBasicCredentials.create(key, secret)
                  : AwsSessionCredentials.create(key, secret, token)));
    }
    return builder.build();
  }
}
