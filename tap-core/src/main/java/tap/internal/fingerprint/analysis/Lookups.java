package tap.internal.fingerprint.analysis;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URL;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import tap.internal.fingerprint.Hash;
import tap.internal.fingerprint.Undeclared.Kind;
import tap.internal.fingerprint.code.Library.Role;
import tap.internal.fingerprint.code.Names;
import tap.internal.fingerprint.code.Origin;
import tap.internal.fingerprint.code.Program;
import tap.internal.fingerprint.code.Site;
import tap.internal.fingerprint.outside.PathFlow;
import tap.internal.fingerprint.outside.PathText;

/** Follows what code finds by name: resources, services, and classes and members by reflection. */
final class Lookups {
  private static final Set<String> MEMBER_BY_NAME =
      Names.of(
          "getMethod getDeclaredMethod getField getDeclaredField findStatic findVirtual"
              + " findSpecial findStaticGetter findStaticVarHandle bind");
  private static final Set<String> ALL_MEMBERS =
      Names.of("getMethods getDeclaredMethods getFields getDeclaredFields");
  private static final Set<String> REFLECTING_CLASSES =
      Names.of(
          "MethodUtils FieldUtils ConstructorUtils KClass KClasses InvokerTransformer Expression EventHandler");
  private static final Set<String> BINDING_PACKAGES =
      Names.of("java.beans org.springframework.beans");

  private static final Set<String> READING_FIELDS =
      Names.of("ObjectOutputStream SerializationUtils ReflectionToStringBuilder");

  /** With these, the data or a listing names the class. */
  private static final Set<String> FINDING_ANY_CLASS =
      Names.of(
          "ObjectInputStream.readObject ObjectInput.readObject XMLDecoder.readObject"
              + " SerializationUtils.deserialize Class.getDeclaredClasses Class.getClasses"
              + " Class.getNestMembers");

  /** Resources that configure logging, or differ between two builds of the same code. */
  private static final Set<String> NO_PART_OF_ANY_ROW =
      Names.of(
          "logback log4j simplelogger.properties logging.properties git.properties"
              + " META-INF/maven/ META-INF/MANIFEST.MF META-INF/INDEX.LIST"
              + " META-INF/build-info.properties BOOT-INF/ tap/");

  /** The services whose providers the JDK looks for, by the class or the call that has it do so. */
  private static final Map<String, String> JDK_SERVICES =
      Map.of(
          "ImageIO", "javax.imageio.spi.ImageReaderSpi javax.imageio.spi.ImageWriterSpi",
          "DriverManager", "java.sql.Driver",
          "Charset.forName", "java.nio.charset.spi.CharsetProvider",
          "Files.probeContentType", "java.nio.file.spi.FileTypeDetector",
          "FileSystems.newFileSystem", "java.nio.file.spi.FileSystemProvider",
          "ZoneId.of", "java.time.zone.ZoneRulesProvider");

  private final Reach reach;

  /** The calls whose names are traced again whenever more code has been reached. */
  private final List<Site> calls = new ArrayList<>();

  private final Set<String> done = new HashSet<>();
  private final Map<String, Boolean> resources = new HashMap<>();

  Lookups(Reach reach) {
    this.reach = reach;
  }

  private static boolean findsResource(Site call) {
    String name = call.name();
    return (name.startsWith("getResource")
            || name.startsWith("getSystemResource")
            || name.startsWith("parseResources")
            || name.equals("fromResource")
            || name.equals("resources")
            || name.equals("getBundle"))
        && textOperand(call) >= 0;
  }

  private static boolean findsClass(Site call) {
    return switch (call.name()) {
      case "forName", "findClass" -> isOnClass(call);
      case "loadClass" -> textOperand(call) >= 0;
      case "getClass" -> call.owner().endsWith("/ClassUtils");
      default -> false;
    };
  }

  private static boolean findsService(Site call) {
    return call.owner().equals("java/util/ServiceLoader") && call.name().startsWith("load");
  }

  private static Set<String> servicesOf(Site jdkCall) {
    if (jdkCall.owner().startsWith("javax/xml/")
        && jdkCall.opcode() == Opcodes.INVOKESTATIC
        && jdkCall.name().matches("new(NS)?(Instance|Factory)")) {
      return Set.of(jdkCall.owner().replace('/', '.'));
    }
    String services =
        JDK_SERVICES.getOrDefault(jdkCall.what(), JDK_SERVICES.get(Names.label(jdkCall.owner())));
    return services == null ? Set.of() : Names.of(services);
  }

