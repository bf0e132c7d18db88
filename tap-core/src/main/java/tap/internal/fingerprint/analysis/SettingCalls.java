package tap.internal.fingerprint.analysis;

import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.MethodInsnNode;
import tap.internal.fingerprint.StaticField.Trait;
import tap.internal.fingerprint.code.CallGraph;
import tap.internal.fingerprint.code.Library;
import tap.internal.fingerprint.code.MethodCode;
import tap.internal.fingerprint.code.Names;
import tap.internal.fingerprint.code.Program;
import tap.internal.fingerprint.code.Site;

/**
 * Finds the instructions of the {@link LaunchCode} that change what the JDK, or a library that
 * counts whole, does for every caller. A library's call is one of them if it is named like a
 * setter, or if a look into the library shows that it writes a static field or a singleton.
 */
final class SettingCalls {
  /** The JDK's classes that keep settings, with the classes that obey them. */
  static final Map<String, Set<String>> IN_JDK =
      Map.of(
          "java/security/Security", Set.of("java/security/", "javax/crypto/"),
          "java/net/URL", Set.of("java/net/URL"),
          "java/net/URLConnection", Set.of("java/net/URLConnection"),
          "java/beans/Introspector", Set.of("java/beans/"),
          "java/beans/PropertyEditorManager", Set.of("java/beans/"),
          "java/io/ObjectInputFilter$Config", Set.of("java/io/ObjectInput"),
          "java/time/zone/ZoneRulesProvider", Set.of("java/time/"));

  /** How far a library's call is followed. */
  private static final int MOST_SITES = 500;

  private static final int MOST_GETTERS = 4;
  private static final Set<String> CHANGING =
      Names.of("set register add insert put remove enable disable configure");

  private final Program program;
  private final Map<String, List<Site>> byKeeper = new HashMap<>();
  private @Nullable LaunchCode launch;

  SettingCalls(Program program) {
    this.program = program;
  }

  LaunchCode launch() {
    if (launch == null) {
      launch = new LaunchCode(program);
    }
    return launch;
  }

  /** The settings that are made in one of the classes of {@link #IN_JDK}. */
  List<Site> inJdk(String keeper) {
    return byKeeper.computeIfAbsent(
        keeper,
        unused ->
            launch().graph.sites().stream()
                .filter(site -> site.opcode() == Opcodes.INVOKESTATIC)
                .filter(site -> site.owner().equals(keeper))
                .filter(site -> Names.startsWithAny(site.name(), CHANGING))
                .toList());
  }

  /** The settings that are made in a library. */
  List<Site> in(Library library) {
    return byKeeper.computeIfAbsent(library.name(), unused -> new Search(library).find());
  }

  /** The search for one library's settings. */
  private final class Search {
    private final Library library;
    private final CallGraph graph = launch().graph;

    /** The same program, but with the library's code followed. */
    private final Program inside;

    /** Finds the bodies of the library's methods. */
    private final CallGraph bodies;

    Search(Library library) {
      this.library = library;
      inside = new Program(program.mainClass, List.of(library.name()), List.of());
      bodies = new CallGraph(inside);
    }

    List<Site> find() {
      try {
        return graph.sites().stream().filter(this::isOfLibrary).filter(this::isSetting).toList();
      } finally {
        inside.classPath.release();
      }
    }

    private boolean isOfLibrary(Site site) {
      Class<?> type = graph.ownerOf(site);
      return type != null && library.equals(program.library(type));
    }

