package tap.internal.fingerprint.code;

import java.lang.management.ManagementFactory;
import java.time.Instant;
import java.util.Map;
import java.util.WeakHashMap;

/**
 * Notices code that was rebuilt under a running program. The JVM then runs old classes while the
 * files show new ones, and recording the new digest would skip the new code for good.
 */
public final class LoadTime {
  /** Differs in every JVM. */
  public static final long THIS_JVM = System.nanoTime() ^ (System.currentTimeMillis() << 20);

  private static final Map<ClassLoader, Long> FIRST_SEEN = new WeakHashMap<>();

  /** Cheap to get, but up to a second early. */
  private static final long ROUGH_START =
      ProcessHandle.current().info().startInstant().orElse(Instant.EPOCH).toEpochMilli();

  private LoadTime() {}

  /** Whether a file that changed at this time may differ from what the loader took from it. */
  public static boolean isAfterLoading(long changedAt, ClassLoader loader, boolean readAtStart) {
    long now = System.currentTimeMillis();
    if (changedAt > now) {
      return false;
    }
    if (readAtStart || loader.equals(ClassLoader.getSystemClassLoader())) {
      return changedAt > ROUGH_START
          && changedAt > ManagementFactory.getRuntimeMXBean().getStartTime();
    }
    synchronized (FIRST_SEEN) {
      Long firstSeen = FIRST_SEEN.putIfAbsent(loader, now);
      return firstSeen != null && changedAt > firstSeen;
    }
  }
}
