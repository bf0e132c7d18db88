package tap.internal.type;

import java.lang.reflect.InaccessibleObjectException;
import java.lang.reflect.Modifier;
import java.util.HashSet;
import java.util.Set;
import tap.internal.codec.gen.ClassLayout;
import tap.type.TypeException;

/** Refuses the classes that cannot be stored field by field, and says what to do instead. */
final class ClassRules {
  private ClassRules() {}

  static void check(Class<?> type) {
    String name = type.getName();
    if (JavaTypes.isPlatform(type)) {
      throw new TypeException("Tap cannot store a " + name + ". " + replacement(type));
    }
    if (Modifier.isAbstract(type.getModifiers())) {
      throw new TypeException(
          name
              + " is "
              + (type.isInterface() ? "an interface" : "abstract")
              + ", so Tap cannot tell what to build. Declare a concrete class or Object, or make it sealed");
    }
    if (type.isAnonymousClass() || type.isHidden()) {
      throw new TypeException(
          name + " is an anonymous class or a lambda. Use a named class or a record");
    }
    if (hasOuterState(type)) {
      throw new TypeException(
          name
              + " is an inner class, which needs its surroundings. Make it a static nested class or a record");
    }
    for (Class<?> parent = type.getSuperclass();
        parent != Object.class && parent != Record.class;
        parent = parent.getSuperclass()) {
      if (JavaTypes.isPlatform(parent) && parent != Number.class) {
        throw new TypeException(
            name
                + " extends "
                + parent.getName()
                + ", whose fields Tap cannot store. Keep the data in fields of its own");
      }
    }
    try {
      checkFields(type, ClassLayout.of(type));
    } catch (InaccessibleObjectException e) {
      throw new TypeException(
          "The fields of "
              + name
              + " are closed to Tap. Add `opens "
              + type.getPackageName()
              + ";` to its module",
          e);
    }
  }

  private static boolean hasOuterState(Class<?> type) {
    if (type.isMemberClass()) {
      return !Modifier.isStatic(type.getModifiers());
    }
    return type.isLocalClass() && !type.isRecord() && !ClassLayout.of(type).hasConstructor();
  }

  private static void checkFields(Class<?> type, ClassLayout layout) {
    Set<String> names = new HashSet<>();
    Set<String> storedNames = new HashSet<>();
    for (java.lang.reflect.Field field : layout.fields()) {
      if (!names.add(field.getName())) {
        throw new TypeException(
            type.getName()
                + " has two fields named "
                + field.getName()
                + ", one of them inherited. Rename one");
      }
      if (!storedNames.add(ClassModel.storedName(field))) {
        throw new TypeException(
            type.getName()
                + " stores two fields as "
                + ClassModel.storedName(field)
                + ". Change an @AvroName");
      }
    }
    for (Class<?> owner = type;
        owner != null && !layout.hasConstructor();
        owner = owner.getSuperclass()) {
      for (java.lang.reflect.Field field : owner.getDeclaredFields()) {
        if (Modifier.isTransient(field.getModifiers())
            && !Modifier.isStatic(field.getModifiers())) {
          throw new TypeException(
              type.getName()
                  + " needs a constructor without parameters, to set up its transient field "
                  + field.getName()
                  + ". It may be private");
        }
      }
    }
  }

  private static String replacement(Class<?> type) {
    return switch (type.getName()) {
      case "java.util.Date",
          "java.sql.Timestamp",
          "java.util.Calendar",
          "java.util.GregorianCalendar" ->
          "Use java.time.Instant";
      case "java.sql.Date" -> "Use java.time.LocalDate";
      case "java.sql.Time" -> "Use java.time.LocalTime";
      case "java.util.Optional",
          "java.util.OptionalInt",
          "java.util.OptionalLong",
          "java.util.OptionalDouble" ->
          "Declare the value itself: a reference field may be null";
      case "java.nio.ByteBuffer", "java.util.BitSet" -> "Use byte[]";
      case "java.util.Map$Entry" -> "Use tap.type.Pair";
      default ->
          "Use a primitive, String, enum, BigDecimal, UUID, java.time value, byte[], List, Set, Map or a"
              + " class of such fields, or mark the field transient";
    };
  }
}
