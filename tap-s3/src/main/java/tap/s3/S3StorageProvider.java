package tap.s3;

import java.io.IOException;
import java.util.Map;
import java.util.Set;
import tap.spi.Storage;
import tap.spi.StorageProvider;

/**
 * Opens {@code s3://} paths. Tap finds it as a service, so programs never name it. The AWS SDK is
 * loaded only once such a path is used.
 */
public final class S3StorageProvider implements StorageProvider {
  /** For {@link java.util.ServiceLoader}. */
  public S3StorageProvider() {}

  @Override
  public Set<String> schemes() {
    return Set.of("s3");
  }

  @Override
  public Storage open(String root, Map<String, String> properties) throws IOException {
    return S3Storage.open(root, S3Settings.of(properties));
  }

  @Override
  public Map<String, String> settingsForTasks() {
    return S3Settings.ofThisProcess();
  }
}
