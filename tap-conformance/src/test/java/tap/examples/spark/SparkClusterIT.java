package tap.examples.spark;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.protobuf.RuntimeVersion;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.function.IntFunction;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import tap.Pipe;
import tap.RunReport;
import tap.Tap;
import tap.examples.cluster.Tally;
import tap.servers.SeaweedFs;
import tap.servers.SparkCluster;

/** A program under SparkSubmit, on a standalone master with two executor processes, and on S3. */
@ExtendWith(SeaweedFs.Installed.class)
class SparkClusterIT {
  private static final Path MODULE = Path.of(System.getProperty("basedir", "")).toAbsolutePath();
  private static final Path TAP = MODULE.resolveSibling("tap-examples/target/tap-examples.jar");
  private static final String[] QUICK = {"-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"};
  private static final int EVENTS = 3_000;
  private static final int USERS = 40;

  @TempDir static Path dir;

  private static SeaweedFs s3;
  private static SparkCluster cluster;
  private static String folder;
  private static String printed;

  @BeforeAll
  static void runOnTheCluster() throws Exception {
    s3 = SeaweedFs.get();
    folder = s3.newFolder();
    // The executors get their keys from the driver.
    Map<String, String> keyless = new HashMap<>(s3.environment());
    keyless.keySet().removeIf(name -> name.contains("KEY"));
    cluster = new SparkCluster(sparkJars(), 2, keyless);
    input("events.csv", "user,ts,cents", EVENTS, i -> "u" + i % USERS + "," + i + "," + i % 13);
    input("users.csv", "user,country", USERS, i -> "u" + i + ",c" + i % 3);
    input(
        "documents.csv",
        "id,text",
        600,
        i -> "d" + i + ",w" + i % 7 + " w" + i % 31 + " w" + i % 7);
    input("numbers.txt", "1", 1, i -> "two");
    Files.writeString(Files.createDirectory(dir.resolve("notes")).resolve("motto.txt"), "onwards");
    Files.createDirectory(dir.resolve("events"));
    packProgram();

    printed = submit(folder, dir + "/died", "-Ddb.pwd=" + SparkPipeline.PASSWORD);
  }

  private static String sparkJars() throws IOException {
    return Files.readString(MODULE.resolve("target/cluster.classpath"));
  }

  private static void input(String name, String header, int rows, IntFunction<String> row)
      throws IOException {
    String text =
        IntStream.range(0, rows)
            .mapToObj(row)
            .collect(Collectors.joining("\n", header + "\n", "\n"));
    Files.writeString(dir.resolve(name), text);
    s3.put(folder + "/" + name, text);
  }

