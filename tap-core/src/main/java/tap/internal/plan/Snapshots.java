package tap.internal.plan;

import java.io.IOException;
import java.io.NotSerializableException;
import org.jspecify.annotations.Nullable;
import tap.spi.CallSite;

/** Freezes user objects, and explains when one cannot be. */
public final class Snapshots {
  private Snapshots() {}

  /** A snapshot of {@code value}, or null after reporting why there can be none. */
  public static <T> @Nullable Frozen<T> take(
      T value, String what, CallSite site, Problems problems) {
    try {
      return Frozen.of(value);
    } catch (NotSerializableException e) {
      problems.addOnce(
          site,
          String.valueOf(e.getMessage()),
          ("%s holds or captures a %s, which is not Serializable, so tasks cannot get copies of"
                  + " it. Copy the values it needs into local variables, create the object in"
                  + " setup(), or make its class Serializable")
              .formatted(what, e.getMessage()));
    } catch (IOException e) {
      problems.add(site, what + " cannot be copied into tasks: " + e);
    }
    return null;
  }
}
