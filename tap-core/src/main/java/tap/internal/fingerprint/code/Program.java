package tap.internal.fingerprint.code;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tap.internal.fingerprint.code.Library.Role;
import tap.internal.jvm.CodeOwner;

/**
 * The running program's classes, each found and parsed once for all stages of a run.
 *
 * <p>All code is followed, in whatever jar it lies, but that of the JDK, of Tap and of a {@link
 * Library}. Some of the followed code is the team's own, which is only a guess from its package.
 * The guess decides how reasons are worded and where classes are looked for, not what is followed.
 */
public final class Program {
  public final Class<?> mainClass;
  public final ClassPath classPath = new ClassPath();

  private final List<String> userPackages;
  private final List<String> vouched;
  private final List<String> ownPackages;
  private final Map<ClassLoader, Map<String, @Nullable Class<?>>> resolved = new HashMap<>();
  private final Map<Class<?>, CodeOwner> owners = new HashMap<>();
  private final Map<String, @Nullable Library> libraries = new HashMap<>();
  private final Map<Class<?>, @Nullable ClassCode> parsed = new HashMap<>();
  private final Map<Class<?>, List<ClassCode>> lineages = new HashMap<>();

  /**
   * Describes a program.
   *
   * @param userPackages package trees that are the user's own, whatever else they look like
   * @param vouched package trees that count whole
   */
  public Program(Class<?> mainClass, List<String> userPackages, List<String> vouched) {
    this.mainClass = mainClass;
    this.userPackages = userPackages;
    this.vouched = vouched;
    ownPackages = new ArrayList<>(userPackages);
    ownPackages.add(Names.firstSegments(mainClass.getPackageName(), 2));
  }

  /** Text that differs when the same classes would be analysed differently. */
  public String describe() {
    return mainClass.getName() + userPackages + vouched + ClassPath.describe(loaderOf(mainClass));
  }

  public static ClassLoader loaderOf(Class<?> type) {
    ClassLoader loader = type.getClassLoader();
    return loader == null ? ClassLoader.getSystemClassLoader() : loader;
  }

  /** The class that code in {@code from} means by a name, not initialised; null if it has none. */
  public @Nullable Class<?> resolve(String name, Class<?> from) {
    Map<String, @Nullable Class<?>> known = resolved.get(loaderOf(from));
    if (known == null) {
      known = new HashMap<>();
      resolved.put(loaderOf(from), known);
    }
    if (!known.containsKey(name)) {
      Class<?> type = null;
      try {
        type = Class.forName(name.replace('/', '.'), false, loaderOf(from));
      } catch (ClassNotFoundException | LinkageError absent) {
        classPath.consult(Names.entryOf(name));
      }
      known.put(name, type);
    }
    return known.get(name);
  }

  public boolean isJdk(Class<?> type) {
    return ownerOf(type) == CodeOwner.JDK;
  }

  public boolean isTap(Class<?> type) {
    return ownerOf(type) == CodeOwner.TAP;
  }

  private CodeOwner ownerOf(Class<?> type) {
    if (type.getClassLoader() == null || type.isArray()) {
      return CodeOwner.JDK;
    }
    CodeOwner owner = owners.get(type);
    if (owner == null) {
      owner = CodeOwner.of(type);
      owners.put(type, owner);
    }
    return owner;
  }

  /** The library that counts whole and has a class; null for all other classes. */
  public @Nullable Library library(Class<?> type) {
    if (isJdk(type) || isTap(type)) {
      return null;
    }
    String name = type.getPackageName();
    if (!libraries.containsKey(name)) {
      String promised = treeOf(name, vouched);
      Library library = treeOf(name, userPackages) == null ? Library.known(name) : null;
      boolean silent = library != null && library.role() == Role.SILENT;
      libraries.put(
          name, promised == null || silent ? library : new Library(promised, Role.VOUCHED));
    }
    return libraries.get(name);
  }

  public boolean hasRole(Class<?> type, Role role) {
    Library library = library(type);
    return library != null && library.role() == role;
  }

  public boolean isFollowed(Class<?> type) {
    return !isJdk(type) && !isTap(type) && library(type) == null;
  }

  /** Whether a package is that of the main class's organisation, or was named as the user's. */
  public boolean isOwn(String packageName) {
    return packageName.isEmpty() || treeOf(packageName, ownPackages) != null;
  }

  /** Whether the user vouches for a package, or for an agent by its name. */
  public boolean isVouched(String name) {
    return treeOf(name, vouched) != null;
  }

  public boolean isOwn(Class<?> type) {
    return isOwn(type.getPackageName());
  }

  private static @Nullable String treeOf(String name, List<String> trees) {
    for (String tree : trees) {
      if (name.equals(tree) || name.startsWith(tree + ".")) {
        return tree;
      }
    }
    return null;
  }

  /** The bytecode of a followed class; null for other classes, and when it cannot be had. */
  public @Nullable ClassCode code(@Nullable Class<?> type) {
    if (type == null || !isFollowed(type)) {
      return null;
    }
    if (!parsed.containsKey(type)) {
      byte[] bytes = bytes(type);
      parsed.put(type, bytes == null ? null : ClassCode.parse(type, bytes));
    }
    return parsed.get(type);
  }

  /** The code of a class and of those of its supertypes that are followed, nearest first. */
  public List<ClassCode> lineage(Class<?> type) {
    List<ClassCode> all = lineages.get(type);
    if (all == null) {
      all = new ArrayList<>();
      for (Class<?> parent : Hierarchy.of(type)) {
        ClassCode code = code(parent);
        if (code != null) {
          all.add(code);
        }
      }
      lineages.put(type, all);
    }
    return all;
  }

