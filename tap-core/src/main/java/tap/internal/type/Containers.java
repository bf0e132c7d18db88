package tap.internal.type;

import java.lang.reflect.Constructor;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.PriorityQueue;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import tap.type.TypeException;

/** Makes empty collections and maps of the class that a field declares. */
final class Containers {
  private Containers() {}

  private static final List<Class<?>> USUAL =
      List.of(
          ArrayList.class,
          LinkedHashSet.class,
          TreeSet.class,
          LinkedList.class,
          LinkedHashMap.class,
          TreeMap.class,
          ConcurrentHashMap.class);

  /** The class to instantiate for a declared one. */
  static Class<?> implementation(Class<?> declared) {
    for (Class<?> usual : USUAL) {
      if (declared.isAssignableFrom(usual)) {
        return usual;
      }
    }
    if (declared == EnumSet.class || declared == EnumMap.class) {
      return declared;
    }
    if (JavaTypes.isPlatform(declared) && declared != IdentityHashMap.class) {
      for (Constructor<?> constructor : declared.getConstructors()) {
        if (constructor.getParameterCount() == 0) {
          return declared;
        }
      }
    }
    throw new TypeException(
        "Tap cannot build a " + declared.getName() + ". Declare a List, Set or Map instead");
  }

  /** An empty instance of an {@link #implementation}, for elements or keys of a class. */
  static Object create(Class<?> implementation, Class<?> element) {
    if (implementation == LinkedHashSet.class) {
      return new LinkedHashSet<>();
    }
    if (implementation == LinkedHashMap.class) {
      return new LinkedHashMap<>();
    }
    try {
      if (implementation == EnumSet.class) {
        return EnumSet.class.getMethod("noneOf", Class.class).invoke(null, element);
      }
      return implementation == EnumMap.class
          ? EnumMap.class.getConstructor(Class.class).newInstance(element)
          : implementation.getConstructor().newInstance();
    } catch (ReflectiveOperationException e) {
      throw new TypeException(
          "Tap cannot build a " + implementation.getName() + " of " + element.getName(), e);
    }
  }

  /** Whether a class keeps its contents in the order of a comparator. */
  static boolean isSorted(Class<?> type) {
    return SortedSet.class.isAssignableFrom(type)
        || SortedMap.class.isAssignableFrom(type)
        || type == PriorityQueue.class;
  }

  static boolean hasComparator(Object value) {
    return (value instanceof SortedSet<?> set && set.comparator() != null)
        || (value instanceof SortedMap<?, ?> map && map.comparator() != null)
        || (value instanceof PriorityQueue<?> queue && queue.comparator() != null);
  }

  static void refuseComparator(Object value) {
    if (hasComparator(value)) {
      throw new TypeException(
          "Tap cannot store the comparator of a "
              + value.getClass().getSimpleName()
              + ". Declare the field as a List, Set or Map, which keep the order that they are given");
    }
  }
}
