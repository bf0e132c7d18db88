package tap.internal.remote;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tap.internal.storage.Storages;

class JobFolderTest {
  @Test
  void aTaskThatDoesNotSeeTheFolderNamesTheOutput(@TempDir Path dir) {
    JobFolder elsewhere =
        new JobFolder(List.of("file:" + dir + "/.sales.tap/staging-1/job-2"), Storages.standard());

    assertThatThrownBy(elsewhere::checkReachable)
        .hasMessageContainingAll("cannot reach " + dir + "/sales:", "--work-dir");
  }
}
