package tap.internal.remote;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import tap.format.Split;
import tap.internal.files.FilePosition;

/** Java serialization, with a say in which classes and objects come out. */
public final class Serial {
  private Serial() {}

  public static byte[] bytes(@Nullable Object value) throws IOException {
    return bytes(value, UnaryOperator.identity());
  }

  /** Writes a value, passing each object in it through {@code replace}. */
  static byte[] bytes(@Nullable Object value, UnaryOperator<Object> replace) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    class Writer extends ObjectOutputStream {
      Writer() throws IOException {
        super(bytes);
        enableReplaceObject(true);
      }

      @Override
      protected Object replaceObject(Object object) {
        return replace.apply(object);
      }
    }
    try (Writer out = new Writer()) {
      out.writeObject(value);
    }
    return bytes.toByteArray();
  }

  /** The objects of a class that would be sent along with a value, however they are wrapped. */
  static <T> List<T> find(Class<T> type, @Nullable Object value) throws IOException {
    List<T> found = new ArrayList<>();
    bytes(
        value,
        object -> {
          if (type.isInstance(object)) {
            found.add(type.cast(object));
          }
          return object;
        });
    return found;
  }

  /** Where the splits of files start that a job, or a piece of one, holds. */
  public static List<FilePosition> files(Object value) throws IOException {
    List<FilePosition> files = new ArrayList<>();
    for (Object split : find(Split.class, value)) {
      FilePosition.of(split).ifPresent(files::add);
    }
    return files;
  }

  /** Reads a value whose classes the thread's context loader knows. */
  public static Object read(byte[] bytes) throws IOException {
    return read(bytes, Thread.currentThread().getContextClassLoader(), UnaryOperator.identity());
  }

  /** Reads a value, passing each object in it through {@code replace}. */
  static Object read(byte[] bytes, ClassLoader loader, UnaryOperator<Object> replace)
      throws IOException {
    class Input extends ObjectInputStream {
      Input() throws IOException {
        super(new ByteArrayInputStream(bytes));
        enableResolveObject(true);
      }

      @Override
      protected Class<?> resolveClass(ObjectStreamClass description)
          throws IOException, ClassNotFoundException {
        try {
          return Class.forName(description.getName(), false, loader);
        } catch (ClassNotFoundException e) {
          return super.resolveClass(description);
        }
      }

      @Override
      protected Object resolveObject(Object object) {
        return replace.apply(object);
      }
    }
    try (Input in = new Input()) {
      return in.readObject();
    } catch (ClassNotFoundException e) {
      throw new IOException("The class " + e.getMessage() + " is not on the class path", e);
    }
  }
}