  private static boolean isOnClass(Site call) {
    return call.owner().equals("java/lang/Class") || call.owner().endsWith("Handles$Lookup");
  }

  private static int textOperand(Site call) {
    return operandOfType(call, "java.lang.String");
  }

  private static int operandOfType(Site call, String name) {
    Type[] types = Type.getArgumentTypes(call.descriptor());
    for (int i = 0; i < types.length; i++) {
      if (types[i].getClassName().equals(name)) {
        return call.hasReceiver() ? i + 1 : i;
      }
    }
    return -1;
  }

  /** Takes a call to the JDK or to a library that counts whole. */
  void add(Site call, Class<?> owner) {
    Reflection reflection = reach.reflection;
    if (reach.program.hasRole(owner, Role.SILENT)) {
      return;
    }
    if (findsResource(call)
        || findsClass(call)
        || findsService(call)
        || (isOnClass(call) && MEMBER_BY_NAME.contains(call.name()))) {
      calls.add(call);
    } else if (call.name().equals("findAndRegisterModules")
        || call.name().equals("findAndAddModules")) {
      service("com.fasterxml.jackson.databind.Module", call.from());
    } else if (FINDING_ANY_CLASS.contains(call.what())) {
      reach.libraries.countAllCode();
    }
    if (call.name().equals("getContextClassLoader")
        || (findsService(call) && call.operandCount() == 1)) {
      reach.observations.ask(Observations.CONTEXT_LOADER);
      if (reach.program.isForeign(Thread.currentThread().getContextClassLoader())) {
        reach.parts.add(reach.undeclared(Kind.FOREIGN_CODE, "a context class loader", call));
      }
    }
    for (String service : reach.program.isJdk(owner) ? servicesOf(call) : Set.<String>of()) {
      for (String provider : newProviders("the JDK", service, call.from())) {
        reach.libraries.countCalled(reach.program.resolve(provider, call.from()));
      }
    }
    reflection.looksUpMembers |=
        (isOnClass(call) && ALL_MEMBERS.contains(call.name()))
            || REFLECTING_CLASSES.contains(Names.label(call.owner()))
            || call.name().startsWith("invoker")
            || call.owner().equals("java/beans/Statement");
    reflection.looksUpConstructors |= isOnClass(call) && call.name().contains("Constructor");
    reflection.callsBinder |=
        (BINDING_PACKAGES.contains(owner.getPackageName()) && !owner.isInterface())
            || call.name().startsWith("reflection")
            || READING_FIELDS.contains(Names.label(call.owner()));
  }

  /** Follows the calls so far, with the names that the code reached so far may give them. */
  void resolve() {
    PathFlow flow = reach.paths(reach.graph);
    for (Site call : List.copyOf(calls)) {
      int operand = findsService(call) ? operandOfType(call, "java.lang.Class") : textOperand(call);
      for (String name : flow.trace(call, operand)) {
        if (PathText.isOpen(name)) {
          calls.remove(call);
        }
        follow(call, name, flow);
      }
    }
  }

  private void follow(Site call, String name, PathFlow flow) {
    Class<?> from = call.from();
    boolean open = PathText.isOpen(name);
    if (findsResource(call)) {
      int base =
          call.owner().equals("java/lang/Class") ? 0 : operandOfType(call, "java.lang.Class");
      for (String type : base < 0 ? Set.of("") : flow.trace(call, base)) {
        if (open
            || call.name().equals("getBundle")
            || call.name().endsWith("AnySyntax")
            || !relativeResource(name, PathText.isOpen(type) ? from.getName() : type, from)) {
          allResources(from);
        }
      }
    } else if (!findsClass(call) && !findsService(call)) {
      reach.reflection.looksUpMembers |= open;
      reach.reflection.membersLookedUp.add(name);
    } else if (open) {
      // Any class may be meant. All code counts, for when a version excuses the call.
      reach.parts.add(reach.undeclared(Kind.REFLECTION, call.what(), call));
      reach.libraries.countAllCode();
    } else if (findsService(call)) {
      service(name, from);
    } else {
      named(name, from);
    }
  }

