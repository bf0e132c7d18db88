package tap.formats;

import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.reflect.Constructor;
import java.lang.reflect.RecordComponent;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import tap.type.Field;
import tap.type.Kind;
import tap.type.RecordType;

/**
 * Calls a Java record's constructor on the cells of a row, with no loop over fields and no boxing:
 * one method handle, which the JVM compiles as if it had been written for that class and header.
 */
final class RowConstructor {
  /** Shared between splits, so that each handle is compiled once. */
  private static final ClassValue<Map<List<?>, RowConstructor>> KNOWN =
      new ClassValue<>() {
        @Override
        protected Map<List<?>, RowConstructor> computeValue(Class<?> type) {
          return new ConcurrentHashMap<>();
        }
      };

  private final MethodHandle handle;

  private RowConstructor(MethodHandle handle) {
    this.handle = handle;
  }

  /** Null unless the type is a Java record. */
  static @Nullable RowConstructor of(RecordType<?> type, List<Integer> columns) {
    if (!type.isPlainClass() || !type.javaClass().isRecord()) {
      return null;
    }
    return KNOWN
        .get(type.javaClass())
        .computeIfAbsent(List.of(type, columns), unused -> compose(type, columns));
  }

  private static RowConstructor compose(RecordType<?> type, List<Integer> columns) {
    Class<?>[] parameters =
        Arrays.stream(type.javaClass().getRecordComponents())
            .map(RecordComponent::getType)
            .toArray(Class<?>[]::new);
    try {
      Constructor<?> canonical = type.javaClass().getDeclaredConstructor(parameters);
      canonical.setAccessible(true);
      MethodHandle create = MethodHandles.lookup().unreflectConstructor(canonical).asFixedArity();
      for (Field field : type.fields()) {
        int i = field.index();
        create =
            MethodHandles.filterArguments(create, i, cell(field, columns.get(i), parameters[i]));
      }
      return new RowConstructor(
          MethodHandles.permuteArguments(
              create.asType(create.type().changeReturnType(Object.class)),
              methodType(Object.class, CellReader.class),
              new int[parameters.length]));
    } catch (ReflectiveOperationException e) {
      throw new LinkageError("Cannot reach the constructor of " + type, e);
    }
  }

  private static MethodHandle cell(Field field, int column, Class<?> parameter)
      throws ReflectiveOperationException {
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