  /** The static or instance field that code in {@code from} names; null if there is none. */
  public @Nullable Field field(String owner, String name, Class<?> from) {
    Class<?> type = resolve(owner, from);
    return type == null ? null : Hierarchy.field(type, name);
  }

  /** Whether the file of a class may be newer than the loaded class. */
  public boolean wasRebuilt(Class<?> type) {
    Origin origin = classPath.originOf(type);
    return origin != null
        && classPath.wasRebuilt(origin, Names.entryOf(type.getName()), loaderOf(type));
  }

  /** Whether a class comes from a file that a new JVM with this class path would find. */
  public boolean isOnClassPath(Class<?> type) {
    return isMainOrParent(type.getClassLoader()) && classPath.originOf(type) != null;
  }

  /** Whether a loader has jars or folders of its own, which the main class does not see. */
  public boolean isForeign(@Nullable ClassLoader loader) {
    return loader instanceof URLClassLoader listed
        && listed.getURLs().length > 0
        && !isMainOrParent(loader);
  }

  private boolean isMainOrParent(@Nullable ClassLoader other) {
    ClassLoader loader = loaderOf(mainClass);
    while (loader != null && !loader.equals(other)) {
      loader = loader.getParent();
    }
    return loader != null;
  }

  /** The classes that may use a field by its name. */
  public List<ClassCode> classesThatSee(Field field) {
    Class<?> declarer = field.getDeclaringClass();
    return Modifier.isPrivate(field.getModifiers())
        ? codeOf(List.of(declarer.getNestMembers()))
        : classesNaming(field.getName(), declarer);
  }

  /** The team's own classes, and those in the package of {@code near}, that may use a name. */
  public List<ClassCode> classesNaming(String name, Class<?> near) {
    Set<Class<?>> types = new LinkedHashSet<>(List.of(near.getNestMembers()));
    Set<String> trees = new LinkedHashSet<>(ownPackages);
    trees.add(near.getPackageName());
    for (String tree : trees) {
      String prefix = tree.isEmpty() ? "" : tree.replace('.', '/') + "/";
      classPath.consultTree(prefix, ".class");
      for (Origin origin : classPath.all(loaderOf(mainClass))) {
        for (String entry : origin.names(prefix)) {
          boolean inTree = !tree.isEmpty() || entry.indexOf('/') < 0;
          if (inTree && entry.endsWith(".class") && mentions(origin.read(entry), name)) {
            types.add(resolve(entry.substring(0, entry.lastIndexOf('.')), mainClass));
          }
        }
      }
    }
    return codeOf(types);
  }

  private List<ClassCode> codeOf(Collection<Class<?>> types) {
    List<ClassCode> found = new ArrayList<>();
    for (Class<?> type : types) {
      ClassCode code = code(type);
      if (code != null) {
        found.add(code);
      }
    }
    return found;
  }

  /** A quick test, without parsing, of whether a class file may use a name. */
  private static boolean mentions(byte @Nullable [] bytes, String name) {
    String encoded = new String(name.getBytes(StandardCharsets.UTF_8), StandardCharsets.ISO_8859_1);
    return bytes != null && new String(bytes, StandardCharsets.ISO_8859_1).contains(encoded);
  }

  private byte @Nullable [] bytes(Class<?> type) {
    String entry = Names.entryOf(type.getName());
    ClassLoader loader = loaderOf(type);
    classPath.consult(entry);
    // The source launcher's loader serves the classes that it compiled.
    if (loader.getClass().getName().startsWith("com.sun.tools.javac.launcher.")) {
      try (InputStream in = loader.getResourceAsStream(entry)) {
        return in == null ? null : in.readAllBytes();
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
    }
    Origin bundle = bundleWith(type);
    Origin origin = bundle == null ? classPath.originOf(type) : bundle;
    return origin == null || definesOwnBytes(loader) ? null : origin.read(entry);
  }

  /** The program's jar with a class of which a cluster's launcher loads its own copy; else null. */
  private @Nullable Origin bundleWith(Class<?> type) {
    if (!loaderOf(type).equals(loaderOf(mainClass))) {
      for (Origin jar : bundles()) {
        if (jar.has(Names.entryOf(type.getName()))) {
          return jar;
        }
      }
    }
    return null;
  }

  /**
   * Where the classes of a library count. If the program brings the library, the copy in a
   * cluster's launcher is left out, so that the digest is the same on every engine.
   */
  public List<Origin> originsOfLibrary(Class<?> member) {
    List<Origin> bundles = bundles();
    for (Origin jar : bundles) {
      if (jar.has(Names.entryOf(member.getName()))) {
        return bundles;
      }
    }
    return classPath.all(loaderOf(member));
  }

  /** The jars that a launcher has put in a loader of the program's own, below the launcher's. */
  private List<Origin> bundles() {
    List<Origin> jars = new ArrayList<>();
    if (loaderOf(mainClass) instanceof URLClassLoader own && own.getParent() != null) {
      List<Origin> launchers = classPath.all(own.getParent());
      for (Origin origin : classPath.all(own)) {
        if (!origin.isFolder && !launchers.contains(origin)) {
          jars.add(origin);
        }
      }
    }
    return jars;
  }

  /** A loader that the user wrote may define other bytes than its code source holds. */
  private boolean definesOwnBytes(ClassLoader loader) {
    for (Class<?> type = loader.getClass(); type != null; type = type.getSuperclass()) {
      Origin origin = isFollowed(type) ? classPath.originOf(type) : null;
      if (origin != null
          && (origin.isFolder || isOwn(type))
          && mentions(origin.read(Names.entryOf(type.getName())), "defineClass")) {
        return true;
      }
    }
    return false;
  }
}
