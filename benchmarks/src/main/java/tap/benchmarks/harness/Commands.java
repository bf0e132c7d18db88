package tap.benchmarks.harness;

import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** The command lines that start Tap and its peers. All use the JDK that runs the benchmarks. */
public final class Commands {
  static final Path HOME = Path.of(System.getProperty("tap.home", ".")).toAbsolutePath();

  private static final String JAVA =
      Path.of(System.getProperty("java.home"), "bin", "java").toString();
  private static final String CLASS_PATH = System.getProperty("java.class.path");
  private static final String PARALLEL = "-XX:+UseParallelGC";

  private Commands() {}

  /** The examples' jar, with no JVM options but these. */
  public static List<String> example(String... javaOptions) {
    List<String> command = new ArrayList<>(List.of(JAVA));
    command.addAll(List.of(javaOptions));
    command.addAll(
        List.of("-jar", HOME.resolve("tap-examples/target/tap-examples.jar").toString()));
    return command;
  }

  /** A main class of this module, with Tap and every library on its class path. */
  public static List<String> program(Class<?> main) {
    return java(CLASS_PATH, main.getName(), List.of());
  }

  /** A main class of this module that needs no library. */
  public static List<String> plain(Class<?> main, String... javaOptions) {
    return java(classes().toString(), main.getName(), List.of(javaOptions));
  }

  /** A main class of the Spark module. */
  public static List<String> spark(String simpleClassName) {
    List<String> options = new ArrayList<>(List.of(PARALLEL));
    options.addAll(sparkOpens());
    return java(sparkClassPath(), "tap.benchmarks.spark." + simpleClassName, options);
  }

  /** The classes of the Spark module, and Spark's jars. */
  public static String sparkClassPath() {
    return System.getProperty("spark.class.path", "");
  }

  /** The options with which Spark's scripts open the JDK to it. */
  public static List<String> sparkOpens() {
    return Stream.of(
            "java.lang",
            "java.lang.invoke",
            "java.lang.reflect",
            "java.io",
            "java.net",
            "java.nio",
            "java.util",
            "java.util.concurrent",
            "java.util.concurrent.atomic",
            "jdk.internal.ref",
            "sun.nio.ch",
            "sun.nio.cs",
            "sun.util.calendar")
        .map(name -> "--add-opens=java.base/" + name + "=ALL-UNNAMED")
        .toList();
  }

  /** A file in a module's build folder. */
  public static Path built(String module, String file) {
    return HOME.resolve(module).resolve("target").resolve(file);
  }

  /** The folder of this module's classes, which {@code benchmarks/run} puts first. */
  public static Path classes() {
    return Path.of(CLASS_PATH.split(File.pathSeparator)[0]);
  }

  private static List<String> java(String classPath, String main, List<String> options) {
    List<String> command = new ArrayList<>(List.of(JAVA));
    command.addAll(options);
    command.addAll(List.of("-cp", classPath, main));
    return command;
  }
}