    private boolean isSetting(Site site) {
      String name = site.name();
      if (!(site.instruction instanceof MethodInsnNode)) {
        return site.opcode() == Opcodes.PUTSTATIC
            || (site.opcode() == Opcodes.PUTFIELD && isOnSingleton(site, 0));
      } else if (site.what().equals("DateTimeZone.setDefault")) {
        return false; // Joda's default zone counts by its value.
      } else if (site.hasReceiver()) {
        boolean chained = site.descriptor().endsWith(")L" + site.owner() + ";");
        return !name.equals("<init>")
            && (site.uses().isEmpty() || chained)
            && isOnSingleton(site, 0)
            && ((site.uses().isEmpty() && Names.startsWithAny(name, CHANGING)) || writes(site));
      }
      // setAll fills the array that it is given.
      boolean named =
          (name.startsWith("set") || name.startsWith("register"))
              && !name.equals("setAll")
              && site.descriptor().endsWith(")V");
      return named || writes(site);
    }

    /** Whether an instruction's object is one that the library keeps in a static field. */
    private boolean isOnSingleton(Site site, int depth) {
      for (Site origin : depth < MOST_GETTERS ? graph.origins(site, 0) : Set.<Site>of()) {
        if (isOfLibrary(origin)
            && (origin.opcode() == Opcodes.GETSTATIC
                || (returnsField(origin)
                    && (origin.opcode() == Opcodes.INVOKESTATIC
                        || isOnSingleton(origin, depth + 1))))) {
          return true;
        }
      }
      return false;
    }

    /** Whether a getter may return an object that is kept, and not only new ones. */
    private boolean returnsField(Site getter) {
      MethodCode body = getter.descriptor().startsWith("()") ? bodies.declaredTarget(getter) : null;
      if (body == null || body.sites().isEmpty()) {
        return body != null && getter.name().startsWith("get");
      }
      CallGraph code = CallGraph.around(inside, List.of(body.sites()), MOST_SITES);
      int read = getter.hasReceiver() ? Opcodes.GETFIELD : Opcodes.GETSTATIC;
      return body.sites().stream()
          .filter(site -> site.opcode() == Opcodes.ARETURN)
          .flatMap(site -> code.origins(site, 0).stream())
          .anyMatch(origin -> origin.opcode() == read);
    }

    /**
     * Whether a call writes its receiver or a static field. A method that is called for its result
     * may fill caches, so it is looked into only if it is a getter, or for what it assigns itself.
     */
    private boolean writes(Site call) {
      MethodCode body = bodies.declaredTarget(call);
      if (body == null) {
        return false;
      }
      boolean forEffect = call.uses().isEmpty();
      CallGraph code = new CallGraph(inside);
      code.add(body.sites());
      for (int next = 0; forEffect && next < Math.min(code.sites().size(), MOST_SITES); next++) {
        Site site = code.sites().get(next);
        MethodCode callee = code.declaredTarget(site);
        if (callee != null && (site.uses().isEmpty() || site.descriptor().startsWith("()"))) {
          code.add(callee.sites());
        }
      }
      List<StaticUse> uses = new ArrayList<>();
      if (call.hasReceiver() && !body.sites().isEmpty()) {
        uses.add(StaticUse.ofObject(code, body.flow().parameter(0)));
      }
      for (Site site : code.sites()) {
        boolean isStatic = site.opcode() == Opcodes.GETSTATIC || site.opcode() == Opcodes.PUTSTATIC;
        Field field = isStatic ? code.fieldOf(site) : null;
        if (field != null && inside.isFollowed(field.getDeclaringClass())) {
          uses.add(new StaticUse(code, code.accesses(field)));
        }
      }
      uses.removeIf(
          use -> use.traits.contains(Trait.COUNTER) || !use.traits.contains(Trait.WRITTEN));
      return uses.stream()
          .anyMatch(
              use ->
                  forEffect
                      ? !use.traits.contains(Trait.LAZY) || assignsArgument(use)
                      : assignsArgument(use));
    }

    private static boolean assignsArgument(StaticUse use) {
      return use.stores.stream()
          .filter(store -> store.isFieldStore() || store.name().matches("set|getAndSet"))
          .flatMap(store -> store.operand(store.operandCount() - 1).stream())
          .anyMatch(Site::isParameter);
    }
  }
}
