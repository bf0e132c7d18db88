package tap.benchmarks.peers;

import java.nio.file.Path;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.services.s3.S3Client;

/** {@code BUCKET PREFIX DIR} downloads objects side by side with the AWS SDK. */
public final class Download {
  private Download() {}

  /** The SDK takes its endpoint, region and keys from the environment. */
  public static void main(String[] args) {
    try (S3Client s3 =
        S3Client.builder()
            .httpClient(UrlConnectionHttpClient.create())
            .forcePathStyle(true)
            .build()) {
      s3
          .listObjectsV2(request -> request.bucket(args[0]).prefix(args[1]))
          .contents()
          .parallelStream()
          .forEach(
              object ->
                  s3.getObject(
                      request -> request.bucket(args[0]).key(object.key()),
                      Path.of(args[2], object.key().substring(args[1].length()))));
    }
  }
}
