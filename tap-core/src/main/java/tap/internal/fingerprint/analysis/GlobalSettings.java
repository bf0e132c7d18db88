package tap.internal.fingerprint.analysis;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.MethodInsnNode;
import tap.internal.fingerprint.Undeclared;
import tap.internal.fingerprint.Undeclared.Kind;
import tap.internal.fingerprint.code.CallGraph;
import tap.internal.fingerprint.code.DataFlow;
import tap.internal.fingerprint.code.Library;
import tap.internal.fingerprint.code.MethodCode;
import tap.internal.fingerprint.code.Names;
import tap.internal.fingerprint.code.Site;

/**
 * Counts the global settings that the program makes, outside a stage, in the parts of the JDK and
 * in the libraries that the stage uses. Each call, and all that it is made from, counts as the
 * stage's own code.
 */
final class GlobalSettings {
  private final Reach reach;
  private final SettingCalls calls;
  private final Set<String> jdkKeepers = new TreeSet<>();
  private final Set<Site> counted = new HashSet<>();

  GlobalSettings(Reach reach, SettingCalls calls) {
    this.reach = reach;
    this.calls = calls;
  }

  /** Takes a call that the stage makes to code that is not followed. */
  void add(Site call) {
    SettingCalls.IN_JDK.forEach(
        (keeper, users) -> {
          if (Names.startsWithAny(call.owner(), users)) {
            jdkKeepers.add(keeper);
          }
        });
  }

  /** The code that the program may run outside its stages. */
  CallGraph launchCode() {
    reach.observations.ask(Observations.CALLERS);
    return calls.launch().graph;
  }

  /** Counts the settings of the libraries that the code reached so far uses. */
  void count() {
    List<Library> libraries = reach.libraries.used();
    if (!reach.isJudged() || (jdkKeepers.isEmpty() && libraries.isEmpty())) {
      return;
    }
    CallGraph launch = launchCode();
    List<Site> settings = new ArrayList<>();
    jdkKeepers.forEach(keeper -> settings.addAll(calls.inJdk(keeper)));
    libraries.forEach(library -> settings.addAll(calls.in(library)));
    for (Site site : settings) {
      if (!reach.graph.contains(site.method) && counted.add(site)) {
        count(site, launch);
      }
    }
    Site unfinished = calls.launch().unfinished();
    if (unfinished != null) {
      String what = "over " + LaunchCode.MOST_METHODS + " methods that may make a global setting";
      reach.parts.add(
          new Undeclared(Kind.TOO_MUCH_CODE, what, "main", Names.libraryOf(unfinished.from())));
    }
  }

  private void count(Site setting, CallGraph code) {
    Set<Site> sources = new LinkedHashSet<>();
    addWithSources(setting, sources);
    guards(setting).forEach(guard -> addWithSources(guard, sources));
    if (sources.removeIf(Site::isParameter) || mayNotRun(setting.method, code, new HashSet<>())) {
      reach.parts.add(reach.undeclared(Kind.SETTING, setting.what(), setting));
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
}
