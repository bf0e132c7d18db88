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
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A snapshot of an object, from which any number of copies can be made. One that cannot change is
 * serialized only when a copy is wanted, which an up-to-date run never does.
 */
public final class Frozen<T> implements Serializable {
  private static final long serialVersionUID = 1;

  private final transient @Nullable T fixed;
  private byte @Nullable [] bytes;

  /** Whether copies can be made without serializing; null until one is wanted. */
  private transient volatile @Nullable Boolean copiesDirectly;

  // In the JVM that took the snapshot, copies use the very same classes, whoever loaded them.
  private final transient @Nullable Map<String, Class<?>> classes = new HashMap<>();

  private Frozen(@Nullable T fixed) {
    this.fixed = fixed;
  }

  /**
   * Takes the snapshot.
   *
   * @throws java.io.NotSerializableException naming the class that cannot be copied
   */
  public static <T> Frozen<T> of(T value) throws IOException {
    Frozen<T> frozen = new Frozen<>(FixedValues.includes(value) ? value : null);
    if (frozen.fixed == null) {
      frozen.bytes = frozen.serialize(value);
    }
    return frozen;
  }

  private byte[] serialize(@Nullable T value) throws IOException {
    ByteArrayOutputStream buffer = new ByteArrayOutputStream();
    try (ObjectOutputStream out =
        new ObjectOutputStream(buffer) {
          @Override
          protected void annotateClass(Class<?> type) {
            Objects.requireNonNull(classes).put(type.getName(), type);
          }
        }) {
      out.writeObject(value);
    }
    return buffer.toByteArray();
  }

  private synchronized byte[] bytes() {
    try {
      if (bytes == null) {
        bytes = serialize(fixed);
      }
      return bytes;
    } catch (IOException e) {
      throw cannotCopy(e);
    }
  }

  private void writeObject(ObjectOutputStream out) throws IOException {
    bytes = bytes();
    out.defaultWriteObject();
  }

  private static IllegalStateException cannotCopy(Exception e) {
    return new IllegalStateException("cannot copy the phase's code into a task: " + e, e);
  }

  /** An object with the snapshot's value, to be looked at but not run. */
  public T peek() {
    return fixed == null ? thaw() : fixed;
  }

  /** A new copy. */
  @SuppressWarnings("unchecked")
  public T thaw() {
    if (fixed != null) {
      Boolean direct = copiesDirectly;
      if (direct == null) {
        direct = Copies.canCopy(fixed);
        copiesDirectly = direct;
      }
      if (direct) {
        return Copies.of(fixed);
      }
    }
    try (ObjectInputStream in =
        new ObjectInputStream(new ByteArrayInputStream(bytes())) {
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
      throw cannotCopy(e);
    }
  }

  @Override
  @SuppressWarnings("ReferenceEquality")
  public boolean equals(@Nullable Object other) {
    return other instanceof Frozen<?> frozen
        && ((fixed != null && fixed == frozen.fixed) || Arrays.equals(bytes(), frozen.bytes()));
  }

  /** A constant, since few are ever compared, and a real one would take serializing. */
  @Override
  public int hashCode() {
    return 0;
  }
}
