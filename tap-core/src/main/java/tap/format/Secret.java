package tap.format;

import java.io.Serializable;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * A password or key that a {@link Source}, {@link Split} or {@link Sink} holds. Only its name is
 * printed, serialized or fingerprinted, so the value reaches no log, manifest or job file, and a
 * new value reruns nothing.
 *
 * <p>A copy finds the value by its name. For a task in another process, the engine carries the
 * values of the secrets in its splits: on Hadoop as the job's credentials, and on Spark in a
 * broadcast.
 */
public final class Secret implements Serializable {
  private static final long serialVersionUID = 1;
  private static final Map<String, String> KNOWN = new ConcurrentHashMap<>();

  private final String name;
  private final transient @Nullable String value;

  private Secret(String name, String value) {
    this.name = name;
    this.value = value;
  }

  /**
   * A secret, which from now on is known to this process.
   *
   * @param name tells it from all others and is the same on each run, such as {@code "password of
   *     ann at db1"}
   */
  public static Secret of(String name, String value) {
    KNOWN.put(name, value);
    return new Secret(name, value);
  }

  /** The name, which is not secret. */
  public String name() {
    return name;
  }

  /** The value. A copy gives that of the secret of its name that was last made or revealed. */
  public String reveal() {
    if (value != null) {
      KNOWN.put(name, value);
      return value;
    }
    String known = KNOWN.get(name);
    if (known == null) {
      throw new IllegalStateException(
          "the " + name + " is not known in this process. Only a split can take it to a task");
    }
    return known;
  }

  @Override
  public String toString() {
    return name;
  }
}
