package tap.internal.fingerprint;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.concurrent.atomic.DoubleAdder;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BiConsumer;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Finds what can change in an object: the user's fields, arrays, collections, the JDK's holders of
 * one value, and a library's caches and memoizing suppliers. Other objects of libraries are left
 * closed, since they may own threads and connections.
 */
final class Cells {
  /** {@link Random#setSeed} documents that it scrambles its argument with this. */
  private static final long SEED_SCRAMBLE = 0x5DEECE66DL;

  private final Predicate<Class<?>> isUsers;
  private final Map<Class<?>, List<Field>> fields = new HashMap<>();

  Cells(Predicate<Class<?>> isUsers) {
    this.isUsers = isUsers;
  }

  @SuppressWarnings("unchecked")
  List<Cell> of(Object object) throws ReflectiveOperationException {
    Class<?> type = object.getClass();
    List<Cell> cells = new ArrayList<>(jdkCell(object));
    List<Field> own = fields.computeIfAbsent(type, this::fieldsOf);
    if (!own.isEmpty()) {
      cells.add(Cell.ofFields(object, own));
    }
    if (object instanceof Map<?, ?> map && isStoredByOthers(type)) {
      cells.add(Cell.ofEntries((Map<Object, Object>) map));
    } else if (object instanceof Collection<?> members && isStoredByOthers(type)) {
      cells.add(Cell.ofMembers((Collection<Object>) members));
    } else if (type.getClassLoader() != null && own.isEmpty()) {
      Method view = mapView(type);
      if (view != null && view.trySetAccessible() && view.invoke(object) instanceof Map<?, ?> map) {
        cells.add(Cell.ofEntries((Map<Object, Object>) map));
      }
    }
    return cells;
  }

  /** The way into a cache of Guava or Caffeine. */
  private static @Nullable Method mapView(Class<?> type) {
    try {
      return type.getSimpleName().endsWith("Cache") ? type.getMethod("asMap") : null;
    } catch (NoSuchMethodException e) {
      return null;
    }
  }

  /** False for the user's own kind of collection, whose fields are all of its state. */
  private boolean isStoredByOthers(Class<?> type) {
    Class<?> base = type;
    while (isUsers.test(base)) {
      base = base.getSuperclass();
    }
    return base == type || (base != Object.class && !Modifier.isAbstract(base.getModifiers()));
  }

  /** Such as Guava's multimaps and tables. */
  private static boolean isOtherContainer(Class<?> type) {
    return type.getPackageName().endsWith(".collect")
        && !Map.class.isAssignableFrom(type)
        && !Collection.class.isAssignableFrom(type);
  }

  private List<Field> fieldsOf(Class<?> type) {
    List<Field> found = new ArrayList<>();
    boolean isPlain = Supplier.class.isAssignableFrom(type) || isOtherContainer(type);
    for (Class<?> each = type;
        each.getClassLoader() != null && (isPlain || isUsers.test(each));
        each = each.getSuperclass()) {
      for (Field field : each.getDeclaredFields()) {
        if (!Modifier.isStatic(field.getModifiers()) && field.trySetAccessible()) {
          found.add(field);
        }
      }
    }
    return found;
  }

  @SuppressWarnings({"unchecked", "JdkObsolete"})
  private static List<Cell> jdkCell(Object object) {
    if (object instanceof Object[] array) {
      return slots(array.length, i -> array[i], (i, old) -> array[i] = old);
    } else if (object.getClass().isArray()) {
      return List.of(Cell.of(() -> new Cell.Numbers(object), old -> old.copyTo(object)));
    } else if (object instanceof AtomicInteger number) {
      return List.of(Cell.of(number::get, number::set));
    } else if (object instanceof AtomicLong number) {
      return List.of(Cell.of(number::get, number::set));
    } else if (object instanceof AtomicBoolean flag) {
      return List.of(Cell.of(flag::get, flag::set));
    } else if (object instanceof AtomicReference<?> any) {
      AtomicReference<Object> reference = (AtomicReference<Object>) any;
      return List.of(Cell.<@Nullable Object>of(reference::get, reference::set));
    } else if (object instanceof LongAdder sum) {
      return List.of(Cell.of(sum::sum, old -> sum.add(old - sum.sum())));
    } else if (object instanceof DoubleAdder sum) {
      return List.of(Cell.of(sum::sum, old -> restore(sum, old)));
    } else if (object instanceof AtomicIntegerArray numbers) {
      return slots(numbers.length(), numbers::get, (i, old) -> numbers.set(i, old));
    } else if (object instanceof AtomicLongArray numbers) {
      return slots(numbers.length(), numbers::get, (i, old) -> numbers.set(i, old));
    } else if (object instanceof AtomicReferenceArray<?> any) {
      AtomicReferenceArray<Object> references = (AtomicReferenceArray<Object>) any;
      return slots(references.length(), references::get, references::set);
    } else if (object instanceof Optional<?> optional) {
      return List.of(Cell.<@Nullable Object>of(() -> optional.orElse(null), unchanging -> {}));
    } else if (object instanceof StringBuilder text) {
      return List.of(Cell.of(text::toString, old -> text.replace(0, text.length(), old)));
    } else if (object instanceof StringBuffer text) {
      return List.of(Cell.of(text::toString, old -> text.replace(0, text.length(), old)));
    } else if (object instanceof BitSet bits) {
      return List.of(
          Cell.of(() -> new Cell.Numbers(bits.toLongArray()), old -> restore(bits, old)));
    } else if (object instanceof Random random && random.getClass() == Random.class) {
      return List.of(Cell.of(() -> seedOf(random), seed -> random.setSeed(seed ^ SEED_SCRAMBLE)));
    }
    return List.of();
  }

  private static <T> List<Cell> slots(
      int size, IntFunction<T> getter, BiConsumer<Integer, T> setter) {
    return List.of(Cell.of(size, getter, setter));
  }

  private static void restore(DoubleAdder sum, double old) {
    sum.reset();
    sum.add(old);
  }

  private static void restore(BitSet bits, Cell.Numbers words) {
    bits.clear();
    bits.or(BitSet.valueOf((long[]) words.copy));
  }

  /** The seed is the last field of the serial form, before one closing byte. */
  private static long seedOf(Random random) {
    try {
      byte[] form = (byte[]) SerialForm.partsOf(random).get(0);
      return ByteBuffer.wrap(form).getLong(form.length - 1 - Long.BYTES);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
