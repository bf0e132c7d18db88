package tap.internal.spark;

import java.io.IOException;
import java.io.InputStream;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.net.JarURLConnection;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassReader;
import tap.internal.exec.EngineProvider;

/**
 * Start-up under {@code spark-submit}, which prefers Spark's libraries to the program's. Tap works
 * with Spark's Avro, Jackson and Parquet. But a class that Protobuf generated refuses an older
 * runtime, so the program's own Protobuf is defined in its class loader ahead of any use. A loader
 * looks at the classes that it has before it asks its parent.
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
    URL own = loader == null ? null : loader.findResource(PROTOBUF_CLASS);
    if (loader != null
        && own != null
        && own.getProtocol().equals("jar")
        && loader.getParent().getResource(PROTOBUF_CLASS) != null) {
      try {
        hasOwnProtobuf =
            defineProtobuf(loader, ((JarURLConnection) own.openConnection()).getJarFile());
      } catch (Throwable e) {
        throw new IllegalStateException("Cannot load the program's own Protobuf. " + remedy(), e);
      }
    }
  }

  /** Gives false, and defines nothing, if the program has already used Spark's Protobuf. */
  private static boolean defineProtobuf(URLClassLoader loader, JarFile jar) throws Throwable {
    MethodHandles.Lookup inside =
        MethodHandles.privateLookupIn(loader.getClass(), MethodHandles.lookup());
    MethodType byName = MethodType.methodType(Class.class, String.class);
    MethodHandle findLoaded = inside.findVirtual(loader.getClass(), "findLoadedClass", byName);
    MethodHandle define = inside.findVirtual(loader.getClass(), "findClass", byName);
    Map<String, JarEntry> classes = new HashMap<>();
    String folder = PROTOBUF.replace('.', '/');
    for (JarEntry entry : Collections.list(jar.entries())) {
      String path = entry.getName();
      if (path.startsWith(folder) && path.endsWith(".class")) {
        String name = path.substring(0, path.length() - ".class".length());
        if (findLoaded.invoke(loader, name.replace('/', '.')) != null) {
          return false;
        }
        classes.put(name, entry);
      }
    }
    List<String> ordered = new ArrayList<>();
    for (String name : List.copyOf(classes.keySet())) {
      addAfterSupertypes(name, classes, jar, ordered);
    }
    for (String name : ordered) {
      try {
        define.invoke(loader, name.replace('/', '.'));
      } catch (NoClassDefFoundError needsAnAbsentLibrary) {
        // The program could not use this class on its own either.
      }
    }
    return true;
  }

  /** A supertype that is not defined yet would come from Spark's jar. */
  private static void addAfterSupertypes(
      String name, Map<String, JarEntry> waiting, JarFile jar, List<String> ordered)
      throws IOException {
    JarEntry entry = waiting.remove(name);
    if (entry != null) {
      ClassReader type;
      try (InputStream in = jar.getInputStream(entry)) {
        type = new ClassReader(in);
      }
      addAfterSupertypes(type.getSuperName(), waiting, jar, ordered);
      for (String implemented : type.getInterfaces()) {
        addAfterSupertypes(implemented, waiting, jar, ordered);
      }
      ordered.add(name);
    }
  }
}
