package tap.internal.spark;

import java.io.File;
import java.io.IOException;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.spark.SparkContext;
import org.apache.spark.SparkFiles;
import org.jspecify.annotations.Nullable;

/**
 * Loads the program on an executor, with the same versions of libraries that the driver has. Its
 * fingerprints and its static fields then hold for the tasks too.
 */
final class ProgramLoader extends URLClassLoader {
  /** What passes between the program and Spark, and so must be the same class for both. */
  private static final List<String> SHARED =
      List.of(
          "java.",
          "javax.",
          "scala.",
          "org.w3c.",
          "org.xml.",
          "org.slf4j.",
          "org.apache.spark.",
          "org.apache.hadoop.",
          "org.apache.log4j.",
          "org.apache.logging.");

  private static final Map<Jars, ProgramLoader> LOADERS = new ConcurrentHashMap<>();

  static {
    registerAsParallelCapable();
  }

  private final List<String> ownLibraries;

  /**
   * The program's jars.
   *
   * @param names the names under which Spark has brought the program's jars, in their order
   * @param ownLibraries the starts of the class names for which these jars come before Spark's
   */
  record Jars(List<String> names, List<String> ownLibraries) implements Serializable {}

  private ProgramLoader(Jars jars) {
    super("tap-program", new URL[0], SparkContext.class.getClassLoader());
    ownLibraries = jars.ownLibraries();
    try {
      for (String jar : jars.names()) {
        addURL(new File(SparkFiles.get(jar)).toURI().toURL());
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static ClassLoader of(Jars jars) {
    return LOADERS.computeIfAbsent(jars, ProgramLoader::new);
  }

  /** Has later tasks start afresh, with new classes and so with new static fields. */
  static void retire(Jars jars, ClassLoader loader) {
    LOADERS.remove(jars, loader);
  }

  private boolean prefersOwn(String name) {
    return ownLibraries.stream().anyMatch(name::startsWith)
        && SHARED.stream().noneMatch(name::startsWith);
  }

  @Override
  protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
    synchronized (getClassLoadingLock(name)) {
      if (findLoadedClass(name) == null && prefersOwn(name)) {
        try {
          return findClass(name);
        } catch (ClassNotFoundException onlySparkHasIt) {
          // The parent is asked next.
        }
      }
      return super.loadClass(name, resolve);
    }
  }

  @Override
  public @Nullable URL getResource(String name) {
    URL own = prefersOwn(name.replace('/', '.')) ? findResource(name) : null;
    return own != null ? own : super.getResource(name);
  }
}
