package tap.examples.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.BufferedOutputStream;
import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.Writer;
import java.net.InetAddress;
import java.net.URISyntaxException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.jar.Manifest;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Real HDFS and YARN daemons, and the clients that talk to them. A few of their ports listen on
 * every interface, so where the system allows they all share a network namespace with nothing else.
 */
final class TestCluster implements AutoCloseable {
  static final String USER = "tester";
  static final Path JAR = Path.of(System.getProperty("tap.examples.jar"));

  private static final Path MODULE = Path.of(System.getProperty("basedir", "")).toAbsolutePath();
  private static final String JAVA_HOME = System.getProperty("java.home");
  private static final String RUN_JAR = "org.apache.hadoop.util.RunJar";
  private static final Duration PATIENCE = Duration.ofMinutes(10);

  /** How to start a process in a new namespace, and how to join it. */
  private record Namespace(List<String> start, List<String> join) {}

  private final Path home;
  private final List<String> javaOptions;
  private final List<String> join = new ArrayList<>();
  private final List<Process> clients = Collections.synchronizedList(new ArrayList<>());
  private final Process daemons;
  private final BufferedReader answers;
  private final Writer commands;

  interface Condition {
    boolean holds() throws IOException;
  }

  /** A client process. */
  record Client(Process process, Path log) {
    /** Waits for the exit status, and gives all that was printed. */
    String exitsWith(int status) throws IOException, InterruptedException {
      boolean ended = process.waitFor(PATIENCE.toSeconds(), TimeUnit.SECONDS);
      String printed = Files.readString(log);
      assertThat(ended ? process.exitValue() : null).as(printed).isEqualTo(status);
      return printed;
    }

    void signal(String name) throws IOException, InterruptedException {
      assertThat(succeeds(List.of("sh", "-c", "kill -" + name + " " + process.pid()))).isTrue();
    }

    void await(Condition condition) throws IOException, InterruptedException {
      Instant deadline = Instant.now().plus(PATIENCE);
      while (!condition.holds()) {
        assertThat(process.isAlive() && Instant.now().isBefore(deadline))
            .as(Files.readString(log))
            .isTrue();
        Thread.sleep(100);
      }
    }
  }

  TestCluster(Path home) throws IOException, InterruptedException {
    this.home = home;
    Path jars = Files.createDirectories(home.resolve("jars"));
    for (String jar :
        Files.readString(MODULE.resolve("target/cluster.classpath")).split(File.pathSeparator)) {
      Files.createSymbolicLink(jars.resolve(Path.of(jar).getFileName()), Path.of(jar));
    }
    Files.writeString(
        Files.createDirectories(home.resolve("conf")).resolve("log4j.properties"),
        """
        log4j.rootLogger=WARN,err
        log4j.appender.err=org.apache.log4j.ConsoleAppender
        log4j.appender.err.target=System.err
        log4j.appender.err.layout=org.apache.log4j.SimpleLayout
        """);
    // Every name that the daemons know means loopback, and no name server is asked.
    Path hosts =
        Files.writeString(
            home.resolve("hosts"),
            "127.0.0.1 localhost " + InetAddress.getLocalHost().getHostName() + "\n");
    javaOptions =
        List.of(
            "-XX:TieredStopAtLevel=1",
            "-XX:+UseSerialGC",
            "-XX:-UsePerfData",
            "-Djava.net.preferIPv4Stack=true",
            "-Djdk.net.hosts.file=" + hosts);

    Namespace namespace = namespace();
    List<String> command = new ArrayList<>(namespace.start);
    command.addAll(java("-Xmx1g", "-cp", hadoopClassPath()));
    command.add(MODULE.resolve("src/test/cluster/Daemons.java").toString());
    command.addAll(List.of(jars.toString(), String.join(" ", javaOptions)));
    daemons = builder(command).redirectError(home.resolve("daemons.log").toFile()).start();
    if (!namespace.join.isEmpty()) {
      join.addAll(namespace.join);
      join.add("--target=" + daemons.pid());
    }
    answers = daemons.inputReader(StandardCharsets.UTF_8);
    commands = daemons.outputWriter(StandardCharsets.UTF_8);
    answer();
  }

  private static Namespace namespace() throws InterruptedException {
    List<String> thenRun = List.of("sh", "-c", "ip link set lo up && exec \"$@\"", "sh");
    for (Namespace way :
        List.of(
            new Namespace(List.of("unshare", "--net"), List.of("nsenter", "--net")),
            new Namespace(
                List.of("unshare", "--net", "--map-root-user"),
                List.of("nsenter", "--net", "--user", "--preserve-credentials")))) {
      Namespace namespace = new Namespace(concat(way.start, thenRun), way.join);
      if (works(namespace)) {
        return namespace;
      }
    }
    System.err.println("No network namespace is to be had, so the test cluster uses loopback.");
    return new Namespace(List.of(), List.of());
  }

  /** Tries both starting and joining: a system may allow one and not the other. */
  private static boolean works(Namespace namespace) throws InterruptedException {
    try {
      Process holder =
          new ProcessBuilder(concat(namespace.start, List.of("sh", "-c", "echo; exec cat")))
              .redirectError(ProcessBuilder.Redirect.DISCARD)
              .start();
      try {
        return holder.getInputStream().read() >= 0
            && succeeds(concat(namespace.join, List.of("--target=" + holder.pid(), "true")));
      } finally {
        holder.destroyForcibly();
      }
    } catch (IOException notInstalled) {
      return false;
    }
  }

  private static boolean succeeds(List<String> command) throws InterruptedException {
    try {
      return new ProcessBuilder(command)
              .redirectErrorStream(true)
              .redirectOutput(ProcessBuilder.Redirect.DISCARD)
              .start()
              .waitFor()
          == 0;
    } catch (IOException notInstalled) {
      return false;
    }
  }

