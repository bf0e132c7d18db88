package tap.internal.hadoop;

import java.io.IOException;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.InvocationTargetException;
import java.net.URISyntaxException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import tap.internal.exec.EngineProvider;
import tap.internal.jvm.CodeOwner;
import tap.internal.jvm.ProcessCommand;
import tap.internal.remote.JarClasses;

/**
 * Start-up under {@code hadoop jar}, which prefers the cluster's libraries to those in the user's
 * jar. Their Avro, Jackson and Protobuf are older. A main class that extends {@code TapApp} is
 * loaded anew with the jar first, before any of its code has run. Any other program stays where it
 * is, and its client works beside the cluster's libraries.
 */
final class HadoopJar implements EngineProvider.Launcher {
  private static final String RUN_JAR = "org.apache.hadoop.util.RunJar";
  private static final String ISOLATING_LOADER = "org.apache.hadoop.util.ApplicationClassLoader";

  static boolean startedThisProcess() {
    return System.getProperty("sun.java.command", "").startsWith(RUN_JAR);
  }

  /** Whether {@code hadoop jar} is only just initializing the main class's superclass. */
  private static boolean programHasNotBegun() {
    for (StackTraceElement frame : new Throwable().getStackTrace()) {
      if (frame.getClassName().equals(RUN_JAR)) {
        return true;
      } else if (CodeOwner.of(frame) == CodeOwner.USER) {
        return false;
      }
    }
    return false;
  }

  /** The jar's loader, if the cluster's libraries hide the jar's. */
  private static @Nullable URLClassLoader hiddenJar() {
    return startedThisProcess()
            && HadoopJar.class.getClassLoader() instanceof URLClassLoader loader
            && !loader.getClass().getName().equals(ISOLATING_LOADER)
        ? loader
        : null;
  }

  @Override
  public String remedy() {
    return hiddenJar() == null
        ? ""
        : "Under hadoop jar, the cluster's older libraries hide those in your jar. Run with"
            + " HADOOP_USE_CLIENT_CLASSLOADER=true in the environment, or let the main class extend TapApp.";
  }

  /** Where it can, runs main in a class loader that prefers the jar, and exits when it is done. */
  @Override
  public void prepareProgram() {
    URLClassLoader loader = hiddenJar();
    if (loader != null && programHasNotBegun()) {
      int status = 0;
      try {
        Set<Thread> earlier = Thread.getAllStackTraces().keySet();
        start(loader, arguments());
        awaitThreadsBut(earlier);
      } catch (InvocationTargetException e) {
        Thread thread = Thread.currentThread();
        thread.getUncaughtExceptionHandler().uncaughtException(thread, e.getTargetException());
        status = 1;
      } catch (IOException | ReflectiveOperationException | InterruptedException e) {
        throw new IllegalStateException(
            "Cannot put the jar's libraries ahead of the cluster's."
                + " Run with HADOOP_USE_CLIENT_CLASSLOADER=true",
            e);
      }
      System.exit(status);
    } else if (loader != null) {
      try {
        defineAsmTree(loader);
      } catch (IOException | ReflectiveOperationException | URISyntaxException | LinkageError e) {
        throw new IllegalStateException("Cannot load the jar's own ASM. " + remedy(), e);
      }
    }
  }

  /**
   * Hadoop has ASM's tree package without the ASM that it extends, so its copy cannot load, and yet
   * hides the jar's. A class can be defined in a loader only through another of its package, so an
   * empty one is first put in the temporary folder that starts the loader's path.
   */
  private static void defineAsmTree(URLClassLoader loader)
      throws IOException, ReflectiveOperationException, URISyntaxException {
    String treeClass = "org/objectweb/asm/tree/ClassNode.class";
    if (loader.getParent().getResource(treeClass) == null
        || loader.getParent().getResource("org/objectweb/asm/ClassVisitor.class") != null) {
      return;
    }
    String anchor = "org/objectweb/asm/tree/TapAnchor";
    ClassWriter empty = new ClassWriter(0);
    empty.visit(Opcodes.V17, Opcodes.ACC_SUPER, anchor, null, "java/lang/Object", null);
    Path unpacked = Path.of(loader.getURLs()[0].toURI());
    Files.createDirectories(unpacked.resolve("org/objectweb/asm/tree"));
    Files.write(unpacked.resolve(anchor + ".class"), empty.toByteArray());
    MethodHandles.Lookup inPackage =
        MethodHandles.privateLookupIn(
            loader.loadClass(anchor.replace('/', '.')), MethodHandles.lookup());
    Pattern entries = Pattern.compile("org/objectweb/asm/tree/[^/]*\\.class");
    Map<String, byte[]> classes = JarClasses.of(loader, treeClass, entries);
    // Each class is verified as it is defined, which loads those that it throws or converts.
    for (String next :
        List.of(
            ".*Exception",
            ".*AnnotationNode",
            ".*(AbstractInsn|Label)Node",
            "(?!.*\\.(Method|Class)Node$).*",
            ".*MethodNode",
            ".*")) {
      for (String name : List.copyOf(classes.keySet())) {
        if (name.matches(next)) {
          inPackage.defineClass(Objects.requireNonNull(classes.remove(name)));
        }
      }
    }
  }

  /** The arguments of {@code hadoop jar}: the jar, its main class unless it names one, the rest. */
  private static List<String> arguments() throws IOException {
    List<String> words = ProcessCommand.arguments();
    int at = words.indexOf(RUN_JAR);
    if (at < 0) {
      throw new IOException("The command line of this process cannot be read");
    }
    return words.subList(at + 1, words.size());
  }

  private static void start(URLClassLoader shared, List<String> arguments)
      throws IOException, ReflectiveOperationException {
    String named;
    try (JarFile jar = new JarFile(arguments.get(0))) {
      Manifest manifest = jar.getManifest();
      named = manifest == null ? null : manifest.getMainAttributes().getValue("Main-Class");
    }
    String main = (named == null ? arguments.get(1) : named).replace('/', '.');
    List<String> rest = arguments.subList(named == null ? 2 : 1, arguments.size());
    // The first is the folder into which the jar was unpacked; the jar itself follows.
    URL[] urls = Arrays.copyOfRange(shared.getURLs(), 1, shared.getURLs().length);
    ClassLoader isolated =
        Class.forName(ISOLATING_LOADER)
            .asSubclass(ClassLoader.class)
            .getConstructor(URL[].class, ClassLoader.class, List.class)
            .newInstance(urls, shared.getParent(), null);
    Thread.currentThread().setContextClassLoader(isolated);
    Class.forName(main, true, isolated)
        .getMethod("main", String[].class)
        .invoke(null, (Object) rest.toArray(new String[0]));
  }

  /** Waits as the JVM does when main returns. */
  private static void awaitThreadsBut(Set<Thread> earlier) throws InterruptedException {
    for (Thread thread : Thread.getAllStackTraces().keySet()) {
      if (!thread.isDaemon() && !earlier.contains(thread)) {
        thread.join();
        awaitThreadsBut(earlier);
        return;
      }
    }
  }
}
