package tap.examples.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.assertj.core.api.Assertions.entry;

import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.function.Executable;
import tap.Pipe;
import tap.RunReport;
import tap.Tap;
import tap.examples.TfIdfExample;
import tap.examples.cluster.TestCluster.Client;

/** The packaged jar on real HDFS and YARN daemons. */
class ClusterIT extends OnCluster {
  private static final Path JAR = TestCluster.JAR;
  private static final Path SAMPLE = JAR.getParent().resolveSibling("sample");
  // All of a job's tasks in one container, which saves starting a JVM for each.
  private static final String UBER = "-Dmapreduce.job.ubertask.enable=true";
  private static final String SHORT_LEASE = "-Dtap.lease.seconds=2";
  private static final ExecutorService THREADS = Executors.newFixedThreadPool(4);

  @AfterAll
  static void stopCases() {
    THREADS.shutdownNow();
  }

  /** A job spends much of its time waiting for heartbeats, so the cases run side by side. */
  @TestFactory
  List<DynamicTest> onTheCluster() {
    return List.of(
        begin("TF-IDF under java -jar", ClusterIT::tfIdf),
        begin("a pipeline in separate containers, with retries", ClusterIT::pipeline),
        begin("wordcount under hadoop jar", ClusterIT::wordCount),
        begin("a plain main beside the cluster's libraries", ClusterIT::olderLibraries),
        begin("two users in one program", ClusterIT::twoUsers),
        begin("a failure", ClusterIT::failure),
        begin("Ctrl-C", ClusterIT::interrupt),
        begin("copy under hadoop jar, of local files", ClusterIT::copy),
        begin("a killed client", ClusterIT::killedClient),
        begin("a lost lease", ClusterIT::lostLease));
  }

  private static DynamicTest begin(String name, Executable test) {
    Future<Optional<Throwable>> failure =
        THREADS.submit(() -> Optional.ofNullable(catchThrowable(test::execute)));
    return DynamicTest.dynamicTest(
        name,
        () -> {
          if (failure.get().isPresent()) {
            throw failure.get().get();
          }
        });
  }

  private static void pipeline() throws Exception {
    Path local = dir.resolve("pipeline");
    Random random = new Random(1);
    for (String name : List.of("a.txt", "b.txt")) {
      write(
          local.resolve("words/" + name),
          lines(1_200, i -> "w" + random.nextInt(9) + " w" + (100 + random.nextInt(50)))
              + "twice\n");
    }
    write(local.resolve("stop.txt"), "w0\n");
    write(local.resolve("ids.txt"), lines(1_000, Object::toString));
    cluster.fs("-put", local, "pipeline");
    write(dir.resolve("cluster/notes/motto.txt"), "onwards");
    Path failures = Files.createDirectory(dir.resolve("failed once"));
    String[] command = {ClusterPipeline.class.getName(), "pipeline", failures.toString()};

    String printed = cluster.hadoopJarWithItsOwnLibraries(userJar, command).exitsWith(0);

    RunReport embedded = ClusterPipeline.define(local.toString()).quiet(true).run();
    Map<String, String> written = download("pipeline/out");
    assertThat(written).isEqualTo(files(local.resolve("out")));
    assertThat(written.keySet()).filteredOn(name -> name.startsWith("tallies/part")).hasSize(8);
    assertThat(written.keySet()).filteredOn(name -> name.startsWith("members/part")).hasSize(4);
    assertThat(
            written.entrySet().stream()
                .filter(file -> file.getKey().startsWith("members/part"))
                .flatMap(file -> file.getValue().lines().skip(1)))
        .containsExactlyInAnyOrderElementsOf(
            lines(
                    1_000,
                    id ->
                        "team " + id % 10 + ", good morning\t" + (100 - (id - 1) / 10) + "\t" + id)
                .lines()
                .toList());
    try (Stream<Tally> tallies =
        new Tap(ClusterIT.class).read(Pipe.of(Tally.class).at(local + "/out/tallies"))) {
      assertThat(tallies)
          .filteredOn(tally -> tally.getWord().toString().matches("(twice|w0|w1)!?"))
          .containsExactly(new Tally("twice!", 2L));
    }
    assertThat(failures.toFile().list()).containsExactlyInAnyOrder("map", "reduce");
    assertThat(printed.lines())
        .contains(
            "counted words=" + embedded.counter("words"),
            "counted members=1000",
            "counted logins=1",
            "counted read onwards=2",
            "counted saw the cached side input=2",
            "counted saw the setting=2",
            "counted saw a password=0",
            "counted saw a payload that others can read=0",
            "counted saw the cluster's Avro=0");
    assertThat(printed.lines())
        .filteredOn(line -> line.matches("counted process \\d+=1"))
        .hasSize(2);
    assertThat(printed.lines())
        .filteredOn(line -> line.startsWith("avro: "))
        .singleElement()
        .asString()
        .endsWith("tap-examples.jar");
    assertThat(printed).containsOnlyOnce("main began");

    assertThat(cluster.hadoopJarWithItsOwnLibraries(userJar, command).exitsWith(0))
        .contains("ran []");
    assertThat(cluster.jobs("pipeline"))
        .containsExactlyInAnyOrder("pipeline: count=SUCCEEDED", "pipeline: join=SUCCEEDED");
  }

