package tap.internal.fingerprint.values;

import java.io.Externalizable;
import java.io.Serializable;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import tap.internal.fingerprint.code.Hierarchy;
import tap.internal.fingerprint.code.Library.Role;
import tap.internal.fingerprint.code.Program;

/** How the state of one class's instances is read. */
final class Layout {
  /** The class that the instances count as. */
  final Class<?> type;

  final boolean inert;

  /** Whether it is a collection or map, stored by code that is not followed. */
  final boolean iterable;

  /** The supertype through which {@link LibraryValues} reads it, if any. */
  final @Nullable Class<?> readAs;

  /** The fields to read, in an order that moving them in the source does not change. */
  final List<Field> fields = new ArrayList<>();

  /** Whether some of its state can be had only by serializing it. */
  boolean needsSerialForm;

  /** Whether fields of a library's were left out. */
  boolean partial;

  private @Nullable Method writeReplace;

  Layout(Program program, Class<?> actual, boolean live) {
    type = LibraryValues.withoutEnhancement(actual);
    inert = JdkValues.isInert(type, program);
    readAs = inert || program.isJdk(type) ? null : LibraryValues.readableAs(type);
    boolean container = Collection.class.isAssignableFrom(type) || Map.class.isAssignableFrom(type);
    boolean storedByOthers = false;
    boolean read = !inert && readAs == null;
    for (Class<?> each = type; each != Object.class && read; each = each.getSuperclass()) {
      boolean jdk = program.isJdk(each);
      if (program.isFollowed(each)) {
        addFields(each, live || writesItself(each), false);
      } else if (container) {
        storedByOthers |= !jdk || !Modifier.isAbstract(each.getModifiers());
        if (!jdk && !program.isTap(each)) {
          addDefaults(each);
        }
      } else if (jdk) {
        needsSerialForm |= !program.isJdk(type) && each != Enum.class && hasState(each);
      } else if (program.isTap(each) || program.hasRole(each, Role.BINDING)) {
        addSettings(each, program.isTap(each));
      } else if (!Enum.class.isAssignableFrom(type)) {
        addFields(each, true, false);
      }
    }
    iterable = storedByOthers;
    if (program.isFollowed(type)) {
      writeReplace = null;
    }
  }

  /** What serialization would write in place of an object of Tap or a library; else the object. */
  @Nullable Object replace(Object object) throws ReflectiveOperationException {
    return writeReplace == null ? object : writeReplace.invoke(object);
  }

  /** What a library's container answers for a key that it lacks, and how much it may hold. */
  private void addDefaults(Class<?> declarer) {
    for (String name : List.of("defRetValue", "factory", "maxSize", "value")) {
      for (Field field : Hierarchy.fields(declarer)) {
        if (field.getName().equals(name)
            && !field.getType().isArray()
            && !Modifier.isStatic(field.getModifiers())
            && field.trySetAccessible()) {
          fields.add(field);
        }
      }
    }
  }

  /** Tap and the JSON libraries fill caches as they work, and serialize only their settings. */
  private void addSettings(Class<?> declarer, boolean isTap) {
    if (Enum.class.isAssignableFrom(declarer)) {
      return;
    }
    partial |= !isTap;
    if (Serializable.class.isAssignableFrom(declarer)) {
      Method replacer = declared(declarer, "writeReplace");
      if (writeReplace == null && replacer != null && replacer.trySetAccessible()) {
        writeReplace = replacer;
      }
      if (Externalizable.class.isAssignableFrom(declarer)
          || declared(declarer, "writeObject") != null) {
        needsSerialForm = true;
        return;
      }
    }
    addFields(declarer, false, !isTap);
  }

  private void addFields(Class<?> declarer, boolean withTransient, boolean withoutCaches) {
    Map<String, Field> sorted = new TreeMap<>();
    for (Field field : declarer.getDeclaredFields()) {
      int modifiers = field.getModifiers();
      if (Modifier.isStatic(modifiers)
          || (Modifier.isTransient(modifiers) && !withTransient)
          || (withoutCaches && LibraryValues.isCache(field))) {
        continue;
      }
      if (field.trySetAccessible()) {
        sorted.put(field.getName(), field);
      } else {
        needsSerialForm = true;
      }
    }
    fields.addAll(sorted.values());
  }

  private static boolean writesItself(Class<?> type) {
    return Externalizable.class.isAssignableFrom(type)
        || declared(type, "writeObject") != null
        || declared(type, "writeReplace") != null;
  }

  private static boolean hasState(Class<?> type) {
    for (Field field : type.getDeclaredFields()) {
      if (!Modifier.isStatic(field.getModifiers())) {
        return true;
      }
    }
    return false;
  }

  private static @Nullable Method declared(Class<?> type, String name) {
    for (Method method : type.getDeclaredMethods()) {
      if (method.getName().equals(name)
          && method.getParameterCount() == (name.equals("writeObject") ? 1 : 0)) {
        return method;
      }
    }
    return null;
  }
}
