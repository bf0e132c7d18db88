package tap.examples.cluster;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.io.TempDirDeletionStrategy;

/** The base of a test class that has HDFS and YARN daemons, and a user's jar to run on them. */
abstract class OnCluster {
  // A container that is being killed may still write here.
  @TempDir(deletionStrategy = TempDirDeletionStrategy.IgnoreFailures.class)
  static Path dir;

  static TestCluster cluster;
  static Path userJar;

  @BeforeAll
  static void startCluster() throws Exception {
    cluster = new TestCluster(Files.createDirectory(dir.resolve("cluster")));
    cluster.fs("-mkdir", "-p", ".");
    userJar = cluster.userJar();
  }

  @AfterAll
  static void stopCluster() throws IOException {
    if (cluster != null) {
      cluster.close();
      cluster = null;
    }
  }
}
