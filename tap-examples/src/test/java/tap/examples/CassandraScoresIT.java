package tap.examples;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * The example from its jar, against a server from bin/cassandra. That server has the older
 * RandomPartitioner, since the connector's own tests cover the default one.
 */
class CassandraScoresIT {
  private static final Path JAR = Path.of(System.getProperty("tap.examples.jar"));
  private static final Path ROOT = JAR.resolve("../../..").normalize();

  @TempDir Path folder;

  @Test
  void loadsTheScoresOnceAndPrintsTheBest() throws Exception {
    int port;
    int storagePort;
    try (ServerSocket first = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
        ServerSocket second = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
      port = first.getLocalPort();
      storagePort = second.getLocalPort();
    }
    ProcessBuilder command =
        new ProcessBuilder(ROOT.resolve("bin/cassandra").toString(), "--dir", folder + "/server");
    command.command().addAll(List.of("--port", "" + port, "--storage-port", "" + storagePort));
    command.command().addAll(List.of("--set", "partitioner: RandomPartitioner"));
    command.environment().put("CASSANDRA_OPTS", "-XX:TieredStopAtLevel=1");
    Path log = folder.resolve("server-stderr");
    Process server = command.redirectError(log.toFile()).start();
    try {
      String ready = server.inputReader().readLine();
      assertThat(ready)
          .as(Files.readString(log))
          .startsWith("Cassandra is ready at 127.0.0.1:" + port);
      List<String> printed = example(port, "-Xshare:auto", "--quiet");
      assertThat(folder.resolve("stderr")).content().doesNotContain("WARN");
      assertThat(printed).hasSize(10).isEqualTo(bestInFiles());
      // A run that is not quiet needs the manual's option against Java's warning about the driver.
      String noWarning =
          Runtime.version().feature() >= 24
              ? "--sun-misc-unsafe-memory-access=allow"
              : "-Xshare:auto";
      assertThat(example(port, noWarning, "--threads=2")).isEqualTo(printed);
      assertThat(Files.readString(folder.resolve("stderr")))
          .contains("up to date")
          .doesNotContain("WARN");
    } finally {
      server.destroyForcibly().waitFor();
    }
  }

  private List<String> example(int port, String jvmOption, String option) throws Exception {
    Process process =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                jvmOption,
                "-jar",
                JAR.toString(),
                "cassandra",
                "--port=" + port,
                "--sample=" + ROOT.resolve("tap-examples/sample"),
                "--output=scores",
                option)
            .directory(folder.toFile())
            .redirectError(folder.resolve("stderr").toFile())
            .start();
    List<String> rows = process.inputReader().lines().filter(line -> line.contains("\t")).toList();
    assertThat(process.waitFor()).as(Files.readString(folder.resolve("stderr"))).isZero();
    return rows;
  }

  private List<String> bestInFiles() throws IOException {
    List<String[]> scores = new ArrayList<>();
    try (Stream<Path> files = Files.list(folder.resolve("scores"))) {
      for (Path file : files.toList()) {
        Files.readAllLines(file).stream().skip(1).forEach(line -> scores.add(line.split("\t")));
      }
    }
    return scores.stream()
        .sorted(
            Comparator.<String[]>comparingDouble(score -> Double.parseDouble(score[1]))
                .thenComparing(score -> score[0])
                .thenComparing(score -> score[2])
                .reversed())
        .limit(10)
        .map(score -> String.join("\t", score[1], score[0], score[2]))
        .toList();
  }
}
