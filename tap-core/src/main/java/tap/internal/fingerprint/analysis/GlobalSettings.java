package tap.internal.fingerprint.analysis;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.MethodInsnNode;
import tap.internal.fingerprint.Undeclared;
import tap.internal.fingerprint.Undeclared.Kind;
import tap.internal.fingerprint.code.CallGraph;
import tap.internal.fingerprint.code.ClassCode;
import tap.internal.fingerprint.code.DataFlow;
import tap.internal.fingerprint.code.Hierarchy;
import tap.internal.fingerprint.code.Library;
import tap.internal.fingerprint.code.MethodCode;
import tap.internal.fingerprint.code.Names;
import tap.internal.fingerprint.code.Program;
import tap.internal.fingerprint.code.Site;

/**
 * Finds where the program, outside a stage, makes a global setting in the JDK or in a library that
 * counts whole. If the stage uses that library, the call and all that it is made from count as the
 * stage's own code.
 */
final class GlobalSettings {
  /** The JDK's classes that keep settings, with the classes that obey them. */
  private static final Map<String, Set<String>> IN_JDK =
      Map.of(
          "java/security/Security", Set.of("java/security/", "javax/crypto/"),
          "java/net/URL", Set.of("java/net/URL"),
          "java/time/zone/ZoneRulesProvider", Set.of("java/time/"));

  private static final Set<String> CHANGING =
      Names.of("set register add insert put remove enable disable configure");
  private static final Set<String> SINGLETON_GETTERS = Names.of("get getInstance getDefault");

  private final Reach reach;
  private final Program program;
  private final Set<String> jdkClassesUsed = new HashSet<>();
  private final Set<Site> counted = new HashSet<>();
  private @Nullable CallGraph launch;

  GlobalSettings(Reach reach) {
    this.reach = reach;
    program = reach.program;
  }

  /** Takes a call that the stage makes to code that is not followed. */
  void add(Site call) {
    IN_JDK.forEach(
        (keeper, users) -> {
          if (Names.startsWithAny(call.owner(), users)) {
            jdkClassesUsed.add(keeper);
          }
        });
  }

  /** Counts the settings of the libraries that the code reached so far uses. */
  void count() {
    if (!reach.isStage || (jdkClassesUsed.isEmpty() && !reach.libraries.countsAny())) {
      return;
    }
    if (launch == null) {
      launch = codeOfMain();
    }
    for (Site site : launch.sites()) {
      if (isSetting(site) && !reach.graph.contains(site.method) && counted.add(site)) {
        count(site, launch);
      }
    }
  }

  private void count(Site setting, CallGraph code) {
    Set<Site> sources = new LinkedHashSet<>();
    addWithSources(setting, sources);
    guards(setting).forEach(guard -> addWithSources(guard, sources));
    if (sources.removeIf(Site::isParameter) || mayNotRun(setting.method, code, new HashSet<>())) {
      reach.parts.add(new Undeclared(Kind.SETTING, setting.what(), setting.where()));
    }
    reach.statements(
        "the call of " + setting.what() + " in " + setting.method.label(),
        setting.method.owner,
        List.of(List.copyOf(sources)));
  }

  /** Adds an instruction, what gives its operands, and what changes the objects among those. */
  private static void addWithSources(Site site, Set<Site> sources) {
    if (!sources.add(site) || site.isParameter()) {
      return;
    }
    for (int i = 0; i < site.operandCount(); i++) {
      site.operand(i).forEach(giver -> addWithSources(giver, sources));
    }
    for (DataFlow.Use use : site.uses()) {
      Site user = use.site();
      boolean changes = user.hasReceiver() || user.isArrayStore() || user.isFieldStore();
      boolean fills = site.opcode() == Opcodes.NEW && user.instruction instanceof MethodInsnNode;
      if (fills || (use.operand() == 0 && changes && user.uses().isEmpty())) {
        addWithSources(user, sources);
      }
    }
  }

