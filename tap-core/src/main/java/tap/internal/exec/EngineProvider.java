package tap.internal.exec;

import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;

/**
 * Names an engine and says what it can do. Providers are found by {@link java.util.ServiceLoader}
 * at the start of every run, so only {@link #open} may load the engine's libraries.
 */
public interface EngineProvider {
  /**
   * What a run tells its engine.
   *
   * @param settings the run's {@code -D} settings
   * @param memory the budget of tasks in this process, in bytes; 0 takes it from the heap's size
   */
  record Options(
      String pipeline, Class<?> mainClass, Map<String, String> settings, int threads, long memory) {

    /** The main class's loader or the thread's, whichever sees more. */
    public ClassLoader programLoader() {
      ClassLoader context = Thread.currentThread().getContextClassLoader();
      for (ClassLoader each = context; each != null; each = each.getParent()) {
        if (each.equals(mainClass.getClassLoader())) {
          return context;
        }
      }
      return Objects.requireNonNullElse(mainClass.getClassLoader(), context);
    }
  }

  /** A cluster's command that starts programs with the cluster's libraries ahead of their own. */
  interface Launcher {
    /**
     * Lets the program have its own libraries, as far as that is safe. Called before Tap is used.
     */
    void prepareProgram();

    /** What the user can do about a library that the cluster's version still hides. */
    String remedy();
  }

  /** The value of {@code --engine} that chooses it. */
  String name();

  /** The engine's command, if that started this process. The engine is then the default. */
  default Optional<Launcher> launcher() {
    return Optional.empty();
  }

  /** Whether tasks see this process's environment and system properties. */
  default boolean runsInThisProcess() {
    return false;
  }

  /** Whether the work done on a split can be kept for a later run. */
  default boolean keepsWork() {
    return false;
  }

  /** Whether tasks can enter a folder that only this process's user may. */
  default boolean runsAsThisUser() {
    return false;
  }

  /** Whether a path with no scheme is on the cluster's default file system, or on this machine. */
  default boolean usesClusterPaths() {
    return true;
  }

  /** How many phases may run at once, when this machine has so many threads to spare. */
  default int phasesAtOnce(int threads) {
    return 16;
  }

  /** How long an interrupted phase gets to stop. A cluster must be told to kill its tasks. */
  default Duration timeToStop() {
    return Duration.ofSeconds(20);
  }

  /** Starts the engine for one run. It is called only when a phase is stale. */
  Engine open(Options options) throws IOException;
}
