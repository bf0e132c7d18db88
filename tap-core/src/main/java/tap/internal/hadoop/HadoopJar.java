package tap.internal.hadoop;

import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import org.jspecify.annotations.Nullable;
import tap.internal.exec.EngineProvider;
import tap.internal.jvm.CodeOwner;
import tap.internal.jvm.ProcessCommand;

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
