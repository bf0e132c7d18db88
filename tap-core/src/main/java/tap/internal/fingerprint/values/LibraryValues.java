package tap.internal.fingerprint.values;

import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import tap.internal.fingerprint.Undeclared;
import tap.internal.fingerprint.Undeclared.Kind;
import tap.internal.fingerprint.code.Hierarchy;

/**
 * The state of libraries' objects whose fields say too much: when they were started, which sockets
 * they hold, or how a cache lays out its table. Such an object is asked through its interface.
 */
final class LibraryValues {
  private static final String CONNECTION = "java.sql.Connection";
  private static final String STATEMENT = "java.sql.Statement";
  private static final String DATA_SOURCE = "javax.sql.DataSource";
  private static final String CONFIG = "com.typesafe.config.Config";
  private static final String CONFIG_VALUE = "com.typesafe.config.ConfigValue";
  private static final String CONTEXT =
      "org.springframework.context.ConfigurableApplicationContext";
  private static final String BEANS =
      "org.springframework.beans.factory.config.ConfigurableListableBeanFactory";
  private static final String INJECTOR = "com.google.inject.Injector";
  private static final String GUAVA_CACHE = "com.google.common.cache.Cache";
  private static final String CAFFEINE = "com.github.benmanes.caffeine.cache.Cache";
  private static final String MULTIMAP = "com.google.common.collect.Multimap";
  private static final String TABLE = "com.google.common.collect.Table";
  private static final Set<String> TYPES =
      Set.of(
          CONNECTION,
          STATEMENT,
          DATA_SOURCE,
          CONFIG,
          CONFIG_VALUE,
          CONTEXT,
          BEANS,
          INJECTOR,
          GUAVA_CACHE,
          CAFFEINE,
          MULTIMAP,
          TABLE,
          "org.joda.time.DateTimeZone",
          "org.joda.time.Chronology");

  private LibraryValues() {}

  /** The supertype that {@link #stateOf} knows; null if there is none. */
  static @Nullable Class<?> readableAs(Class<?> type) {
    for (Class<?> parent : Hierarchy.of(type)) {
      if (TYPES.contains(parent.getName())) {
        return parent;
      }
    }
    return null;
  }

  /** Spring subclasses a configuration class only to look its beans up. */
  static Class<?> withoutEnhancement(Class<?> type) {
    boolean enhanced =
        type.getName().contains("CGLIB$$") && Hierarchy.field(type, "$$beanFactory") != null;
    return enhanced ? type.getSuperclass() : type;
  }

  /** Whether a field of a JSON library holds what it has learned of classes. */
  static boolean isCache(Field field) {
    String name = field.getName();
    return name.contains("cache")
        || name.endsWith("Cache")
        || name.equals("_rootDeserializers")
        || name.equals("threadLocalAdapterResults");
  }

  /** Whether a library's class works out its value when it is first asked for it. */
  static boolean isLazy(Class<?> type) {
    return type.getName().contains("Memoiz") || type.getName().contains("Lazy");
  }

  /** What the objects of a library's class are there to read; null if nothing outside. */
  static @Nullable Kind reaches(Class<?> type) {
    String name = type.getName();
    return name.contains(".Ticker$")
        ? Kind.CLOCK
        : name.contains("SystemProp") ? Kind.PROPERTY : null;
  }

  /** What stands for an object's value. */
  static @Nullable Object stateOf(Object object, Class<?> type, Value value)
      throws ReflectiveOperationException {
    switch (type.getName()) {
      case CONNECTION, STATEMENT, DATA_SOURCE -> {
        String url = urlOf(object, type);
        value.databases.add(url);
        if (type.getName().equals(STATEMENT)) {
          value.opaque.add("a statement");
        }
        return url;
      }
      case CONFIG -> {
        return ask(object, type, "root");
      }
      case CONFIG_VALUE -> {
        try {
          return withoutLaunch(ask(object, type, "unwrapped"));
        } catch (InvocationTargetException unresolved) {
          return object.toString();
        }
      }
      case CONTEXT -> {
        return ask(object, type, "getBeanFactory");
      }
      case BEANS -> {
        return beans(object, type, value);
      }
      case INJECTOR -> {
        return type;
      }
      case GUAVA_CACHE, CAFFEINE -> {
        value.needsBuilder = true;
        value.fillsItself = true;
        value.opaque.add("a cache");
        return new HashMap<>((Map<?, ?>) ask(object, type, "asMap"));
      }
      case MULTIMAP -> {
        return ask(object, type, "asMap");
      }
      case TABLE -> {
        return ask(object, type, "rowMap");
      }
      default -> {
        return object.toString();
      }
    }
  }

  /** Empty for a data source that does not say. */
  private static String urlOf(Object object, Class<?> type) throws ReflectiveOperationException {
    if (type.getName().equals(DATA_SOURCE)) {
      for (Method getter : object.getClass().getMethods()) {
        if (Set.of("getURL", "getUrl", "getJdbcUrl").contains(getter.getName())
            && getter.getParameterCount() == 0
            && getter.invoke(object) instanceof String url) {
          return url;
        }
      }
      return "";
    }
    try {
      java.sql.Connection connection =
          object instanceof java.sql.Statement statement
              ? statement.getConnection()
              : (java.sql.Connection) object;
      return String.valueOf(connection.getMetaData().getURL());
    } catch (java.sql.SQLException closed) {
      return "";
    }
  }

  /** A loaded configuration holds the system properties, of which some tell of this launch only. */
  private static @Nullable Object withoutLaunch(@Nullable Object settings) {
    if (settings instanceof Map<?, ?> root
        && root.get("sun") instanceof Map<?, ?> sun
        && root.get("java") instanceof Map<?, ?> java
        && root.get("user") instanceof Map<?, ?> user) {
      root.remove("PID");
      sun.remove("java");
      user.remove("timezone");
      java.keySet().removeAll(Set.of("class", "protocol"));
    }
    return settings;
  }

  /** The beans that are not Spring's own. One that is yet to be made may be given anything. */
  private static Map<String, Object> beans(Object factory, Class<?> type, Value value)
      throws ReflectiveOperationException {
    Set<String> names = new TreeSet<>(List.of((String[]) ask(factory, type, "getSingletonNames")));
    names.addAll(List.of((String[]) ask(factory, type, "getBeanDefinitionNames")));
    names.removeAll(Set.of("systemProperties", "systemEnvironment"));
    Map<String, Object> beans = new TreeMap<>();
    for (String name : names) {
      Object bean = type.getMethod("getSingleton", String.class).invoke(factory, name);
      if (bean == null && !name.startsWith("org.springframework.")) {
        value.undeclared.add(new Undeclared(Kind.CONTAINER, "the bean " + name, ""));
      } else if (bean != null
          && (!bean.getClass().getName().startsWith("org.springframework.")
              || readableAs(bean.getClass()) != null)) {
        beans.put(name, bean);
      }
    }
    Object parent = type.getMethod("getParentBeanFactory").invoke(factory);
    if (parent != null) {
      beans.put("", parent);
    }
    return beans;
  }

  private static Object ask(Object object, Class<?> type, String getter)
      throws ReflectiveOperationException {
    return type.getMethod(getter).invoke(object);
  }
}
