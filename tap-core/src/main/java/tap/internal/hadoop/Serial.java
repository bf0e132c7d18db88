package tap.internal.hadoop;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import tap.format.Split;
import tap.internal.files.FilePosition;

/** Java serialization, with a say in which classes and objects come out. */
final class Serial {
  private Serial() {}

  static byte[] bytes(@Nullable Object value) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
      out.writeObject(value);
    }
    return bytes.toByteArray();
  }

  /** The objects of a class that would be sent along with a value, however they are wrapped. */
  static <T> List<T> find(Class<T> type, @Nullable Object value) throws IOException {
    List<T> found = new ArrayList<>();
    class Search extends ObjectOutputStream {
      Search() throws IOException {
        super(OutputStream.nullOutputStream());
        enableReplaceObject(true);
      }

      @Override
      protected Object replaceObject(Object object) {
        if (type.isInstance(object)) {
          found.add(type.cast(object));
        }
        return object;
      }
    }
    try (Search search = new Search()) {
      search.writeObject(value);
    }
    return found;
  }

  /** Where the splits of files start that a job, or a piece of one, holds. */
  static List<FilePosition> files(Object value) throws IOException {
    List<FilePosition> files = new ArrayList<>();
    for (Object split : find(Split.class, value)) {
      FilePosition.of(split).ifPresent(files::add);
    }
    return files;
  }

  /** Reads a value whose classes the thread's context loader knows. */
  static Object read(byte[] bytes) throws IOException {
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