  private void named(String name, Class<?> from) {
    Class<?> type = reach.program.resolve(name, from);
    if (type != null) {
      reach.reflection.mention(type);
    }
  }

  /**
   * A string of the team's own that names a class or resource counts, since a library that is not
   * followed may be the one to load it.
   */
  void text(String text, Site site) {
    int dot = text.lastIndexOf('.');
    if (dot < 1
        || dot == text.length() - 1
        || text.length() > 200
        || text.indexOf(' ') >= 0
        || !reach.program.isOwn(site.from())) {
      return;
    }
    if (Character.isUpperCase(text.charAt(dot + 1))) {
      named(text, site.from());
    } else if (!text.contains("..") && Character.isLetter(text.charAt(dot + 1))) {
      String name = text.startsWith("classpath:") ? text.substring("classpath:".length()) : text;
      relativeResource(name, site.from().getName(), site.from());
    }
  }

  /** Counts a resource that is beside a class or at the root; false if that cannot be done. */
  private boolean relativeResource(String name, String baseClass, Class<?> from) {
    if (name.startsWith("/")) {
      return resource(name.substring(1), from);
    }
    String folder = baseClass.substring(0, baseClass.lastIndexOf('.') + 1).replace('.', '/');
    boolean besideClass = resource(folder + name, from);
    return resource(name, from) && besideClass;
  }

  /** Counts every copy of a resource, if there is one; false if it may be a folder. */
  boolean resource(String name, Class<?> from) {
    Boolean known = resources.get(name);
    if (known != null) {
      return known;
    }
    ClassLoader loader = Program.loaderOf(from);
    List<URL> copies = reach.program.classPath.find(name, loader);
    boolean isFile = !name.isEmpty() && !name.endsWith("/");
    Set<Long> distinct = new LinkedHashSet<>();
    for (URL url : isFile ? copies : List.<URL>of()) {
      Origin origin = reach.program.classPath.holder(url, name, loader);
      isFile &= origin == null || origin.has(name);
      if (isFile) {
        distinct.add(origin == null ? checksum(url) : origin.checksum(name));
      }
    }
    if (isFile && !copies.isEmpty()) {
      Hash hash = new Hash().add(name);
      distinct.forEach(hash::add);
      reach.parts.add("resource " + name, hash);
    }
    resources.put(name, isFile);
    return isFile;
  }

  private void allResources(Class<?> from) {
    if (!done.add("")) {
      return;
    }
    reach.program.classPath.consultTree("", "");
    Hash all = new Hash();
    for (Origin origin : reach.program.classPath.all(Program.loaderOf(from))) {
      for (String name : origin.names("")) {
        if (!name.endsWith(".class")
            && !name.endsWith(".java")
            && !Names.startsWithAny(name, NO_PART_OF_ANY_ROW)) {
          all.addUnordered(new Hash().add(name).add(origin.checksum(name)));
        }
      }
    }
    reach.parts.add("a resource on the class path", all);
  }

  private void service(String service, Class<?> from) {
    newProviders("the program", service, from).forEach(name -> named(name, from));
  }

  /** Counts the list of a service's providers, and gives it unless the asker has had it. */
  private Set<String> newProviders(String asker, String service, Class<?> from) {
    if (!done.add(asker + service)) {
      return Set.of();
    }
    String entry = "META-INF/services/" + service;
    ClassLoader loader = Program.loaderOf(from);
    Set<String> providers = new LinkedHashSet<>();
    for (URL url : reach.program.classPath.find(entry, loader)) {
      Origin origin = reach.program.classPath.holder(url, entry, loader);
      byte[] bytes = origin == null ? null : origin.read(entry);
      String list = bytes == null ? "" : new String(bytes, StandardCharsets.UTF_8);
      for (String line : list.split("\n", 0)) {
        providers.add(line.split("#", -1)[0].trim());
      }
    }
    providers.remove("");
    if (!providers.isEmpty()) {
      Hash hash = new Hash().add(service).add(Hash.of(List.copyOf(providers)));
      reach.parts.add("the list of providers of " + Names.label(service), hash);
    }
    return providers;
  }

  private long checksum(URL url) {
    reach.parts.repeatable = false;
    try (InputStream in = url.openStream()) {
      return new Hash().add(in.readAllBytes()).shortForm();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
