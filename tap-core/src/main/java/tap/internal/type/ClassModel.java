package tap.internal.type;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.avro.reflect.AvroAlias;
import org.apache.avro.reflect.AvroDefault;
import org.apache.avro.reflect.AvroName;
import org.jspecify.annotations.Nullable;
import tap.internal.codec.gen.ClassLayout;
import tap.internal.codec.gen.RecordAccess;
import tap.type.RecordModel;
import tap.type.RecordType;
import tap.type.TypeException;

/** A POJO or Java record, with the types that stand for its type parameters. */
public final class ClassModel<T> implements RecordModel<T> {
  private static final long serialVersionUID = 1L;

  /** One instance for each type, so that a recursive type is a finite graph. */
  private static final ClassValue<Map<List<RecordType<?>>, RecordType<?>>> TYPES =
      new ClassValue<>() {
        @Override
        protected Map<List<RecordType<?>>, RecordType<?>> computeValue(Class<?> type) {
          return new ConcurrentHashMap<>();
        }
      };

  private final Class<T> javaClass;

  @SuppressWarnings("serial")
  private final List<RecordType<?>> arguments;

  private final boolean mutable;
  private transient @Nullable RecordAccess access;

  private ClassModel(Class<T> javaClass, List<RecordType<?>> arguments) {
    this.javaClass = javaClass;
    this.arguments = List.copyOf(arguments);
    this.mutable = !javaClass.isRecord() && ClassLayout.of(javaClass).hasConstructor();
  }

  public static RecordType<?> type(Class<?> javaClass, List<RecordType<?>> arguments) {
    Map<List<RecordType<?>>, RecordType<?>> known = TYPES.get(javaClass);
    if (!known.containsKey(arguments)) {
      ClassRules.check(javaClass);
      known.putIfAbsent(arguments, new StructType<>(new ClassModel<>(javaClass, arguments)));
    }
    return requireNonNull(known.get(arguments));
  }

  List<RecordType<?>> arguments() {
    return arguments;
  }

  @Override
  public Class<T> javaClass() {
    return javaClass;
  }

  @Override
  public List<Member> members() {
    Map<Type, RecordType<?>> bindings = JavaTypes.bindings(javaClass, arguments);
    List<Member> members = new ArrayList<>();
    for (java.lang.reflect.Field field : ClassLayout.of(javaClass).fields()) {
      try {
        RecordType<?> type = JavaTypes.resolve(field.getGenericType(), bindings);
        members.add(member(field, field.getType().isPrimitive() ? type : type.nullable()));
      } catch (TypeException e) {
        throw new TypeException(
            javaClass.getSimpleName() + "." + field.getName() + ": " + e.getMessage(), e);
      }
    }
    return members;
  }

  private static Member member(java.lang.reflect.Field field, RecordType<?> type) {
    if (field.getAnnotations().length == 0) {
      return new Member(field.getName(), type);
    }
    List<String> aliases = new ArrayList<>();
    for (AvroAlias alias : field.getAnnotationsByType(AvroAlias.class)) {
      aliases.add(alias.alias());
    }
    return new Member(field.getName(), type, storedName(field), aliases);
  }

  static String storedName(java.lang.reflect.Field field) {
    AvroName name = field.getAnnotations().length == 0 ? null : field.getAnnotation(AvroName.class);
    return name == null ? field.getName() : name.value();
  }

  /** The JSON of the default that an annotation gives a field of a plain class, if any does. */
  public static @Nullable String annotatedDefault(RecordType<?> type, int index) {
    java.lang.reflect.Field field = ClassLayout.of(type.javaClass()).fields().get(index);
    if (field.getAnnotations().length == 0) {
      return null;
    }
    AvroDefault given = field.getAnnotation(AvroDefault.class);
    return given == null ? null : given.value();
  }

  private RecordAccess access() {
    RecordAccess known = access;
    if (known == null) {
      known = ClassLayout.of(javaClass).access();
      access = known;
    }
    return known;
  }

  @Override
  public @Nullable Object get(T record, int member) {
    return access().get(record, member);
  }

  @Override
  @SuppressWarnings("unchecked")
  public T create(@Nullable Object[] values) {
    return (T) access().create(values);
  }

  @SuppressWarnings("unchecked")
  T copy(T record, RecordAccess.FieldCopier copier) {
    return (T) access().copy(record, copier);
  }

  @Override
  public boolean isMutable() {
    return mutable;
  }

  @Override
  public boolean isFrozen() {
    for (java.lang.reflect.Field field : ClassLayout.of(javaClass).fields()) {
      if (!Modifier.isFinal(field.getModifiers())) {
        return false;
      }
    }
    return !mutable;
  }

  @Override
  @SuppressWarnings("unchecked")
  public T newInstance() {
    return mutable ? (T) access().newInstance() : RecordModel.super.newInstance();
  }

  @Override
  public void set(T record, int member, @Nullable Object value) {
    if (!mutable && isFrozen()) {
      throw Mismatch.immutable(javaClass);
    }
    try {
      ClassLayout.of(javaClass).fields().get(member).set(record, value);
    } catch (IllegalAccessException e) {
      throw new LinkageError(e.getMessage(), e);
    }
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof ClassModel<?> model
        && javaClass == model.javaClass
        && arguments.equals(model.arguments);
  }

  @Override
  public int hashCode() {
    return 31 * javaClass.getName().hashCode() + arguments.hashCode();
  }

  @Override
  public String toString() {
    StringJoiner text = new StringJoiner(", ", "<", ">").setEmptyValue("");
    for (RecordType<?> argument : arguments) {
      text.add(argument.toString());
    }
    return javaClass.getSimpleName().concat(text.toString());
  }
}
