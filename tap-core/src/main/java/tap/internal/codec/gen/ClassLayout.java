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
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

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
    return new Generator(supertype, type.getSimpleName().concat(supertype.getSimpleName()), type);
  }

  /** Emits code that pushes a field of the record in a local variable. */
  public void emitGet(Code code, int record, int field) {
    Field own = fields.get(field);
    if (code.isNestmateOf(own.getDeclaringClass())) {
      code.load(Object.class, record).cast(type);
      code.visitor()
          .visitFieldInsn(
              Opcodes.GETFIELD,
              Type.getInternalName(type),
              own.getName(),
              Type.getDescriptor(own.getType()));
      return;
    }
    try {
      code.invoke(erase(MethodHandles.lookup().unreflectGetter(fields.get(field))), record);
    } catch (IllegalAccessException e) {
      throw new LinkageError(e.getMessage(), e);
    }
  }

  /** Emits code that pushes a new record whose fields are the given local variables. */
  public void emitCreate(Code code, int[] values) {
    if (type.isRecord() && constructor != null && canConstructDirectly(code, constructor)) {
      code.visitor().visitTypeInsn(Opcodes.NEW, Type.getInternalName(type));
      code.visitor().visitInsn(Opcodes.DUP);
      for (int i = 0; i < values.length; i++) {
        Class<?> declared = fields.get(i).getType();
        code.load(declared, values[i]).cast(declared.isPrimitive() ? Object.class : declared);
      }
      code.visitor()
          .visitMethodInsn(
              Opcodes.INVOKESPECIAL,
              Type.getInternalName(type),
              "<init>",
              Type.getConstructorDescriptor(constructor),
              false);
      return;
    } else if (type.isRecord()) {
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

  private boolean canConstructDirectly(Code code, Constructor<?> canonical) {
    boolean direct = code.isNestmateOf(type) && canonical.getParameterCount() == fields.size();
    for (Field field : fields) {
      direct &= isVisible(field.getType());
    }
    return direct;
  }

  /** Whether a cast to a class is allowed in this one's package. */
  private boolean isVisible(Class<?> other) {
    return other.isArray()
        ? isVisible(other.getComponentType())
        : Modifier.isPublic(other.getModifiers())
            || other.getPackageName().equals(type.getPackageName());
  }

  /** An instance for which no constructor has run, as Java serialization makes one. */
  public static Object allocate(Class<?> type) throws ReflectiveOperationException {
    Object unsafe = unsafe();
    return unsafe.getClass().getMethod("allocateInstance", Class.class).invoke(unsafe, type);
  }

  private static Object unsafe() throws ReflectiveOperationException {
    Field instance = Class.forName("sun.misc.Unsafe").getDeclaredField("theUnsafe");
    instance.setAccessible(true);
    return instance.get(null);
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
      Object unsafe = unsafe();
      return MethodHandles.lookup()
          .unreflect(unsafe.getClass().getMethod("allocateInstance", Class.class))
          .bindTo(unsafe)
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
