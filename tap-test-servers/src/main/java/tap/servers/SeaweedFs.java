package tap.servers;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.URI;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import software.amazon.awssdk.auth.credentials.AwsBasicCredentials;
import software.amazon.awssdk.auth.credentials.StaticCredentialsProvider;
import software.amazon.awssdk.core.checksums.RequestChecksumCalculation;
import software.amazon.awssdk.core.checksums.ResponseChecksumValidation;
import software.amazon.awssdk.core.sync.RequestBody;
import software.amazon.awssdk.http.urlconnection.UrlConnectionHttpClient;
import software.amazon.awssdk.regions.Region;
import software.amazon.awssdk.services.s3.S3Client;

/**
 * This JVM's S3 server, which starts on first use. From then on, the AWS SDK's system properties
 * lead to it. A child process needs the {@link #environment}.
 */
public final class SeaweedFs {
  /** The only bucket. Each further one would reserve volumes, so tests take a folder each. */
  public static final String BUCKET = "tap";

  private static final String ROOT = "s3://" + BUCKET + "/";
  private static final String REGION = "us-east-1";
  private static final String KEY = "tap-tests";
  private static final String SECRET = "s3cr3t-of-the-tests";

  private static @Nullable SeaweedFs running;

  private final int port = ServerProcess.freePort();
  private final AtomicInteger folders = new AtomicInteger();
  private final S3Client client;

  /** For {@code @ExtendWith}, on a test that needs the server. */
  public static final class Installed extends InstalledCondition {
    public Installed() {
      super(
          ServerProcess.onPath("weed").isPresent(),
          "SeaweedFS's weed is not on the path (conda-forge's package seaweedfs)");
    }
  }

  private SeaweedFs() throws IOException, InterruptedException {
    System.setProperty("aws.endpointUrlS3", endpoint());
    System.setProperty("aws.region", REGION);
    System.setProperty("aws.accessKeyId", KEY);
    System.setProperty("aws.secretAccessKey", SECRET);
    System.setProperty("aws.disableEc2Metadata", "true");
    ServerProcess process = new ServerProcess("seaweedfs");
    ProcessBuilder command =
        new ProcessBuilder(
            "weed",
            "server",
            "-dir=" + process.folder(),
            "-ip=127.0.0.1",
            "-ip.bind=127.0.0.1",
            "-master.telemetry=false",
            "-master.port=" + ServerProcess.freePort(),
            "-master.volumeSizeLimitMB=256",
            "-volume.port=" + ServerProcess.freePort(),
            "-volume.max=100",
            "-filer.port=" + ServerProcess.freePort(),
            "-filer.localSocket=" + process.folder().resolve("filer.sock"),
            "-s3",
            "-s3.port=" + port,
            "-s3.port.iceberg=0",
            "-s3.localSocket=" + process.folder().resolve("s3.sock"));
    command.environment().putAll(environment());
    Process server = process.start(command);
    client =
        S3Client.builder()
            .httpClient(UrlConnectionHttpClient.create())
            .endpointOverride(URI.create(endpoint()))
            .forcePathStyle(true)
            .region(Region.of(REGION))
            .credentialsProvider(
                StaticCredentialsProvider.create(AwsBasicCredentials.create(KEY, SECRET)))
            .requestChecksumCalculation(RequestChecksumCalculation.WHEN_REQUIRED)
            .responseChecksumValidation(ResponseChecksumValidation.WHEN_REQUIRED)
            .build();
    process.await(
        server,
        () -> {
          if (client.listBuckets().buckets().isEmpty()) {
            client.createBucket(request -> request.bucket(BUCKET));
          }
          put(ROOT + "ready", "yes");
          return null;
        });
  }

  /** Returns the server, once it takes objects. */
  public static synchronized SeaweedFs get() {
    try {
      if (running == null) {
        running = new SeaweedFs();
      }
      return running;
    } catch (IOException | InterruptedException e) {
      throw new IllegalStateException(e);
    }
  }

  public int port() {
    return port;
  }

  public String endpoint() {
    return "http://127.0.0.1:" + port;
  }

  /** The variables that lead a child process's SDK to this server, and to nothing else. */
  public Map<String, String> environment() {
    return Map.of(
        "AWS_ENDPOINT_URL_S3", endpoint(),
        "AWS_REGION", REGION,
        "AWS_ACCESS_KEY_ID", KEY,
        "AWS_SECRET_ACCESS_KEY", SECRET,
        "AWS_EC2_METADATA_DISABLED", "true");
  }

  /** A client that shares no code with Tap's storage. */
  public S3Client client() {
    return client;
  }

  /** Returns a folder that nobody has used, such as {@code s3://tap/t1}. */
  public String newFolder() {
    return ROOT + "t" + folders.incrementAndGet();
  }

  /** The key of an {@code s3://tap/} path. */
  public static String key(String path) {
    return path.substring(ROOT.length());
  }

  public void put(String path, String text) {
    put(path, text.getBytes(UTF_8));
  }

  public void put(String path, byte[] bytes) {
    client.putObject(
        request -> request.bucket(BUCKET).key(key(path)), RequestBody.fromBytes(bytes));
  }

  public byte[] bytes(String path) {
    return client.getObjectAsBytes(request -> request.bucket(BUCKET).key(key(path))).asByteArray();
  }

  public String text(String path) {
    return new String(bytes(path), UTF_8);
  }

  public void delete(String path) {
    client.deleteObject(request -> request.bucket(BUCKET).key(key(path)));
  }

  /** The sorted names of all objects under a folder, relative to it. */
  public List<String> names(String folder) {
    String prefix = key(folder) + "/";
    List<String> names = new ArrayList<>();
    client
        .listObjectsV2Paginator(request -> request.bucket(BUCKET).prefix(prefix))
        .contents()
        .forEach(object -> names.add(object.key().substring(prefix.length())));
    return names.stream().sorted().toList();
  }
}