  private static void wordCount() throws Exception {
    put("count/in, with spaces/one", "b a\nb\n");
    cluster
        .plainJava(
            "-jar",
            JAR.toString(),
            "wordcount",
            home() + "/count/in, with spaces",
            home() + "/count/out")
        .exitsWith(0);
    assertThat(cluster.jobs("wordcount")).isEmpty();
    assertThat(download("count/out"))
        .containsOnly(entry("_SUCCESS", ""), entry("part-00000.tsv", "word\tcount\na\t1\nb\t2\n"));

    put("count/in, with spaces/two", "a ü\n");
    cluster
        .hadoopJar(
            JAR,
            false,
            "wordcount",
            "count/in, with spaces",
            "count/out",
            UBER,
            "-Dyarn.app.mapreduce.am.admin-command-opts=-Xbootclasspath/a:patches",
            "-Dmapreduce.job.name=wordcount, renamed")
        .exitsWith(0);

    assertThat(cluster.fs("-cat", "count/out/part-*"))
        .containsExactly("word\tcount", "a\t2", "b\t2", "ü\t1");
    assertThat(cluster.jobs("wordcount")).containsExactly("wordcount, renamed=SUCCEEDED");
    assertThat(
            cluster
                .hadoopJar(
                    JAR, false, "wordcount", "count/in, with spaces", "count/out", "--dry-run")
                .exitsWith(0))
        .contains("the cluster runs code that Tap cannot follow with the agent patches");
  }

  private static void tfIdf() throws Exception {
    Path documents = SAMPLE.resolve("documents.tsv");
    Path stopWords = SAMPLE.resolve("stopwords.tsv");
    cluster.fs("-mkdir", "tfidf");
    cluster.fs("-put", documents, stopWords, "tfidf");

    cluster
        .plainJava(
            "-jar",
            JAR.toString(),
            "tfidf",
            "tfidf/documents.tsv",
            "tfidf/stopwords.tsv",
            "tfidf/out",
            "--engine",
            "hadoop",
            UBER)
        .exitsWith(0);

    Path expected = dir.resolve("tfidf/out");
    new TfIdfExample()
        .run(documents.toString(), stopWords.toString(), expected.toString(), "--quiet");
    assertThat(download("tfidf/out")).isEqualTo(files(expected));
    assertThat(cluster.jobs("tfidf")).isNotEmpty().allMatch(job -> job.endsWith("=SUCCEEDED"));
  }

  private static void copy() throws Exception {
    Path rain =
        Path.of(System.getProperty("tap.conformance", ""), "impatient/rain.txt")
            .toAbsolutePath()
            .normalize();
    Path table = Files.exists(rain) ? rain : SAMPLE.resolve("documents.tsv");
    Path out = dir.resolve("copy/out");

    cluster.hadoopJar(JAR, false, "copy", "file://" + table, "file://" + out, UBER).exitsWith(0);

    assertThat(Files.readAllLines(out.resolve("part-00000")))
        .isEqualTo(Files.readString(table).lines().skip(1).toList());
    assertThat(cluster.jobs("copy")).singleElement().asString().endsWith("=SUCCEEDED");
  }

  private static void twoUsers() throws Exception {
    put("/users/ann/numbers.txt", "1\n");
    put("/users/bob/numbers.txt", "2\n");
    cluster.fs("-chmod", "-R", "777", "/users");
    String staging = "-Dyarn.app.mapreduce.am.staging-dir=/users/staging";

    String printed =
        program(AsTwoUsers.class, Stream.of("hdfs:///users", "--quiet", UBER, staging))
            .exitsWith(0);

    assertThat(printed.lines()).filteredOn(line -> line.contains("WARN")).isEmpty();
    assertThat(cluster.fs("-cat", "/users/*/doubled.txt")).containsExactly("2", "4");
    assertThat(cluster.fs("-stat", "%u", "/users/*/doubled.txt")).containsExactly("ann", "bob");
    assertThat(cluster.jobs("bob")).singleElement().asString().endsWith("=SUCCEEDED");
  }

  private static void failure() throws Exception {
    put("failing/numbers.txt", "1\ntwo\n");

    String printed =
        cluster.hadoopJar(userJar, true, Doubling.class.getName(), "failing", UBER).exitsWith(1);

    assertThat(printed)
        .contains(
            "failing/numbers.txt, line 2", "NumberFormatException", "\"two\"", "Doubling.java")
        .containsPattern("in job_\\w+ at \\S+:\\d+/")
        .doesNotContain("at org.apache.hadoop")
        .containsOnlyOnce("class initialized")
        .containsOnlyOnce("main began")
        .containsPattern("avro: .*tap-examples.jar");
    assertThat(cluster.fs("-ls", "-C", "failing")).containsExactly("failing/numbers.txt");
  }