  private static List<String> concat(List<String> first, List<String> second) {
    return Stream.concat(first.stream(), second.stream()).toList();
  }

  private String hadoopClassPath() {
    return home.resolve("conf") + File.pathSeparator + home.resolve("jars") + "/*";
  }

  private List<String> java(String... arguments) {
    return concat(concat(List.of(JAVA_HOME + "/bin/java"), javaOptions), List.of(arguments));
  }

  private ProcessBuilder builder(List<String> command) {
    ProcessBuilder builder = new ProcessBuilder(command).directory(home.toFile());
    builder.environment().keySet().removeIf(name -> name.matches("(HADOOP|YARN)_.*"));
    builder.environment().put("JAVA_HOME", JAVA_HOME);
    builder.environment().put("HADOOP_USER_NAME", USER);
    builder.environment().put("LC_ALL", "C.UTF-8");
    return builder;
  }

  /**
   * Makes a jar as a user would: this package's classes, with the packaged jar in its lib folder.
   */
  Path userJar() throws IOException, URISyntaxException {
    Path userJar = home.resolve("user.jar");
    try (JarOutputStream jar =
            new JarOutputStream(
                new BufferedOutputStream(Files.newOutputStream(userJar)), new Manifest());
        Stream<Path> classes =
            Files.list(Path.of(Doubling.class.getResource("Doubling.class").toURI()).getParent())) {
      jar.setLevel(0);
      for (Path file : classes.toList()) {
        jar.putNextEntry(new JarEntry("tap/examples/cluster/" + file.getFileName()));
        Files.copy(file, jar);
      }
      jar.putNextEntry(new JarEntry("lib/tap-examples.jar"));
      Files.copy(JAR, jar);
    }
    return userJar;
  }

  /** Starts what {@code hadoop jar} starts. Only a jar with a lib folder needs unpacking. */
  Client hadoopJar(Path jar, boolean unpack, String... arguments) throws IOException {
    List<String> runJar = java("-cp", hadoopClassPath(), RUN_JAR, jar.toString());
    return client(concat(runJar, List.of(arguments)), unpack);
  }

  /** The same for a jar with a lib folder, whose libraries Hadoop is told to prefer to its own. */
  Client hadoopJarWithItsOwnLibraries(Path jar, String... arguments) throws IOException {
    List<String> runJar = java("-cp", hadoopClassPath(), RUN_JAR, jar.toString());
    List<String> setting = List.of("env", "HADOOP_USE_CLIENT_CLASSLOADER=true");
    return client(concat(concat(setting, runJar), List.of(arguments)), true);
  }

  /** Starts {@code java}, with HADOOP_CONF_DIR set and nothing of the cluster on its class path. */
  Client plainJava(String... arguments) throws IOException {
    return client(java(arguments), false);
  }

  /** Starts Cassandra beside the daemons, with a login, and waits until it is up. */
  void startCassandra(int port) throws IOException, InterruptedException {
    Client server =
        client(
            List.of(
                MODULE.resolve("../bin/cassandra").toString(),
                "--port",
                Integer.toString(port),
                "--dir",
                home.resolve("cassandra").toString(),
                "--set",
                "authenticator: PasswordAuthenticator"),
            false);
    server.await(() -> Files.readString(server.log).contains("Cassandra is ready"));
  }

  private Client client(List<String> command, boolean unpack) throws IOException {
    Path log = Files.createTempFile(home, "client", ".log");
    ProcessBuilder builder = builder(concat(join, command));
    builder.environment().put("HADOOP_CONF_DIR", home.resolve("conf").toString());
    builder.environment().put("HADOOP_CLIENT_SKIP_UNJAR", Boolean.toString(!unpack));
    Process process = builder.redirectErrorStream(true).redirectOutput(log.toFile()).start();
    clients.add(process);
    return new Client(process, log);
  }

  /** Runs {@code hadoop fs} and gives what it printed. */
  synchronized List<String> fs(Object... arguments) throws IOException {
    commands.write(
        Stream.of(arguments).map(Object::toString).collect(Collectors.joining("\t")) + "\n");
    commands.flush();
    return answer();
  }

  /** The jobs ever submitted whose names start so, each as NAME=FINAL_STATUS. */
  List<String> jobs(String prefix) throws IOException {
    return fs("jobs").stream().filter(job -> job.startsWith(prefix)).toList();
  }

  /** The same, once all of them have ended. */
  List<String> endedJobs(String prefix) throws IOException, InterruptedException {
    Instant deadline = Instant.now().plus(PATIENCE);
    while (jobs(prefix).stream().anyMatch(job -> job.endsWith("=UNDEFINED"))) {
      assertThat(Instant.now()).as("the end of the jobs %s", prefix).isBefore(deadline);
      Thread.sleep(200);
    }
    return jobs(prefix);
  }

  private List<String> answer() throws IOException {
    List<String> lines = new ArrayList<>();
    for (String line = answers.readLine(); !"exit 0".equals(line); line = answers.readLine()) {
      if (line == null || line.matches("exit -?\\d+")) {
        List<String> log = Files.readAllLines(home.resolve("daemons.log"));
        throw new IOException(
            String.join("\n", log.subList(Math.max(0, log.size() - 30), log.size())));
      }
      lines.add(line);
    }
    return lines;
  }

  @Override
  public void close() throws IOException {
    clients.forEach(Process::destroyForcibly);
    commands.close();
    daemons.onExit().join();
    // JUnit would warn of each link that leads out of its folder.
    try (Stream<Path> links = Files.list(home.resolve("jars"))) {
      for (Path link : links.toList()) {
        Files.delete(link);
      }
    }
  }
}
