package tap.s3;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import tap.spi.StorageProvider;

/** No client is made here. */
class S3SettingsTest {
  @Test
  void theProviderIsAskedWithoutLoadingTheSdk() throws Exception {
    URL[] withoutSdk = {location(StorageProvider.class), location(S3StorageProvider.class)};
    try (URLClassLoader loader =
        new URLClassLoader(withoutSdk, ClassLoader.getPlatformClassLoader())) {
      Class<?> type = loader.loadClass(S3StorageProvider.class.getName());
      Object provider = type.getConstructor().newInstance();
      assertThat(type.getMethod("schemes").invoke(provider)).isEqualTo(Set.of("s3"));
    }
  }

  private static URL location(Class<?> type) {
    return type.getProtectionDomain().getCodeSource().getLocation();
  }

  @Test
  void aRunsSettingsComeFirstAndAreChecked() throws IOException {
    Map<String, String> run =
        Map.of(
            "aws.endpointUrl",
            "http://127.0.0.1:1",
            S3Settings.KEY,
            "k",
            S3Settings.SECRET,
            "hunter2");
    S3Settings settings = S3Settings.of(run);
    assertThat(settings.aws())
        .containsEntry(S3Settings.ENDPOINT, "http://127.0.0.1:1")
        .containsEntry(S3Settings.SECRET, "hunter2");
    assertThat(settings.toString()).doesNotContain("hunter2");
    assertThatThrownBy(() -> S3Settings.of(Map.of(S3Settings.KEY, "k")))
        .hasMessageContaining("Set both");
    assertThatThrownBy(() -> S3Settings.of(Map.of("tap.s3.part.megabytes", "1")))
        .hasMessageContaining("from 5 to 1024");
  }
}
