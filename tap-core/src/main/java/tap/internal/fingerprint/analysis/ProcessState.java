package tap.internal.fingerprint.analysis;

import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;
import tap.internal.files.Glob;
import tap.internal.fingerprint.code.ClassPath;
import tap.internal.fingerprint.code.ClassPathStamp;
import tap.internal.fingerprint.code.FileStamps;
import tap.internal.fingerprint.code.LoadTime;
import tap.internal.fingerprint.code.Program;

/**
 * Tells whether this JVM can still give the rows that a new one would. Static fields outlive a run,
 * and the JVM goes on with the classes that it has loaded.
 */
public final class ProcessState {
  private static final Map<String, String> FILES = new TreeMap<>();
  private static final Map<Class<?>, Boolean> MAIN_CLASSES = new WeakHashMap<>();
  private static final long LONGEST_PAUSE_NANOS = 200_000_000;
  private static @Nullable String changedField;

  /** Class folders are costly to walk, so quick periods do not each look at them. */
  private static long nextLook = System.nanoTime();

  private ProcessState() {}

  /**
   * Why a further period or update needs a new JVM: tasks changed a static field that a phase
   * reads, or a file that a phase depends on has changed, or the code has.
   */
  public static synchronized Optional<String> whyOutdated() {
    if (changedField != null) {
      return Optional.of("tasks changed the static field " + changedField);
    }
    for (Map.Entry<String, String> file : FILES.entrySet()) {
      if (!stamp(file.getKey()).equals(file.getValue())) {
        return Optional.of(file.getKey() + " changed");
      }
    }
    long start = System.nanoTime();
    if (start - nextLook < 0) {
      return Optional.empty();
    }
    for (Class<?> main : MAIN_CLASSES.keySet()) {
      if (wasRebuilt(Program.loaderOf(main))) {
        return Optional.of("the program was rebuilt");
      }
    }
    long end = System.nanoTime();
    nextLook = end + Math.min(10 * (end - start), LONGEST_PAUSE_NANOS);
    return Optional.empty();
  }

  /** The local files and folders that phases and their static fields have depended on so far. */
  public static synchronized Set<String> files() {
    return new TreeSet<>(FILES.keySet());
  }

  /** Notes a local file, folder or glob that the program may have loaded, and no phase writes. */
  public static synchronized void dependsOn(String path) {
    if (!FILES.containsKey(path)) {
      FILES.put(path, stamp(path));
    }
  }

  private static String stamp(String path) {
    File file = new File(path);
    while (file != null && Glob.isPattern(file.getPath())) {
      file = file.getParentFile();
    }
    return file == null ? "" : FileStamps.ofTree(file);
  }

  private static boolean wasRebuilt(ClassLoader loader) {
    Path current = Path.of("").toAbsolutePath();
    for (String file : new ClassPath().files(loader)) {
      // With "-cp ." the class folder also holds the data.
      String all = current.startsWith(Path.of(file).normalize()) ? "**.class" : "**";
      long newest = new ClassPathStamp(List.of(file), List.of(all)).newest();
      if (LoadTime.isAfterLoading(newest, loader, false)) {
        return true;
      }
    }
    return false;
  }

  static synchronized void runs(Class<?> mainClass) {
    MAIN_CLASSES.put(mainClass, true);
  }

  static synchronized void tasksChanged(String field) {
    changedField = field;
  }
}
