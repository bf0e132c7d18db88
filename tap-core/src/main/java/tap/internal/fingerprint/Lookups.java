package tap.internal.fingerprint;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URL;
import java.nio.charset.StandardCharsets;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.objectweb.asm.Type;
import tap.internal.fingerprint.Undeclared.Kind;

/** Follows what code finds by name: resources, services, and classes and members by reflection. */
final class Lookups {
  private static final Set<String> MEMBER_LOOKUPS =
      Names.of(
          "getMethod getMethods getDeclaredMethod getDeclaredMethods getField getFields"
              + " getDeclaredField getDeclaredFields getClasses getDeclaredClasses findStatic"
              + " findVirtual findSpecial findStaticGetter findStaticVarHandle bind");

  private final Program program;
  private final Reach reach;
  private final Set<String> services = new HashSet<>();

  Lookups(Program program, Reach reach) {
    this.program = program;
    this.reach = reach;
  }

  static boolean findsResource(String method) {
    return switch (method) {
      case "getResource", "getResources", "getResourceAsStream", "resources", "getBundle" -> true;
      default -> method.startsWith("getSystemResource");
    };
  }

  /** Follows a call to the JDK or a library. */
  void call(Instruction call, MethodCode caller, int site) {
    // A method reference has no known arguments, like the first instruction.
    int index = site > 0 && caller.instructions.get(site).isCall() ? site : 0;
    Class<?> from = caller.owner.type;
    boolean onClass = call.owner.equals("java/lang/Class") || call.owner.endsWith("Handles$Lookup");
    if (findsResource(call.name)) {
      String name = caller.stack().constantGiven(index, String.class);
      Type base = caller.stack().constantGiven(index, Type.class);
      if (name == null
          || call.name.equals("getBundle")
          || !relativeResource(name, base == null ? from.getName() : base.getClassName(), from)) {
        allResources(from);
      }
    } else if (call.owner.equals("java/util/ServiceLoader") && call.name.startsWith("load")) {
      Type service = caller.stack().constantGiven(index, Type.class);
      if (service == null) {
        unknownClass(call, caller);
      } else {
        service(service.getClassName(), from);
      }
    } else if ((onClass && (call.name.equals("forName") || call.name.equals("findClass")))
        || (call.owner.endsWith("ClassLoader") && call.name.equals("loadClass"))) {
      String name = caller.stack().constantGiven(index, String.class);
      Class<?> type = name == null ? null : Program.resolve(name, from);
      if (name == null) {
        unknownClass(call, caller);
      } else if (type != null) {
        reach.reflection.mention(type);
      }
    } else if (call.owner.equals("java/net/URLClassLoader")) {
      unknownClass(call, caller);
    } else if (onClass && MEMBER_LOOKUPS.contains(call.name)) {
      reach.reflection.looksUpMembers = true;
    } else if (onClass && call.name.contains("Constructor")) {
      reach.reflection.looksUpConstructors = true;
    }
  }

  /** A string that names a class or resource counts, since a library may be the one to load it. */
  void text(String text, Class<?> from) {
    int dot = text.lastIndexOf('.');
    if (dot < 1 || dot == text.length() - 1 || text.length() > 200 || text.indexOf(' ') >= 0) {
      return;
    }
    if (Character.isUpperCase(text.charAt(dot + 1))) {
      Class<?> type = Program.resolve(text, from);
      if (type != null) {
        reach.reflection.mention(type);
      }
    } else if (!text.contains("..") && Character.isLetter(text.charAt(dot + 1))) {
      String name = text.startsWith("classpath:") ? text.substring("classpath:".length()) : text;
      relativeResource(name, from.getName(), from);
    }
  }

  private boolean relativeResource(String name, String baseClass, Class<?> from) {
    if (name.startsWith("/")) {
      return resource(name.substring(1), from);
    }
    String folder = baseClass.substring(0, baseClass.lastIndexOf('.') + 1).replace('.', '/');
    boolean besideClass = resource(folder + name, from);
    return resource(name, from) || besideClass;
  }

  /** Counts every copy of a resource; false if there is none, or it is a folder. */
  boolean resource(String name, Class<?> from) {
    ClassLoader loader = Program.loaderOf(from);
    List<URL> copies = ClassPath.find(name, loader);
    Hash hash = new Hash().add(name);
    Set<Long> distinct = new HashSet<>();
    for (URL url : copies) {
      Origin origin = program.classPath.holder(url, name, loader);
      if (name.isEmpty() || name.endsWith("/") || (origin != null && !origin.has(name))) {
        return false;
      }
      long checksum = origin == null ? checksum(url) : origin.checksum(name);
      if (distinct.add(checksum)) {
        hash.add(checksum);
      }
    }
    if (!copies.isEmpty()) {
      reach.parts.add("resource " + name, hash);
    }
    return !copies.isEmpty();
  }

  private void allResources(Class<?> from) {
    for (Origin origin : program.classPath.all(Program.loaderOf(from))) {
      resourcesOf(origin);
    }
  }

  void resourcesOf(Origin origin) {
    String digest = program.index(origin).resources();
    if (!digest.isEmpty()) {
      reach.parts.add("a resource in " + origin.file.getName(), new Hash().add(digest));
    }
  }

  /** Counts the list of a service's providers, and reaches each of them. */
  void service(String service, Class<?> from) {
    if (!services.add(service)) {
      return;
    }
    String entry = "META-INF/services/" + service;
    Hash providers = new Hash().add(service);
    boolean any = false;
    for (Origin origin : program.classPath.holders(entry, Program.loaderOf(from))) {
      byte[] bytes = origin.read(entry);
      String list = bytes == null ? "" : new String(bytes, StandardCharsets.UTF_8);
      for (String line : list.split("\n", 0)) {
        String name = line.split("#", -1)[0].trim();
        Class<?> provider = name.isEmpty() ? null : Program.resolve(name, from);
        if (provider != null) {
          any = true;
          providers.add(name);
          reach.reflection.mention(provider);
        }
      }
    }
    if (any) {
      reach.parts.add("the list of providers of " + ClassCode.label(service), providers);
    }
  }

  /** Any class may be meant. All the user's code counts, for when a version excuses the call. */
  private void unknownClass(Instruction call, MethodCode caller) {
    String what = MethodScan.describe(call.owner, call);
    reach.parts.add(new Undeclared(Kind.REFLECTION, what, caller.place(call)));
    for (ClassCode code : program.userClassesNaming("", caller.owner.type)) {
      for (MethodCode method : code.methods.values()) {
        reach.count(method);
      }
    }
  }

  private static long checksum(URL url) {
    try (InputStream in = url.openStream()) {
      return new Hash().add(in.readAllBytes()).shortForm();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
