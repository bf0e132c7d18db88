package tap.internal.spark;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.net.URLClassLoader;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tap.internal.exec.EngineProvider;
import tap.internal.remote.JarClasses;

/**
 * Start-up under {@code spark-submit}, which prefers Spark's libraries to the program's. Tap works
 * with Spark's Avro, Jackson and Parquet. But a class that Protobuf generated refuses an older
 * runtime, so the program's own Protobuf is defined in its class loader ahead of any use.
 */
final class SparkLaunch implements EngineProvider.Launcher {
  static final String PROTOBUF = "com.google.protobuf.";

  private static final String SPARK_FIRST_LOADER = "org.apache.spark.util.MutableURLClassLoader";
  private static final String PROTOBUF_CLASS = "com/google/protobuf/Message.class";

  private static volatile boolean hasOwnProtobuf;

  /** In cluster mode, another of Spark's main classes starts the driver. */
  static boolean startedThisProcess() {
    return System.getProperty("sun.java.command", "").startsWith("org.apache.spark.deploy.");
  }

  /** The loader of the program, if Spark's libraries hide the program's. */
  private static @Nullable URLClassLoader hiddenProgram() {
    return SparkLaunch.class.getClassLoader() instanceof URLClassLoader loader
            && loader.getClass().getName().equals(SPARK_FIRST_LOADER)
        ? loader
        : null;
  }

  /** The starts of the class names for which this process prefers the program's jars to Spark's. */
  static List<String> ownLibraries() {
    return hiddenProgram() == null ? List.of("") : hasOwnProtobuf ? List.of(PROTOBUF) : List.of();
  }

  @Override
  public String remedy() {
    return hiddenProgram() == null
        ? ""
        : "Under spark-submit, Spark's libraries hide those in your jar. To prefer yours, add --conf"
            + " spark.driver.userClassPathFirst=true. For Protobuf it is enough to make the Tap"
            + " before a message class is first named.";
  }

  @Override
  public void prepareProgram() {
    URLClassLoader loader = hiddenProgram();
    if (loader != null && loader.getParent().getResource(PROTOBUF_CLASS) != null) {
      try {
        hasOwnProtobuf = defineProtobuf(loader);
      } catch (Throwable e) {
        throw new IllegalStateException("Cannot load the program's own Protobuf. " + remedy(), e);
      }
    }
  }

  /** Gives false, and defines nothing, if the program has none or has already used Spark's. */
  private static boolean defineProtobuf(URLClassLoader loader) throws Throwable {
    MethodHandles.Lookup inside =
        MethodHandles.privateLookupIn(loader.getClass(), MethodHandles.lookup());
    MethodType byName = MethodType.methodType(Class.class, String.class);
    MethodHandle findLoaded = inside.findVirtual(loader.getClass(), "findLoadedClass", byName);
    MethodHandle define = inside.findVirtual(loader.getClass(), "findClass", byName);
    Pattern entries = Pattern.compile("com/google/protobuf/.*\\.class");
    Set<String> names = JarClasses.of(loader, PROTOBUF_CLASS, entries).keySet();
    for (String name : names) {
      if (findLoaded.invoke(loader, name) != null) {
        return false;
      }
    }
    for (String name : names) {
      try {
        define.invoke(loader, name);
      } catch (NoClassDefFoundError needsAnAbsentLibrary) {
        // The program could not use this class on its own either.
      }
    }
    return !names.isEmpty();
  }
}