  private static void packProgram() throws IOException {
    Path classes = MODULE.resolve("target/test-classes");
    try (JarOutputStream jar = new JarOutputStream(Files.newOutputStream(dir.resolve("shop.jar")));
        Stream<Path> files = Files.walk(classes)) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        jar.putNextEntry(new JarEntry(classes.relativize(file).toString()));
        Files.copy(file, jar);
      }
    }
  }

  private static String submit(String... arguments) throws Exception {
    List<String> command = cluster.submit(QUICK);
    for (String setting :
        List.of(
            "spark.executor.cores=1",
            "spark.executor.extraJavaOptions=" + String.join(" ", QUICK),
            "spark.eventLog.enabled=true",
            "spark.eventLog.compress=false",
            "spark.eventLog.dir=" + dir.resolve("events").toUri())) {
      command.addAll(List.of("--conf", setting));
    }
    command.addAll(
        List.of("--jars", TAP.toString(), "--class", SparkPipeline.class.getName(), "shop.jar"));
    command.addAll(List.of(arguments));
    return run(command);
  }

  private static String java(String classPath, String... mainAndArguments) throws Exception {
    List<String> command = new ArrayList<>(List.of(System.getProperty("java.home") + "/bin/java"));
    command.addAll(List.of(QUICK));
    command.addAll(List.of("-cp", classPath));
    command.addAll(List.of(mainAndArguments));
    return run(command);
  }

  private static String run(List<String> command) throws Exception {
    Path log = Files.createTempFile(dir, "client", ".log");
    ProcessBuilder builder = new ProcessBuilder(command).directory(dir.toFile());
    builder.environment().putAll(s3.environment());
    builder.environment().put("SPARK_LOCAL_IP", "127.0.0.1");
    Process client = builder.redirectErrorStream(true).redirectOutput(log.toFile()).start();
    try {
      boolean ended = client.waitFor(10, TimeUnit.MINUTES);
      assertThat(ended ? client.exitValue() : null).as(Files.readString(log)).isEqualTo(0);
      return Files.readString(log);
    } finally {
      client.destroyForcibly();
    }
  }

  @Test
  void thePartsAndCountersAreThoseOfTheEmbeddedEngine() throws IOException {
    RunReport embedded = SparkPipeline.define(dir.toString()).quiet(true).run();

    for (String output : List.of("/out/histories", "/out/weights")) {
      List<String> names = s3.names(folder + output);
      assertThat(names)
          .hasSizeGreaterThan(output.endsWith("histories") ? 2 : 1)
          .containsExactlyInAnyOrder(new File(dir + output).list());
      for (String name : names) {
        assertThat(Path.of(dir + output, name))
            .hasBinaryContent(s3.bytes(folder + output + "/" + name));
      }
    }
    assertThat(dir.resolve("out/latest.pb")).hasBinaryContent(s3.bytes(folder + "/out/latest.pb"));
    assertThat(printed)
        .containsOnlyOnce("main began")
        .contains("ran " + embedded.ran().size() + ", counted {users=" + USERS + "}");
  }

  @Test
  void theJoinSeesAStaticFieldThatMainSet() {
    Map<String, Long> revenue = new TreeMap<>();
    for (int i = 0; i < EVENTS; i++) {
      revenue.merge("c" + i % USERS % 3, i % 13 + 7L, Long::sum);
    }
    List<Tally> expected = new ArrayList<>();
    revenue.forEach((country, cents) -> expected.add(new Tally(country, cents)));

    try (Stream<Tally> rows =
        new Tap(getClass()).read(Pipe.of(Tally.class).at(folder + "/out/revenue.parquet"))) {
      assertThat(rows).containsExactlyInAnyOrderElementsOf(expected);
    }
  }

  @Test
  void aKilledExecutorAddsAndLosesNothingEvenUnderRandomKeys() {
    assertThat(dir.resolve("died")).exists();
    assertThat(s3.text(folder + "/out/times.txt").lines().map(Integer::valueOf).sorted())
        .containsExactlyElementsOf(IntStream.range(0, EVENTS).boxed().toList());
    assertThat(printed)
        .contains("drawn=" + EVENTS, "kept=" + EVENTS, "in the driver=0", "read onwards=8");
  }

  @Test
  void theProgramsProtobufServesOnTheDriverAndInTasks() {
    assertThat(printed)
        .contains(
            "protobuf " + RuntimeVersion.MINOR + "\n", "protobuf " + RuntimeVersion.MINOR + "=8");
  }

  @Test
  void aFailureShowsTheUsersExceptionAndPosition() {
    assertThat(printed)
        .containsPattern(
            "Phase map failed at s3://\\S+/numbers.txt, line 2: java.lang.NumberFormatException: .*\"two\"\n"
                + "  in the Spark application app-.*\n.*SparkPipeline.java");
  }

  @Test
  void aPathThatExecutorsCannotReachIsNamed() {
    assertThat(printed).containsPattern("Phase .* cannot reach /proc/self/cwd/notes/motto.txt");
    assertThat(s3.names(folder + "/out")).doesNotContain("numbers.txt");
  }

  @Test
  void oneApplicationLogsThePhasesNamesAndNoSecret() throws IOException {
    assertThat(dir.resolve("events").toFile().list()).hasSize(1);
    StringBuilder log = new StringBuilder();
    try (Stream<Path> files = Files.walk(dir.resolve("events"))) {
      for (Path file : files.filter(Files::isRegularFile).toList()) {
        log.append(Files.readString(file, StandardCharsets.ISO_8859_1));
      }
    }
    for (String shown : List.of("\"shop: histories\"", "\"Stage Name\":\"lottery\"")) {
      assertThat(log.indexOf(shown)).as(shown).isNotNegative();
    }
    for (String secret :
        List.of(SparkPipeline.PASSWORD, s3.environment().get("AWS_SECRET_ACCESS_KEY"))) {
      assertThat(log.indexOf(secret)).as(secret).isNegative();
    }
  }

  @Test
  void anUpToDateRunStartsNoApplication() throws Exception {
    assertThat(submit(folder)).contains("ran 0,");
    assertThat(dir.resolve("events").toFile().list()).hasSize(1);
  }

  @Test
  void whatSparkBuiltIsUpToDateForTheEmbeddedEngine() throws Exception {
    assertThat(java("shop.jar" + File.pathSeparator + TAP, SparkPipeline.class.getName(), folder))
        .contains("ran 0,");
  }

  @Test
  void theEngineOptionSendsAPlainJavaProgramToTheCluster() throws Exception {
    String log =
        java(
            sparkJars() + File.pathSeparator + TAP,
            "tap.examples.Main",
            "wordcount",
            "numbers.txt",
            "counts",
            "--engine=spark",
            "-Dspark.master=" + cluster.master(),
            "-Dspark.executor.extraJavaOptions=" + String.join(" ", QUICK),
            "-Dspark.ui.enabled=false");

    assertThat(dir.resolve("counts/part-00000.tsv"))
        .as(log)
        .hasContent("word\tcount\n1\t1\ntwo\t1\n");
  }
}
