package tap.internal.codec.gen;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.apache.avro.reflect.AvroIgnore;
import org.jspecify.annotations.Nullable;

/** The stored fields of a POJO or Java record, and the code that reads them and builds one. */
public final class ClassLayout {
  private static final ClassValue<ClassLayout> LAYOUTS =
      new ClassValue<>() {
        @Override
        protected ClassLayout computeValue(Class<?> type) {
          return new ClassLayout(type);
        }
      };

  private final Class<?> type;
  private final List<Field> fields = new ArrayList<>();
  private final @Nullable Constructor<?> constructor;
  private volatile @Nullable RecordAccess access;

  private ClassLayout(Class<?> type) {
    this.type = type;
    try {
      if (type.isRecord()) {
        for (RecordComponent component : type.getRecordComponents()) {
          Field field = type.getDeclaredField(component.getName());
          if (!isIgnored(field)) {
            fields.add(field);
          }
        }
      } else {
        addFields(type);
      }
    } catch (NoSuchFieldException e) {
      throw new LinkageError(e.getMessage(), e);
    }
    for (Field field : fields) {
      field.setAccessible(true);
    }
    constructor = findConstructor();
  }

  /** The layout of a class. Nothing is generated until it is needed. */
  public static ClassLayout of(Class<?> type) {
    return LAYOUTS.get(type);
  }

  private void addFields(Class<?> owner) {
    if (owner.getSuperclass() != null) {
      addFields(owner.getSuperclass());
    }
    for (Field field : owner.getDeclaredFields()) {
      if ((field.getModifiers() & (Modifier.STATIC | Modifier.TRANSIENT)) == 0
          && !field.isSynthetic()
          && !isIgnored(field)) {
        fields.add(field);
      }
    }
  }

  private static boolean isIgnored(Field field) {
    return field.getAnnotations().length > 0 && field.isAnnotationPresent(AvroIgnore.class);
  }

  private @Nullable Constructor<?> findConstructor() {
    RecordComponent[] components =
        type.isRecord() ? type.getRecordComponents() : new RecordComponent[0];
    Class<?>[] parameters = new Class<?>[components.length];
    for (int i = 0; i < parameters.length; i++) {
      parameters[i] = components[i].getType();
    }
    try {
      Constructor<?> found = type.getDeclaredConstructor(parameters);
      found.setAccessible(true);
      return found;
    } catch (NoSuchMethodException e) {
      return null;
    }
  }

  /** The fields in declaration order, inherited ones first. */
  public List<Field> fields() {
    return Collections.unmodifiableList(fields);
  }

  /** Whether this is a Java record or has a constructor without parameters. */
  public boolean hasConstructor() {
    return constructor != null;
  }

  /** A field's type as generated code sees it: a primitive, or {@code Object}. */
  public Class<?> erased(int field) {
    Class<?> declared = fields.get(field).getType();
    return declared.isPrimitive() ? declared : Object.class;
  }

  /** The generated accessors. */
  public RecordAccess access() {
    RecordAccess known = access;
    if (known == null) {
      known = RecordAccess.generate(this);
      access = known;
    }
    return known;
  }

  /** Starts a generated class that is named after this one. */
  public Generator generator(Class<?> supertype) {
    return new Generator(supertype, type.getSimpleName().concat(supertype.getSimpleName()));
  }

  /** Emits code that pushes a field of the record in a local variable. */
  public void emitGet(Code code, int record, int field) {
    try {
      code.invoke(erase(MethodHandles.lookup().unreflectGetter(fields.get(field))), record);
    } catch (IllegalAccessException e) {
      throw new LinkageError(e.getMessage(), e);
    }
  }

  /** Emits code that pushes a new record whose fields are the given local variables. */
  public void emitCreate(Code code, int[] values) {
    if (type.isRecord()) {
      code.invoke(constructorHandle(), values);
      return;
    }
    int record = code.invoke(constructorHandle()).store(Object.class);
    try {
      for (int i = 0; i < values.length; i++) {
        code.invoke(
            erase(MethodHandles.lookup().unreflectSetter(fields.get(i))), record, values[i]);
      }
    } catch (IllegalAccessException e) {
      throw new LinkageError(e.getMessage(), e);
    }
    code.load(Object.class, record);
  }

  boolean isRecord() {
    return type.isRecord();
  }

  /**
   * Takes a Java record's {@link #fields}, or nothing for a POJO, with reference types erased. A
   * class with no usable constructor is allocated bare, as Java serialization does.
   */
  public MethodHandle constructorHandle() {
    try {
      if (constructor != null) {
        return erase(withoutIgnored(MethodHandles.lookup().unreflectConstructor(constructor)));
      }
      Class<?> unsafe = Class.forName("sun.misc.Unsafe");
      Field instance = unsafe.getDeclaredField("theUnsafe");
      instance.setAccessible(true);
      return MethodHandles.lookup()
          .unreflect(unsafe.getMethod("allocateInstance", Class.class))
          .bindTo(instance.get(null))
          .bindTo(type);
    } catch (ReflectiveOperationException e) {
      throw new LinkageError(e.getMessage(), e);
    }
  }

  /** Gives null, zero or false for the components of a Java record that are not stored. */
  private MethodHandle withoutIgnored(MethodHandle canonical) throws NoSuchFieldException {
    MethodHandle handle = canonical.asFixedArity();
    for (int i = handle.type().parameterCount() - 1;
        i >= 0 && handle.type().parameterCount() > fields.size();
        i--) {
      RecordComponent component = type.getRecordComponents()[i];
      if (isIgnored(type.getDeclaredField(component.getName()))) {
        handle = MethodHandles.collectArguments(handle, i, MethodHandles.zero(component.getType()));
      }
    }
    return handle;
  }

  private static MethodHandle erase(MethodHandle handle) {
    return handle.asType(handle.type().erase());
  }
}
