package tap.internal.type;

import java.io.Serializable;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.lang.reflect.WildcardType;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.Set;
import org.apache.avro.generic.IndexedRecord;
import tap.internal.type.avro.AvroTypes;
import tap.type.Kind;
import tap.type.RecordType;
import tap.type.Row;
import tap.type.TypeException;
import tap.type.TypeProvider;

/** Turns Java's classes and generic types into record types. Fields are resolved later. */
public final class JavaTypes {
  private JavaTypes() {}

  /** Classes that say too little about a value, which then brings its own type. */
  private static final Set<Class<?>> OPEN =
      Set.of(
          Object.class,
          Number.class,
          Comparable.class,
          Serializable.class,
          Record.class,
          Enum.class);

  private static final ClassValue<Optional<RecordType<?>>> PROVIDED =
      new ClassValue<>() {
        @Override
        protected Optional<RecordType<?>> computeValue(Class<?> type) {
          return provided(type);
        }
      };

  static boolean isPlatform(Class<?> type) {
    ClassLoader loader = type.getClassLoader();
    return loader == null || loader == ClassLoader.getPlatformClassLoader();
  }

  public static RecordType<?> resolve(Type type, Map<Type, RecordType<?>> bindings) {
    if (type instanceof Class<?> plain) {
      List<RecordType<?>> arguments = new ArrayList<>();
      for (TypeVariable<?> parameter : plain.getTypeParameters()) {
        arguments.add(unknown(parameter).nullable());
      }
      return ofClass(plain, arguments);
    }
    if (type instanceof ParameterizedType generic) {
      Class<?> raw = (Class<?>) generic.getRawType();
      return ofClass(raw, OPEN.contains(raw) ? List.of() : arguments(generic, bindings));
    }
    if (type instanceof GenericArrayType array) {
      RecordType<?> element = resolve(array.getGenericComponentType(), bindings);
      return new CollectionType<>(Kind.ARRAY, element.javaClass().arrayType(), element.nullable());
    }
    if (type instanceof WildcardType wildcard) {
      return resolve(wildcard.getUpperBounds()[0], bindings);
    }
    RecordType<?> bound = bindings.get(type);
    return bound != null ? bound : RecordType.any();
  }

  /** A type parameter without an argument: only a scalar bound says what the values are. */
  private static RecordType<?> unknown(TypeVariable<?> parameter) {
    RecordType<?> scalar =
        parameter.getBounds()[0] instanceof Class<?> bound ? ScalarType.find(bound) : null;
    return scalar != null ? scalar : RecordType.any();
  }

  private static List<RecordType<?>> arguments(
      ParameterizedType type, Map<Type, RecordType<?>> bindings) {
    List<RecordType<?>> arguments = new ArrayList<>();
    for (Type argument : type.getActualTypeArguments()) {
      arguments.add(resolve(argument, bindings).nullable());
    }
    return arguments;
  }

  /** What the type parameters of a class and of its superclasses stand for. */
  static Map<Type, RecordType<?>> bindings(Class<?> type, List<RecordType<?>> arguments) {
    Map<Type, RecordType<?>> bindings = new HashMap<>();
    List<RecordType<?>> current = arguments;
    for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
      for (int i = 0; i < current.size(); i++) {
        bindings.put(owner.getTypeParameters()[i], current.get(i));
      }
      current =
          owner.getGenericSuperclass() instanceof ParameterizedType parent
              ? arguments(parent, bindings)
              : List.of();
    }
    return bindings;
  }

  private static RecordType<?> ofClass(Class<?> type, List<RecordType<?>> arguments) {
    RecordType<?> scalar = ScalarType.find(type);
    if (scalar != null) {
      return scalar;
    }
    if (OPEN.contains(type)) {
      return RecordType.any();
    }
    if (type.isRecord()) {
      return ClassModel.type(type, arguments);
    }
    if (type.isEnum()) {
      return EnumType.ofClass(type);
    }
    if (type.isArray()) {
      Class<?> component = type.getComponentType();
      RecordType<?> element = resolve(component, Map.of());
      return new CollectionType<>(
          Kind.ARRAY, type, component.isPrimitive() ? element : element.nullable());
    }
    if (type == Iterable.class
        || Collection.class.isAssignableFrom(type)
        || Map.class.isAssignableFrom(type)) {
      return container(type, arguments);
    }
    if (type == Row.class) {
      return RecordType.any();
    }
    Optional<RecordType<?>> provided = PROVIDED.get(type);
    if (provided.isPresent()) {
      return provided.get();
    }
    if (type.isSealed() && !isPlatform(type)) {
      List<RecordType<?>> branches = new ArrayList<>();
      addBranches(type, branches);
      return new UnionType<>(type, branches);
    }
    return ClassModel.type(type, arguments);
  }

  private static RecordType<?> container(Class<?> type, List<RecordType<?>> arguments) {
    boolean map = Map.class.isAssignableFrom(type);
    if (arguments.size() != (map ? 2 : 1) || type == Iterable.class) {
      throw new TypeException(
          "Tap cannot build a " + type.getName() + ". Declare a List, Set or Map instead");
    }
    return map
        ? new MapType<>(type, arguments.get(0), arguments.get(1))
        : new CollectionType<>(
            Set.class.isAssignableFrom(type) ? Kind.SET : Kind.LIST, type, arguments.get(0));
  }

  private static void addBranches(Class<?> type, List<RecordType<?>> branches) {
    if (!type.isSealed() || type.isEnum()) {
      RecordType<?> branch = resolve(type, Map.of());
      if (!branches.contains(branch)) {
        branches.add(branch);
      }
      return;
    }
    if (!Modifier.isAbstract(type.getModifiers())) {
      branches.add(
          ClassModel.type(
              type, Collections.nCopies(type.getTypeParameters().length, RecordType.any())));
    }
    for (Class<?> permitted : type.getPermittedSubclasses()) {
      addBranches(permitted, branches);
    }
  }

  private static Optional<RecordType<?>> provided(Class<?> type) {
    if (isPlatform(type)
        || (type.getSuperclass() == Object.class && type.getInterfaces().length == 0)) {
      return Optional.empty();
    }
    if (IndexedRecord.class.isAssignableFrom(type)) {
      return Optional.of(AvroTypes.ofGenerated(type));
    }
    for (TypeProvider provider :
        ServiceLoader.load(TypeProvider.class, TypeProvider.class.getClassLoader())) {
      Optional<RecordType<?>> found = provider.typeOf(type);
      if (found.isPresent()) {
        return found;
      }
    }
    for (Class<?> parent = type; parent != null; parent = parent.getSuperclass()) {
      if (parent.getName().startsWith("com.google.protobuf.")) {
        throw new TypeException(type.getName() + " is of Protobuf. " + protobufAdvice(type));
      }
    }
    return Optional.empty();
  }

  private static String protobufAdvice(Class<?> type) {
    boolean generated = false;
    for (Class<?> parent = type; parent != null; parent = parent.getSuperclass()) {
      generated |= parent.getName().matches("com\\.google\\.protobuf\\.GeneratedMessage(V3)?");
    }
    if (!generated || Modifier.isAbstract(type.getModifiers())) {
      return "Use a message class that protoc generated for protobuf-java, not for the lite runtime";
    }
    return JavaTypes.class.getResource("/tap/formats/ProtobufFormat.class") == null
        ? "Add the dependency tap:tap-formats"
        : "tap-formats is on the class path, but is not registered. When building one jar from several, merge their META-INF/services files";
  }
}
