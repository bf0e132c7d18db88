package tap.internal.hadoop;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.Map;
import org.apache.hadoop.io.Text;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ConfigurationsTest {
  @ParameterizedTest
  @CsvSource({
    "db.keyStorePassword, hush, false",
    "DB_PASS, hush, false",
    "db.pwd, hush, false",
    "fs.s3a.encryption.key, hush, false",
    "fs.s3a.bucket.logs.server-side-encryption.key, hush, false",
    "fs.s3a.encryption.algorithm, hush, false",
    "ssh.private-key, hush, false",
    "db.url, postgres://ann:hush@db/shop, false",
    "db.url, jdbc:h2:shop;USER=ann;PASSWORD=hush, false",
    "db.url, postgres://db:5432/ann@shop, true",
    "cache.bypass, yes, true",
    "hadoop.security.credential.provider.path, jceks://hdfs@nn:8020/keys, true",
    "mapreduce.map.java.opts, -Djavax.net.ssl.trustStorePassword=changeit, true"
  })
  void whatHoldsAPasswordStaysOutOfTheJobsConfiguration(String key, String value, boolean shown)
      throws IOException {
    assertThat(Configurations.forJob(Map.of(key, value)).get(key)).isEqualTo(shown ? value : null);
  }

  @Test
  void whatTheSiteCallsSensitiveStaysOutToo() throws IOException {
    Map<String, String> settings =
        Map.of("hadoop.security.sensitive-config-keys", "\\.pin$", "card.pin", "1234");

    assertThat(Configurations.forJob(settings).get("card.pin")).isNull();
  }

  @Test
  void eachJobHasItsOwnCredentials() throws IOException {
    Configurations.forJob(Map.of()).getCredentials().addSecretKey(new Text("first"), new byte[1]);

    assertThat(Configurations.forJob(Map.of()).getCredentials().numberOfSecretKeys()).isZero();
  }
}
