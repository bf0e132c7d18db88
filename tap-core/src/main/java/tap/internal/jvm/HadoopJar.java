package tap.internal.jvm;

import java.io.IOException;
import java.lang.reflect.InvocationTargetException;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.jar.JarFile;
import java.util.jar.Manifest;

/**
 * Start-up under {@code hadoop jar}, which prefers the cluster's libraries to those in the user's
 * jar. Their Avro, Jackson and Protobuf are older, so main is started again with the jar first.
 */
public final class HadoopJar {
  private static final String RUN_JAR = "org.apache.hadoop.util.RunJar";
  private static final String ISOLATING_LOADER = "org.apache.hadoop.util.ApplicationClassLoader";

  private HadoopJar() {}

  /** Whether {@code hadoop jar} started this process, whichever thread asks. */
  public static boolean isCaller() {
    return System.getProperty("sun.java.command", "").startsWith(RUN_JAR);
  }

  private static boolean runsOnThisThread() {
    for (StackTraceElement frame : new Throwable().getStackTrace()) {
      if (frame.getClassName().equals(RUN_JAR)) {
        return true;
      }
    }
    return false;
  }

  /**
   * If the cluster's libraries hide the jar's, runs the jar's main method in a class loader that
   * prefers the jar's, and exits when it is done. Otherwise returns at once.
   */
  public static void isolate() {
    if (isCaller()
        && HadoopJar.class.getClassLoader() instanceof URLClassLoader loader
        && !loader.getClass().getName().equals(ISOLATING_LOADER)
        && runsOnThisThread()) {
      int status = 0;
      try {
        Set<Thread> earlier = Thread.getAllStackTraces().keySet();
        restart(loader, arguments());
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

  private static void restart(URLClassLoader shared, List<String> arguments)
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