  private static void olderLibraries() throws Exception {
    String printed =
        cluster
            .hadoopJar(
                userJar, true, BesideOlderLibraries.class.getName(), "file://" + dir + "/older")
            .exitsWith(0);

    assertThat(printed)
        .containsOnlyOnce("main began")
        .contains(
            "avro [Visit[time=1970-01-01T00:00:01.000000002Z]]",
            "parquet [Visit[time=1970-01-01T00:00:01Z]]",
            "HADOOP_USE_CLIENT_CLASSLOADER=true");
    // Its classes were generated by a newer Avro.
    assertThat(
            cluster
                .hadoopJar(userJar, true, ClusterPipeline.class.getName(), "none", "none")
                .exitsWith(1))
        .containsOnlyOnce("main began")
        .contains("HADOOP_USE_CLIENT_CLASSLOADER=true");
  }

  private static void interrupt() throws Exception {
    Client client = stalled("interrupted", "--engine=hadoop", UBER);

    // The same shutdown as Ctrl-C, which a process that was started in the background ignores.
    client.signal("TERM");

    assertThat(client.process().waitFor()).isIn(1, 143);
    assertThat(cluster.endedJobs("interrupted")).containsExactly("interrupted: double=KILLED");
    assertThat(cluster.fs("-ls", "-C", "interrupted")).containsExactly("interrupted/numbers.txt");
  }

  private static void killedClient() throws Exception {
    stalled("killed", "--engine=hadoop", UBER, SHORT_LEASE).process().destroyForcibly().waitFor();

    put("killed/numbers.txt", "5\n");
    doubling(home() + "/killed").exitsWith(0);
    Files.createFile(dir.resolve("killed.gate"));
    assertThat(cluster.endedJobs("killed")).hasSize(1);
    assertThat(doubling("killed", "--engine=hadoop").exitsWith(0)).contains("up to date");
    assertThat(cluster.fs("-cat", "killed/doubled.txt")).containsExactly("10");
    assertThat(cluster.fs("-ls", "-C", "killed/.doubled.txt.tap"))
        .containsExactly("killed/.doubled.txt.tap/manifest.json");
  }

  private static void lostLease() throws Exception {
    Client frozen = stalled(home() + "/frozen", SHORT_LEASE);
    frozen.signal("STOP");
    cluster.fs("-appendToFile", write(dir.resolve("more.txt"), "4\n"), "frozen/numbers.txt");
    doubling(home() + "/frozen").exitsWith(0);

    Files.createFile(dir.resolve("frozen.gate"));
    frozen.signal("CONT");

    assertThat(frozen.exitsWith(1)).contains("lost to another run");
    assertThat(cluster.fs("-cat", "frozen/doubled.txt")).containsExactly("2", "8");
  }

  /** A client whose task has written a record and waits for the file NAME.gate. */
  private static Client stalled(String folder, String... options) throws Exception {
    put(folder + "/numbers.txt", "1\n");
    Path gate = dir.resolve(Path.of(folder).getFileName() + ".gate");
    Client client =
        doubling(
            folder,
            Stream.concat(Stream.of(options), Stream.of("-Dgate=" + gate)).toArray(String[]::new));
    client.await(() -> Files.exists(Path.of(gate + ".reached")));
    return client;
  }

  private static Client doubling(String folder, String... options) throws Exception {
    return program(Doubling.class, Stream.concat(Stream.of(folder), Stream.of(options)));
  }

  private static Client program(Class<?> main, Stream<String> arguments) throws Exception {
    Path classes =
        Path.of(Doubling.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    Stream<String> command =
        Stream.of(
            "--enable-native-access=ALL-UNNAMED",
            "-cp",
            classes + File.pathSeparator + JAR,
            main.getName());
    return cluster.plainJava(Stream.concat(command, arguments).toArray(String[]::new));
  }

  /** The user's home folder as a URI, which the embedded engine needs. */
  private static String home() {
    return "hdfs:///user/" + TestCluster.USER;
  }

  private static String lines(int count, Function<Integer, String> line) {
    return IntStream.rangeClosed(1, count)
        .mapToObj(i -> line.apply(i) + "\n")
        .collect(Collectors.joining());
  }

  private static Path write(Path file, String text) throws IOException {
    Files.createDirectories(file.getParent());
    return Files.writeString(file, text);
  }

  private static void put(String path, String text) throws IOException {
    cluster.fs("-rm", "-f", path);
    cluster.fs("-appendToFile", write(Files.createTempFile(dir, "upload", ""), text), path);
  }

  private static Map<String, String> download(String folder) throws IOException {
    Path copy = Files.createTempDirectory(dir, "download").resolve("copy");
    cluster.fs("-get", folder, copy);
    return files(copy);
  }

  /** The bytes of each file that is not hidden, by its path in the folder. */
  private static Map<String, String> files(Path folder) throws IOException {
    Map<String, String> files = new TreeMap<>();
    try (Stream<Path> tree = Files.walk(folder)) {
      for (Path file : tree.filter(Files::isRegularFile).toList()) {
        String name = folder.relativize(file).toString();
        if (!("/" + name).contains("/.")) {
          files.put(name, Files.readString(file, StandardCharsets.ISO_8859_1));
        }
      }
    }
    return files;
  }
}
