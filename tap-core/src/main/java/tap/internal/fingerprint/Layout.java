package tap.internal.fingerprint;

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
import tap.internal.fingerprint.Ownership.Owner;

/** How the state of one class's instances is read. */
final class Layout {
  final Owner owner;
  final Hash name;
  final boolean inert;

  /** Whether it is a collection or map, stored by code other than the user's. */
  final boolean iterable;

  /** The fields to read, in an order that moving them in the source does not change. */
  final List<Field> fields = new ArrayList<>();

  /** Whether some of its state can be had only by serializing it. */
  boolean needsSerialForm;

  private @Nullable Method writeReplace;

  Layout(Program program, Class<?> type, boolean live) {
    owner = program.ownerOf(type);
    name = CodeDigest.ofName(program, type);
    inert = owner != Owner.USER && Inert.is(type);
    boolean container = Collection.class.isAssignableFrom(type) || Map.class.isAssignableFrom(type);
    boolean storedByOthers = false;
    for (Class<?> each = type; each != Object.class && !inert; each = each.getSuperclass()) {
      Owner declarer = program.ownerOf(each);
      if (declarer == Owner.USER) {
        addFields(each, live || writesItself(each));
      } else if (container) {
        storedByOthers |= declarer != Owner.JDK || !Modifier.isAbstract(each.getModifiers());
      } else if (declarer == Owner.JDK) {
        needsSerialForm |= owner != Owner.JDK && each != Enum.class && hasState(each);
      } else if (!Enum.class.isAssignableFrom(type)) {
        addForeignFields(each);
      }
    }
    iterable = storedByOthers;
  }

  /** What serialization would write in place of an object of Tap or a library; else the object. */
  @Nullable Object replace(Object object) throws ReflectiveOperationException {
    return writeReplace == null || owner == Owner.USER ? object : writeReplace.invoke(object);
  }

  private void addForeignFields(Class<?> type) {
    if (Serializable.class.isAssignableFrom(type)) {
      Method replacer = declared(type, "writeReplace");
      if (writeReplace == null && replacer != null && replacer.trySetAccessible()) {
        writeReplace = replacer;
      }
      if (Externalizable.class.isAssignableFrom(type) || declared(type, "writeObject") != null) {
        needsSerialForm = true;
        return;
      }
    }
    addFields(type, false);
  }

  private void addFields(Class<?> type, boolean withTransient) {
    Map<String, Field> sorted = new TreeMap<>();
    for (Field field : type.getDeclaredFields()) {
      int modifiers = field.getModifiers();
      if (Modifier.isStatic(modifiers) || (Modifier.isTransient(modifiers) && !withTransient)) {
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
