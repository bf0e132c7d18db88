package tap.servers;

import java.io.File;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A standalone Spark master and one worker, from Spark's jars. They go when the JVM ends. */
public final class SparkCluster {
  private static final String HOST = "127.0.0.1";
  private static final String JAVA = System.getProperty("java.home") + "/bin/java";
  private static final String DEPLOY = "org.apache.spark.deploy.";

  private final ServerProcess process = new ServerProcess("spark");
  private final int port = ServerProcess.freePort();
  private final Path home = process.folder();

  /**
   * Starts the daemons.
   *
   * @param classPath Spark's jars, of which a Spark home is made
   * @param environment further variables for the worker and its executors
   */
  public SparkCluster(String classPath, int cores, Map<String, String> environment)
      throws IOException, InterruptedException {
    Path jars = Files.createDirectory(home.resolve("jars"));
    for (String jar : classPath.strip().split(File.pathSeparator)) {
      if (jar.endsWith(".jar")) {
        Files.createSymbolicLink(jars.resolve(new File(jar).getName()), Path.of(jar));
      }
    }
    Files.writeString(
        Files.createDirectory(home.resolve("conf")).resolve("log4j2.properties"),
        """
        rootLogger.level = warn
        rootLogger.appenderRef.err.ref = err
        appender.err.type = Console
        appender.err.name = err
        appender.err.target = SYSTEM_ERR
        """);
    Process master = daemon(Map.of(), "master.Master", "--port", Integer.toString(port));
    process.await(
        master,
        () -> {
          new Socket(InetAddress.getLoopbackAddress(), port).close();
          return null;
        });
    int workerPort = ServerProcess.freePort();
    Process worker =
        daemon(
            environment,
            "worker.Worker",
            "--port",
            Integer.toString(workerPort),
            "--cores",
            Integer.toString(cores),
            "--memory",
            "8g",
            master());
    process.await(
        worker,
        () -> {
          new Socket(InetAddress.getLoopbackAddress(), workerPort).close();
          return null;
        });
  }

  private Process daemon(Map<String, String> environment, String main, String... arguments)
      throws IOException {
    List<String> command =
        java(
            List.of(
                "-Xmx256m",
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-Dspark.master.rest.enabled=false"),
            main);
    command.addAll(List.of("--host", HOST, "--webui-port", "0"));
    command.addAll(List.of(arguments));
    ProcessBuilder builder = new ProcessBuilder(command);
    builder.environment().keySet().removeIf(name -> name.matches("(AWS|HADOOP)_.*"));
    builder.environment().putAll(environment);
    return process.start(builder);
  }

  private List<String> java(List<String> options, String main) {
    List<String> command =
        new ArrayList<>(
            List.of(
                "env",
                "JAVA_HOME=" + System.getProperty("java.home"),
                "SPARK_HOME=" + home,
                "SPARK_LOCAL_IP=" + HOST,
                "SPARK_LOCAL_DIRS=" + home.resolve("local"),
                "SPARK_SCALA_VERSION=2.13",
                JAVA));
    command.addAll(options);
    command.addAll(
        List.of(
            "-cp",
            home.resolve("conf") + File.pathSeparator + home.resolve("jars") + "/*",
            DEPLOY + main));
    return command;
  }

  /** The master's URL. */
  public String master() {
    return "spark://" + HOST + ":" + port;
  }

  /**
   * What {@code spark-submit --master} starts for this cluster, to be followed by its arguments.
   */
  public List<String> submit(String... javaOptions) {
    List<String> command = java(List.of(javaOptions), "SparkSubmit");
    command.addAll(List.of("--master", master(), "--conf", "spark.ui.enabled=false"));
    return command;
  }
}
