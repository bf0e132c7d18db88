package tap.s3;

import java.io.IOException;
import java.util.Map;
import org.junit.jupiter.api.extension.ExtendWith;
import tap.servers.SeaweedFs;
import tap.spi.Storage;
import tap.testing.StorageContract;

@ExtendWith(SeaweedFs.Installed.class)
class S3ContractTest extends StorageContract {
  @Override
  protected Storage storage() throws IOException {
    Map<String, String> settings = Map.of(S3Settings.ENDPOINT, SeaweedFs.get().endpoint());
    return new S3StorageProvider().open("s3://" + SeaweedFs.BUCKET, settings);
  }

  @Override
  protected String newFolder() {
    return SeaweedFs.get().newFolder();
  }
}
