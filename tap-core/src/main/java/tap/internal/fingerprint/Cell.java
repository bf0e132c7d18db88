package tap.internal.fingerprint;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A part of one object that can change. Its state is a list of values, compared by identity. */
abstract class Cell {
  abstract List<?> state() throws ReflectiveOperationException;

  /**
   * Takes back the change from {@code before} to {@code left}, and keeps what was changed since.
   * Returns false if the two cannot be told apart.
   */
  abstract boolean undo(List<?> before, List<?> left) throws ReflectiveOperationException;

  static boolean same(List<?> one, List<?> other) {
    boolean same = one.size() == other.size();
    for (int i = 0; same && i < one.size(); i++) {
      same = isSame(one.get(i), other.get(i));
    }
    return same;
  }

  private static boolean isSame(@Nullable Object one, @Nullable Object other) {
    if (one instanceof Numbers numbers && other instanceof Numbers others) {
      return Objects.deepEquals(numbers.copy, others.copy);
    }
    return one == other || (one != null && isValue(one) && one.equals(other));
  }

  /** Whether it is a string or a boxed primitive, which counts by its value. */
  static boolean isValue(Object object) {
    return object instanceof String
        || object instanceof Boolean
        || object instanceof Character
        || (object instanceof Number && object.getClass().getPackageName().equals("java.lang"));
  }

  /** A copy of an array of primitives, which is one value of a state. */
  static final class Numbers {
    final Object copy;

    Numbers(Object array) {
      copy = Array.newInstance(array.getClass().getComponentType(), Array.getLength(array));
      System.arraycopy(array, 0, copy, 0, Array.getLength(array));
    }

    void copyTo(Object array) {
      System.arraycopy(copy, 0, array, 0, Array.getLength(array));
    }
  }

  /** Fields of an object, or static ones. */
  static Cell ofFields(@Nullable Object owner, List<Field> fields) {
    return new Slots(fields.size()) {
      @Override
      @Nullable Object get(int slot) throws IllegalAccessException {
        return fields.get(slot).get(owner);
      }

      @Override
      void set(int slot, @Nullable Object value) throws IllegalAccessException {
        fields.get(slot).set(owner, value);
      }
    };
  }

  /** One value behind a getter and a setter. */
  static <T extends @Nullable Object> Cell of(Supplier<T> getter, Consumer<T> setter) {
    return Cell.<T>of(1, slot -> getter.get(), (slot, value) -> setter.accept(value));
  }

  static <T extends @Nullable Object> Cell of(
      int size, IntFunction<T> getter, BiConsumer<Integer, T> setter) {
    return new Slots(size) {
      @Override
      @Nullable Object get(int slot) {
        return getter.apply(slot);
      }

      @Override
      @SuppressWarnings({"unchecked", "NullAway"}) // The value came from the getter.
      void set(int slot, @Nullable Object value) {
        setter.accept(slot, (T) value);
      }
    };
  }

  /** An object that use changes for good and out of sight, for as long as a field holds it. */
  static Cell ofSpent(Field field, Object object) {
    return new Cell() {
      @Override
      List<?> state() {
        return List.of(new Object());
      }

      @Override
      boolean undo(List<?> before, List<?> left) throws IllegalAccessException {
        return field.get(null) != object;
      }
    };
  }

  /** A fixed number of places, each of which changes on its own. */
  private abstract static class Slots extends Cell {
    private final int size;

    Slots(int size) {
      this.size = size;
    }

    abstract @Nullable Object get(int slot) throws ReflectiveOperationException;

    abstract void set(int slot, @Nullable Object value) throws ReflectiveOperationException;

    @Override
    final List<?> state() throws ReflectiveOperationException {
      @Nullable Object[] values = new Object[size];
      for (int i = 0; i < size; i++) {
        values[i] = get(i);
      }
      return Arrays.asList(values);
    }

    @Override
    final boolean undo(List<?> before, List<?> left) throws ReflectiveOperationException {
      for (int i = 0; i < size; i++) {
        if (!isSame(before.get(i), left.get(i)) && isSame(get(i), left.get(i))) {
          set(i, before.get(i));
        }
      }
      return true;
    }
  }

  static Cell ofMembers(Collection<Object> members) {
    return new Cell() {
      @Override
      List<?> state() {
        return Arrays.asList(members.toArray());
      }

      @Override
      boolean undo(List<?> before, List<?> left) {
        List<?> now = state();
        if (same(now, left)) {
          members.clear();
          members.addAll(before);
          return true;
        }
        Set<Object> added = Collections.newSetFromMap(new IdentityHashMap<>());
        added.addAll(left);
        before.forEach(added::remove);
        return now.stream().noneMatch(added::contains);
      }
    };
  }

  static Cell ofEntries(Map<Object, Object> map) {
    return new Cell() {
      @Override
      List<?> state() {
        List<Object> keysAndValues = new ArrayList<>();
        for (Map.Entry<Object, Object> entry : map.entrySet()) {
          keysAndValues.add(entry.getKey());
          keysAndValues.add(entry.getValue());
        }
        return keysAndValues;
      }

      @Override
      boolean undo(List<?> before, List<?> left) {
        if (same(state(), left)) {
          map.clear();
          for (int i = 0; i < before.size(); i += 2) {
            map.put(before.get(i), before.get(i + 1));
          }
          return true;
        }
        IdentityHashMap<Object, Object> earlier = new IdentityHashMap<>();
        for (int i = 0; i < before.size(); i += 2) {
          earlier.put(before.get(i), before.get(i + 1));
        }
        for (int i = 0; i < left.size(); i += 2) {
          Object key = left.get(i);
          boolean untouched = isSame(map.get(key), left.get(i + 1));
          if (untouched && earlier.containsKey(key)) {
            map.put(key, earlier.get(key));
          } else if (untouched) {
            map.remove(key);
          }
          earlier.remove(key);
        }
        earlier.forEach(map::putIfAbsent);
        return true;
      }
    };
  }
}
