package tap.internal.remote;

import java.io.IOException;
import java.io.Serializable;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TimeZone;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import tap.Pipe;
import tap.internal.fingerprint.analysis.Fingerprinter;

/**
 * The client's static state, for tasks in other processes: the default time zone and locale, and
 * the static fields that the phase reads. A field is left alone if its initializer gives the same
 * value there. Otherwise it is set, or refilled if it is a final container, or else refused.
 */
public record Statics(String mainClass, List<Carried> fields, TimeZone zone, List<Locale> locales)
    implements Serializable {

  /**
   * One field.
   *
   * @param value null if it is not serializable
   * @param digest null if it cannot be compared, as a pipe is only a name in a task
   */
  record Carried(
      String owner, String name, boolean isFinal, byte @Nullable [] value, @Nullable String digest)
      implements Serializable {}

  public static Statics of(Map<Field, @Nullable Object> statics, Class<?> mainClass)
      throws IOException {
    Fingerprinter digests = new Fingerprinter(mainClass);
    List<Carried> fields = new ArrayList<>();
    for (Map.Entry<Field, @Nullable Object> entry : statics.entrySet()) {
      Field field = entry.getKey();
      Object value = entry.getValue();
      boolean isFinal = Modifier.isFinal(field.getModifiers());
      byte[] bytes = null;
      boolean comparable = true;
      try {
        bytes = Serial.bytes(value);
        comparable = Serial.find(Pipe.class, value).isEmpty();
      } catch (IOException notSerializable) {
        // One lambda looks like another, so there is no telling whether main replaced it.
        if (!isFinal && value != null && value.getClass().isHidden()) {
          throw refusal(field);
        }
      }
      String digest = comparable ? digests.digestOf(field) : null;
      fields.add(
          new Carried(
              field.getDeclaringClass().getName(), field.getName(), isFinal, bytes, digest));
    }
    List<Locale> locales = List.of(Locale.getDefault(), Locale.getDefault(Locale.Category.FORMAT));
    return new Statics(mainClass.getName(), fields, TimeZone.getDefault(), locales);
  }

  /** Does on fresh classes what each task will do, to refuse before a job is submitted. */
  public void rehearse(UserClassPath classPath) throws IOException {
    if (fields.stream().anyMatch(field -> field.isFinal || field.value == null)) {
      try (URLClassLoader fresh = classPath.freshLoader()) {
        setFields(fresh);
      } catch (ReflectiveOperationException | LinkageError needsTheCluster) {
        // The tasks have Hadoop's classes too, and check for themselves.
      }
    }
  }

  /** Makes this process like the client. */
  void install() throws IOException, ReflectiveOperationException {
    TimeZone.setDefault(zone);
    Locale.setDefault(locales.get(0));
    Locale.setDefault(Locale.Category.FORMAT, locales.get(1));
    if (!fields.isEmpty()) {
      setFields(Thread.currentThread().getContextClassLoader());
    }
  }

  private void setFields(ClassLoader loader) throws IOException, ReflectiveOperationException {
    Fingerprinter digests = new Fingerprinter(Class.forName(mainClass, false, loader));
    Map<Field, Carried> found = new LinkedHashMap<>();
    for (Carried carried : fields) {
      Field field = Class.forName(carried.owner, true, loader).getDeclaredField(carried.name);
      field.setAccessible(true);
      found.put(field, carried);
    }
    for (Map.Entry<Field, Carried> entry : found.entrySet()) {
      Field field = entry.getKey();
      Carried carried = entry.getValue();
      if (carried.value != null
          && (carried.digest == null || !carried.digest.equals(digests.digestOf(field)))) {
        Object value = Serial.read(carried.value, loader, UnaryOperator.identity());
        if (carried.isFinal) {
          refill(field.get(null), value);
        } else {
          field.set(null, value);
        }
      }
    }
    for (Map.Entry<Field, Carried> entry : found.entrySet()) {
      String digest = entry.getValue().digest;
      if (digest != null && !digest.equals(digests.digestOf(entry.getKey()))) {
        throw refusal(entry.getKey());
      }
    }
  }

  /** Gives a container another's content, if it can take it. */
  @SuppressWarnings("unchecked")
  private static void refill(@Nullable Object target, @Nullable Object source) {
    try {
      if (target instanceof Collection<?> to && source instanceof Collection<?> from) {
        to.clear();
        ((Collection<Object>) to).addAll(from);
      } else if (target instanceof Map<?, ?> to && source instanceof Map<?, ?> from) {
        to.clear();
        ((Map<Object, Object>) to).putAll(from);
      } else if (target instanceof AtomicInteger to && source instanceof AtomicInteger from) {
        to.set(from.get());
      } else if (target instanceof AtomicLong to && source instanceof AtomicLong from) {
        to.set(from.get());
      } else if (target instanceof AtomicBoolean to && source instanceof AtomicBoolean from) {
        to.set(from.get());
      } else if (target instanceof AtomicReference<?> to
          && source instanceof AtomicReference<?> from) {
        ((AtomicReference<Object>) to).set(from.get());
      } else if (target != null && source != null && target.getClass().isArray()) {
        System.arraycopy(
            source, 0, target, 0, Math.min(Array.getLength(source), Array.getLength(target)));
      }
    } catch (UnsupportedOperationException unmodifiable) {
      // The comparison that follows refuses it.
    }
  }

  private static IOException refusal(Field field) {
    return new IOException(
        "the static field "
            + field.getDeclaringClass().getName()
            + "."
            + field.getName()
            + " holds a value that tasks on the cluster would not see, and it cannot be sent to"
            + " them. Make the field non-final and its value Serializable, or pass the value in a"
            + " field of the mapper or with Phase.set");
  }
}
