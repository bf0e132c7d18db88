package tap.internal.fingerprint;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tap.internal.fingerprint.Ownership.Owner;

/** The running program's classes, each found and parsed once for all stages of a run. */
final class Program {
  final Class<?> mainClass;
  final ClassPath classPath = new ClassPath();
  final Ownership ownership;
  final Cache cache;

  private final Map<Class<?>, Owner> owners = new HashMap<>();
  private final Map<Class<?>, @Nullable ClassCode> parsed = new HashMap<>();
  private final Map<Origin, JarIndex> indexes = new HashMap<>();
  private final Set<Class<?>> rebuilt = new HashSet<>();

  Program(Class<?> mainClass, List<String> userPackages, Cache cache) {
    this.mainClass = mainClass;
    this.cache = cache;
    ownership =
        new Ownership(
            classPath.originOf(Program.class),
            classPath.originOf(mainClass),
            mainClass.getPackageName(),
            userPackages);
  }

  static String entryOf(Class<?> type) {
    return type.getName().replace('.', '/') + ".class";
  }

  static ClassLoader loaderOf(Class<?> type) {
    ClassLoader loader = type.getClassLoader();
    return loader == null ? ClassLoader.getSystemClassLoader() : loader;
  }

  /** The class that code in {@code from} means by a name, not initialised; null if it has none. */
  static @Nullable Class<?> resolve(String name, Class<?> from) {
    try {
      return Class.forName(name.replace('/', '.'), false, loaderOf(from));
    } catch (ClassNotFoundException | LinkageError absent) {
      return null;
    }
  }

  /** A class of unknown origin is taken to be the user's. */
  Owner ownerOf(Class<?> type) {
    ClassLoader loader = type.getClassLoader();
    if (loader == null || type.isArray() || loader.equals(ClassLoader.getPlatformClassLoader())) {
      return Owner.JDK;
    }
    Owner owner = owners.get(type);
    if (owner == null) {
      Origin origin = classPath.originOf(type);
      String module = type.getModule().getName();
      if (module != null && module.startsWith("jdk.")) {
        owner = Owner.JDK;
      } else {
        owner = origin == null ? Owner.USER : ownership.of(origin, entryOf(type));
      }
      owners.put(type, owner);
    }
    return owner;
  }

  /** The bytecode of a user's class; null for other classes, and when it cannot be had. */
  @Nullable ClassCode code(@Nullable Class<?> type) {
    if (type == null || ownerOf(type) != Owner.USER) {
      return null;
    }
    if (!parsed.containsKey(type)) {
      byte[] bytes = bytes(type);
      parsed.put(type, bytes == null ? null : ClassParser.parse(type, bytes));
    }
    return parsed.get(type);
  }

  /** The code of a class and of those of its supertypes that are the user's, nearest first. */
  List<ClassCode> lineage(Class<?> type) {
    List<ClassCode> all = new ArrayList<>();
    for (Class<?> parent : Hierarchy.of(type)) {
      ClassCode code = code(parent);
      if (code != null) {
        all.add(code);
      }
    }
    return all;
  }

  /** Whether the class file that {@link #code} read may be newer than the loaded class. */
  boolean wasRebuilt(Class<?> type) {
    return rebuilt.contains(type);
  }

  boolean wasRebuilt(Origin origin, String entry, ClassLoader loader) {
    return LoadTime.isAfterLoading(origin.changedAt(entry), loader, classPath.wasUnpacked(origin));
  }

  JarIndex index(Origin origin) {
    JarIndex index = indexes.get(origin);
    if (index == null) {
      // A folder has no stamp. Tap's own does not change under it; the user's is read each time.
      boolean cached = !origin.isFolder || ownership.isFat(origin);
      String stamp = origin.isFolder ? origin.file.getPath() : origin.stamp();
      String role = ownership.isFat(origin) + " " + origin.equals(ownership.main);
      String key = "index " + stamp + " " + role + " " + ownership.signature();
      List<String> pairs = cached ? cache.get(key, !origin.isFolder) : null;
      if (pairs == null) {
        pairs = JarIndex.build(origin, ownership);
        if (cached) {
          cache.put(key, pairs, !origin.isFolder);
        }
      }
      index = new JarIndex(pairs);
      indexes.put(origin, index);
    }
    return index;
  }

  /** The user's classes, beside a class or the main class, that may use a name. */
  List<ClassCode> userClassesNaming(String name, Class<?> near) {
    Set<Class<?>> types = new HashSet<>();
    Set<Origin> origins = new HashSet<>();
    for (Class<?> start : List.of(near, mainClass)) {
      Origin origin = classPath.originOf(start);
      if (origin == null) {
        types.addAll(List.of(start.getNestMembers()));
      }
      if (origin == null || !origins.add(origin)) {
        continue;
      }
      for (String entry : origin.isFolder ? origin.names() : index(origin).userClasses()) {
        if (entry.endsWith(".class")
            && ownership.of(origin, entry) == Owner.USER
            && ClassParser.mentions(origin.read(entry), name)) {
          Class<?> type = resolve(entry.substring(0, entry.lastIndexOf('.')), start);
          if (type != null) {
            types.add(type);
          }
        }
      }
    }
    List<ClassCode> found = new ArrayList<>();
    for (Class<?> type : types) {
      ClassCode code = code(type);
      if (code != null) {
        found.add(code);
      }
    }
    return found;
  }

  private byte @Nullable [] bytes(Class<?> type) {
    String entry = entryOf(type);
    ClassLoader loader = loaderOf(type);
    // The source launcher's loader serves the classes that it compiled.
    if (loader.getClass().getName().startsWith("com.sun.tools.javac.launcher.")) {
      try (InputStream in = loader.getResourceAsStream(entry)) {
        return in == null ? null : in.readAllBytes();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    Origin origin = classPath.originOf(type);
    byte[] bytes = origin == null || definesOwnBytes(loader) ? null : origin.read(entry);
    if (origin != null && bytes != null && wasRebuilt(origin, entry, loader)) {
      rebuilt.add(type);
    }
    return bytes;
  }

  /** A loader that the user wrote may define other bytes than its code source holds. */
  private boolean definesOwnBytes(ClassLoader loader) {
    for (Class<?> type = loader.getClass(); type != null; type = type.getSuperclass()) {
      if (ownerOf(type) == Owner.USER) {
        byte[] bytes = bytes(type);
        if (bytes == null || ClassParser.mentions(bytes, "defineClass")) {
          return true;
        }
      }
    }
    return false;
  }
}
