package tap.formats.internal.delimited;

import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Constructor;
import java.lang.reflect.Modifier;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import tap.internal.format.FieldNames;
import tap.type.Field;
import tap.type.Kind;
import tap.type.RecordType;

/**
 * Builds a Java record or a POJO from the cells of a row, with no loop over fields and no boxing:
 * one method handle, which the JVM compiles as if it had been written for that class and header.
 */
public final class RowConstructor {
  /** Shared between splits, so that each handle is compiled once. */
  private static final ClassValue<Map<List<?>, RowConstructor>> KNOWN =
      new ClassValue<>() {
        @Override
        protected Map<List<?>, RowConstructor> computeValue(Class<?> type) {
          return new ConcurrentHashMap<>();
        }
      };

  /** A method handle takes at most 254 slots, and a long or a double takes two. */
  private static final int MOST_FIELDS = 120;

  private final MethodHandle handle;

  private RowConstructor(MethodHandle handle) {
    this.handle = handle;
  }

  /** Null unless the type is a Java record, or a POJO with a constructor, of a usual width. */
  public static @Nullable RowConstructor of(
      RecordType<?> type, List<Integer> columns, List<Boolean> needed) {
    if (!type.isPlainClass()
        || !(type.javaClass().isRecord() || type.isMutable())
        || type.fields().size() > MOST_FIELDS
        || columns.contains(FieldNames.ABSENT)
        || (type.javaClass().isRecord()
            && type.javaClass().getRecordComponents().length != type.fields().size())) {
      return null;
    }
    return KNOWN
        .get(type.javaClass())
        .computeIfAbsent(List.of(type, columns, needed), unused -> compose(type, columns, needed));
  }

  private static RowConstructor compose(
      RecordType<?> type, List<Integer> columns, List<Boolean> needed) {
    try {
      MethodHandle create =
          type.javaClass().isRecord()
              ? construct(type, columns, needed)
              : fill(type, columns, needed);
      return new RowConstructor(create.asType(methodType(Object.class, CellReader.class)));
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("Cannot reach the constructor or fields of " + type, e);
    }
  }

  private static MethodHandle construct(
      RecordType<?> type, List<Integer> columns, List<Boolean> needed)
      throws ReflectiveOperationException {
    Class<?>[] parameters =
        Arrays.stream(type.javaClass().getRecordComponents())
            .map(RecordComponent::getType)
            .toArray(Class<?>[]::new);
    MethodHandle create = constructor(type, parameters);
    for (Field field : type.fields()) {
      int i = field.index();
      create =
          MethodHandles.filterArguments(
              create, i, cell(field, columns.get(i), needed.get(i), parameters[i]));
    }
    return MethodHandles.permuteArguments(
        create, methodType(type.javaClass(), CellReader.class), new int[parameters.length]);
  }

  private static MethodHandle fill(RecordType<?> type, List<Integer> columns, List<Boolean> needed)
      throws ReflectiveOperationException {
    Class<?> pojo = type.javaClass();
    MethodHandle filled =
        MethodHandles.dropArguments(MethodHandles.identity(pojo), 1, CellReader.class);
    for (Field field : type.fields()) {
      MethodHandle set = setter(pojo, field.name());
      set =
          MethodHandles.filterArguments(
              set,
              1,
              cell(
                  field,
                  columns.get(field.index()),
                  needed.get(field.index()),
                  set.type().parameterType(1)));
      filled =
          MethodHandles.foldArguments(
              filled, set.asType(methodType(void.class, pojo, CellReader.class)));
    }
    return MethodHandles.foldArguments(filled, constructor(type));
  }

  private static MethodHandle constructor(RecordType<?> type, Class<?>... parameters)
      throws ReflectiveOperationException {
    Constructor<?> constructor = type.javaClass().getDeclaredConstructor(parameters);
    constructor.setAccessible(true);
    return MethodHandles.lookup().unreflectConstructor(constructor).asFixedArity();
  }

  /** A static or transient field of a subclass may hide the stored one. */
  private static MethodHandle setter(Class<?> owner, String name) throws IllegalAccessException {
    for (java.lang.reflect.Field field : owner.getDeclaredFields()) {
      if (field.getName().equals(name)
          && (field.getModifiers() & (Modifier.STATIC | Modifier.TRANSIENT)) == 0) {
        field.setAccessible(true);
        return MethodHandles.lookup().unreflectSetter(field);
      }
    }
    return setter(owner.getSuperclass(), name);
  }

  private static MethodHandle cell(Field field, int column, boolean needed, Class<?> parameter)
      throws ReflectiveOperationException {
    if (!needed && parameter != long.class && parameter != int.class) {
      MethodHandle pass =
          MethodHandles.lookup()
              .findVirtual(
                  CellReader.class, "pass", methodType(Object.class, int.class, Field.class));
      return MethodHandles.insertArguments(pass, 1, column, field)
          .asType(methodType(parameter, CellReader.class));
    }
    String method =
        parameter == long.class
            ? "readLong"
            : parameter == int.class
                ? "readInt"
                : field.type().kind() == Kind.STRING ? "readString" : "read";
    Class<?> result = parameter == long.class || parameter == int.class ? parameter : Object.class;
    MethodHandle read =
        MethodHandles.lookup()
            .findVirtual(CellReader.class, method, methodType(result, int.class, RecordType.class));
    return MethodHandles.insertArguments(read, 1, column, field.type())
        .asType(methodType(parameter, CellReader.class));
  }

  /** The record, or null if the row is bad: reading it field by field will then say why. */
  @Nullable Object create(CellReader cells) {
    try {
      return (Object) handle.invokeExact(cells);
    } catch (Error fatal) {
      throw fatal;
    } catch (Throwable bad) {
      return null;
    }
  }
}
