package tap.internal.plan;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;
import java.io.Serializable;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A serialized snapshot of an object, from which any number of copies can be made. */
public final class Frozen<T> implements Serializable {
  private static final long serialVersionUID = 1;

  private final byte[] bytes;
  // In the JVM that took the snapshot, copies use the very same classes, whoever loaded them.
  private final transient @Nullable Map<String, Class<?>> classes;

  private Frozen(byte[] bytes, Map<String, Class<?>> classes) {
    this.bytes = bytes;
    this.classes = classes;
  }

  /**
   * Takes the snapshot.
   *
   * @throws java.io.NotSerializableException naming the class that cannot be copied
   */
  public static <T> Frozen<T> of(T value) throws IOException {
    Map<String, Class<?>> classes = new HashMap<>();
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream out =
        new ObjectOutputStream(bytes) {
          @Override
          protected void annotateClass(Class<?> type) {
            classes.put(type.getName(), type);
          }
        }) {
      out.writeObject(value);
    }
    return new Frozen<>(bytes.toByteArray(), classes);
  }

  /** A new copy. */
  @SuppressWarnings("unchecked")
  public T thaw() {
    try (ObjectInputStream in =
        new ObjectInputStream(new ByteArrayInputStream(bytes)) {
          @Override
          protected Class<?> resolveClass(ObjectStreamClass description)
              throws IOException, ClassNotFoundException {
            Class<?> known = classes == null ? null : classes.get(description.getName());
            if (known != null) {
              return known;
            }
            try {
              ClassLoader loader = Thread.currentThread().getContextClassLoader();
              return Class.forName(description.getName(), false, loader);
            } catch (ClassNotFoundException e) {
              return super.resolveClass(description);
            }
          }
        }) {
      return (T) in.readObject();
    } catch (IOException | ClassNotFoundException e) {
      throw new IllegalStateException("cannot copy the phase's code into a task: " + e, e);
    }
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Frozen<?> frozen && Arrays.equals(bytes, frozen.bytes);
  }

  @Override
  public int hashCode() {
    return Arrays.hashCode(bytes);
  }
}
