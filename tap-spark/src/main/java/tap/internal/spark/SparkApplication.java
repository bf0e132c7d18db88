package tap.internal.spark;

import java.io.IOException;
import java.net.URL;
import java.nio.charset.Charset;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Enumeration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.spark.SparkConf;
import org.apache.spark.SparkContext;
import org.apache.spark.api.java.JavaSparkContext;
import org.jspecify.annotations.Nullable;
import tap.internal.exec.EngineProvider;
import tap.internal.remote.Secrets;
import tap.internal.remote.UserClassPath;
import tap.internal.storage.PathNames;

/**
 * The process's Spark context. It starts with the first stale phase and serves all later runs, such
 * as the periods of a backfill, until the JVM ends. A context that the program has made is used as
 * it is.
 */
final class SparkApplication {
  private static final String JAVA_OPTIONS = "spark.executor.extraJavaOptions";
  private static final String REDACTION = "spark.redaction.regex";
  private static final String SPARKS_REDACTION = "(?i)secret|password|token|access[.]?key";
  private static final Pattern PROVIDED =
      Pattern.compile(
          "(spark-.*_2\\.\\d+|scala-(library|reflect)|hadoop-client-(api|runtime))-\\d.*\\.jar");

  private static @Nullable SparkApplication current;

  final JavaSparkContext spark;
  private final Map<String, String> settings;
  private final Map<ClassLoader, ProgramLoader.Jars> shipped = new HashMap<>();

  private SparkApplication(String name, Map<String, String> settings) {
    this.settings = settings;
    SparkConf conf = new SparkConf().setIfMissing("spark.master", "local[*]");
    settings.forEach(conf::set);
    conf.setIfMissing("spark.app.name", name);
    // Spark shows and logs the driver's command line, and with it every -D setting.
    conf.set(REDACTION, conf.get(REDACTION, SPARKS_REDACTION) + "|sun\\.java\\.command");
    conf.set(
        JAVA_OPTIONS,
        "-Dfile.encoding=" + Charset.defaultCharset() + " " + conf.get(JAVA_OPTIONS, ""));
    ClassLoader program = Thread.currentThread().getContextClassLoader();
    Thread.currentThread().setContextClassLoader(new SparkFirst(program));
    try {
      spark = new JavaSparkContext(SparkContext.getOrCreate(conf));
    } finally {
      Thread.currentThread().setContextClassLoader(program);
    }
  }

  /**
   * The loader that Spark's own threads get. They must find the program's classes, but not its copy
   * of Hadoop, which a loader that prefers the program's jar would give them.
   */
  private static final class SparkFirst extends ClassLoader {
    private final ClassLoader program;

    SparkFirst(ClassLoader program) {
      super(SparkContext.class.getClassLoader());
      this.program = program;
    }

    @Override
    protected Class<?> findClass(String name) throws ClassNotFoundException {
      return program.loadClass(name);
    }

    @Override
    protected @Nullable URL findResource(String name) {
      return program.getResource(name);
    }

    @Override
    protected Enumeration<URL> findResources(String name) throws IOException {
      return program.equals(getParent())
          ? Collections.emptyEnumeration()
          : program.getResources(name);
    }
  }

  /** The application, which is started if need be. */
  static synchronized SparkApplication of(EngineProvider.Options options) throws IOException {
    Map<String, String> settings = new TreeMap<>(options.settings());
    settings.entrySet().removeIf(setting -> !isForSpark(setting.getKey(), setting.getValue()));
    if (current == null || current.spark.sc().isStopped()) {
      try {
        current = new SparkApplication(options.pipeline(), settings);
      } catch (Exception e) {
        throw new IOException("Spark did not start: " + e.getMessage(), e);
      } catch (LinkageError e) {
        throw new IOException(
            "Spark did not start: " + e + ". Put Spark's jars first on the class path.", e);
      }
    }
    for (Map.Entry<String, String> setting : settings.entrySet()) {
      if (!setting.getValue().equals(current.settings.get(setting.getKey()))) {
        throw new IOException(
            "Spark has already started in this process, with another value of "
                + setting.getKey()
                + ". Give every run the same Spark settings.");
      }
    }
    return current;
  }

  /** Spark must have the secrets of its own authentication and encryption, and no others. */
  private static boolean isForSpark(String key, String value) {
    return key.startsWith("spark.authenticate")
        || key.startsWith("spark.ssl.")
        || (key.startsWith("spark.") && !Secrets.isSecretKey(key) && !Secrets.holdsPassword(value));
  }

  /** Has Spark bring the program's class path to the executors, once. */
  synchronized ProgramLoader.Jars ship(Class<?> mainClass) throws IOException {
    ProgramLoader.Jars jars = shipped.get(mainClass.getClassLoader());
    if (jars == null) {
      List<String> names = new ArrayList<>();
      Set<String> submitted = new HashSet<>();
      spark.jars().forEach(jar -> submitted.add(PathNames.name(jar)));
      for (Path jar :
          UserClassPath.of(mainClass)
              .jarsToShip(SparkApplication::isSparks, ExecutorJob.newFolder())) {
        String name = jar.getFileName().toString();
        if (!submitted.contains(name)) {
          spark.addJar(jar.toUri().toString());
        }
        names.add(name);
      }
      jars = new ProgramLoader.Jars(names, SparkLaunch.ownLibraries());
      shipped.put(mainClass.getClassLoader(), jars);
    }
    return jars;
  }

  /** Whether a jar is Spark itself, or lies in the {@code jars} folder of a Spark installation. */
  private static boolean isSparks(Path entry) {
    String[] beside = entry.resolveSibling(".").toFile().list();
    return PROVIDED.matcher(String.valueOf(entry.getFileName())).matches()
        || (beside != null
            && entry.resolveSibling(".").normalize().endsWith("jars")
            && Stream.of(beside).anyMatch(name -> name.startsWith("spark-core_")));
  }
}
