package tap.internal.codec;

import java.lang.ref.WeakReference;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericRecord;
import tap.internal.type.Values;
import tap.type.RecordType;
import tap.type.TypeException;

/** Names the type of a value that is stored under {@link RecordType#any}, and finds it again. */
public final class TypeNames {
  private TypeNames() {}

  /** Classes written in this JVM, which may be of a loader that the reading thread cannot see. */
  private static final Map<String, WeakReference<Class<?>>> SEEN = new ConcurrentHashMap<>();

  private static final Cache<RecordType<?>> SCHEMAS = new Cache<>();
  private static final Cache<String> SCHEMA_TEXTS = new Cache<>();

  /** The schema of a generic Avro record, else the name of the class. */
  public static String of(RecordType<?> type) {
    Class<?> javaClass = type.javaClass();
    if (javaClass == GenericRecord.class) {
      return SCHEMA_TEXTS.get(type, () -> type.schema().toString());
    }
    WeakReference<Class<?>> known = SEEN.get(javaClass.getName());
    if (known == null || !known.refersTo(javaClass)) {
      SEEN.put(javaClass.getName(), new WeakReference<>(javaClass));
    }
    return javaClass.getName();
  }

  /** The type that has this name. No class is initialized unless it is a valid record type. */
  public static RecordType<?> resolve(String name) {
    if (name.startsWith("{")) {
      return SCHEMAS.get(name, () -> RecordType.of(new Schema.Parser().parse(name)));
    }
    WeakReference<Class<?>> known = SEEN.get(name);
    Class<?> javaClass = known == null ? null : known.get();
    if (javaClass == null) {
      javaClass = load(name);
      SEEN.put(name, new WeakReference<>(javaClass));
    }
    return Values.typeOfClass(javaClass);
  }

  private static Class<?> load(String name) {
    ClassLoader context = Thread.currentThread().getContextClassLoader();
    try {
      return Class.forName(
          name, false, context != null ? context : TypeNames.class.getClassLoader());
    } catch (ClassNotFoundException e) {
      throw new TypeException(
          "A value is of the class " + name + ", which is not on the class path", e);
    }
  }
}