  /**
   * The tests that may decide whether an instruction runs. If main returns early, no stage does.
   */
  private static List<Site> guards(Site site) {
    List<Site> tests = new ArrayList<>();
    boolean skipped = false;
    for (Site earlier : site.method.sites().subList(0, site.position)) {
      skipped |= earlier.isReturn() && !site.method.name.equals("main");
      skipped |= earlier.jumps().stream().anyMatch(target -> target > site.position);
      if (!earlier.jumps().isEmpty() && earlier.opcode() != Opcodes.GOTO) {
        tests.add(earlier);
      }
    }
    return skipped ? tests : List.of();
  }

  private static boolean mayNotRun(MethodCode method, CallGraph code, Set<MethodCode> seen) {
    List<Site> callers = code.callers(method);
    callers.addAll(code.makers(method));
    return seen.add(method)
        && callers.stream()
            .anyMatch(call -> !guards(call).isEmpty() || mayNotRun(call.method, code, seen));
  }

  private boolean isSetting(Site site) {
    String name = site.name();
    if (site.opcode() == Opcodes.PUTSTATIC) {
      return isOfUsedLibrary(site);
    } else if (!(site.instruction instanceof MethodInsnNode)
        || !Names.startsWithAny(name, CHANGING)) {
      return false;
    } else if (site.hasReceiver()) {
      return isOfUsedLibrary(site)
          && site.uses().isEmpty()
          && site.operand(0).stream().anyMatch(this::givesSingleton);
    }
    // Joda's default zone counts by its value, and setAll fills the array that it is given.
    boolean sets =
        (name.startsWith("set") || name.startsWith("register"))
            && !name.equals("setAll")
            && !site.what().equals("DateTimeZone.setDefault");
    return jdkClassesUsed.contains(site.owner())
        || (sets && site.descriptor().endsWith(")V") && isOfUsedLibrary(site));
  }

  private boolean givesSingleton(Site giver) {
    boolean getter = giver.opcode() == Opcodes.INVOKESTATIC && giver.descriptor().startsWith("()");
    return (giver.opcode() == Opcodes.GETSTATIC
            || (getter && SINGLETON_GETTERS.contains(giver.name())))
        && isOfUsedLibrary(giver);
  }

  private boolean isOfUsedLibrary(Site site) {
    Class<?> type = ownerOf(site);
    Library library = type == null ? null : program.library(type);
    return library != null && reach.libraries.counts(library);
  }

  private @Nullable Class<?> ownerOf(Site site) {
    String name = site.owner();
    return name.isEmpty() || name.startsWith("[") || name.startsWith("java/")
        ? null
        : program.resolve(name, site.from());
  }

  /** The team's code that the main class may run, and the methods of others that it calls. */
  private CallGraph codeOfMain() {
    CallGraph code = new CallGraph(program);
    for (ClassCode each : program.lineage(program.mainClass)) {
      each.methods.values().forEach(method -> code.add(method.sites()));
    }
    for (int next = 0; next < code.sites().size(); next++) {
      Site site = code.sites().get(next);
      if (!program.isOwn(site.from())) {
        continue;
      }
      Class<?> type = ownerOf(site);
      MethodCode body = site.lambda() == null ? code.declaredTarget(site) : site.lambda();
      if (body != null) {
        code.add(body.sites());
      }
      if (type != null && program.isOwn(type)) {
        addUnnamedMethods(type, site.name().equals("<init>"), code);
      }
    }
    return code;
  }

  /** Adds a class's initialisers and, for a new object that is no task's, its instance methods. */
  private void addUnnamedMethods(Class<?> type, boolean isNew, CallGraph code) {
    boolean virtual = isNew && Hierarchy.of(type).stream().noneMatch(program::isTap);
    for (ClassCode each : program.lineage(type)) {
      for (MethodCode method : each.methods.values()) {
        if (method.isInitialiser() || (virtual && !method.is(Opcodes.ACC_STATIC))) {
          code.add(method.sites());
        }
      }
    }
  }
}
