package tap.internal.fingerprint.analysis;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import tap.internal.fingerprint.code.CallGraph;
import tap.internal.fingerprint.code.ClassCode;
import tap.internal.fingerprint.code.Hierarchy;
import tap.internal.fingerprint.code.MethodCode;
import tap.internal.fingerprint.code.Program;
import tap.internal.fingerprint.code.Site;

/**
 * The code that the program may run outside its stages, in whatever jar it lies. It starts at the
 * main class, at the methods that called Tap, and at the classes that Spring may find by scanning.
 */
final class LaunchCode {
  /** The bound of the search, which only lists instructions and so is quicker than a Reach. */
  static final int MOST_METHODS = 50_000;

  final CallGraph graph;

  private final Program program;
  private final Set<Class<?>> initialised = new HashSet<>();
  private final Set<Class<?>> instantiated = new HashSet<>();
  private final Set<String> called = new HashSet<>();

  /** The methods of new objects that nothing calls so far, by their signatures. */
  private final Map<String, List<MethodCode>> uncalled = new HashMap<>();

  private int methods;
  private @Nullable Site unfinished;

  LaunchCode(Program program) {
    this.program = program;
    graph = new CallGraph(program);
    List<ClassCode> roots = new ArrayList<>(program.lineage(program.mainClass));
    if (program.resolve("org.springframework.context.ApplicationContext", program.mainClass)
        != null) {
      roots.addAll(program.classesNaming("Lorg/springframework/", program.mainClass));
    }
    roots.forEach(code -> code.methods.values().forEach(this::add));
    for (String caller : callers(program)) {
      addCaller(caller.split(" ", 2));
    }
    for (int next = 0; next < graph.sites().size(); next++) {
      Site site = graph.sites().get(next);
      if (methods <= MOST_METHODS || program.isOwn(site.from())) {
        follow(site);
      } else if (unfinished == null) {
        unfinished = site;
      }
    }
  }

  /** The class and name of each of the team's methods on this thread's stack. */
  static Set<String> callers(Program program) {
    Set<String> callers = new TreeSet<>();
    for (StackTraceElement frame : new Throwable().getStackTrace()) {
      String type = frame.getClassName();
      if (program.isOwn(type.substring(0, Math.max(0, type.lastIndexOf('.'))))) {
        callers.add(type + " " + frame.getMethodName());
      }
    }
    return callers;
  }

  /** An instruction of a library that was not followed for the bound; null if there is none. */
  @Nullable Site unfinished() {
    return unfinished;
  }

  private void addCaller(String[] names) {
    ClassCode code = program.code(program.resolve(names[0], program.mainClass));
    for (MethodCode method : code == null ? List.<MethodCode>of() : code.methods.values()) {
      if (method.name.equals(names[1]) || method.isInitialiser()) {
        add(method);
      }
    }
  }

  private void add(@Nullable MethodCode method) {
    if (method != null && graph.add(method.sites())) {
      methods++;
    }
  }

  private void follow(Site site) {
    add(site.lambda() == null ? graph.declaredTarget(site) : site.lambda());
    String signature = site.name() + site.descriptor();
    if (site.hasReceiver() && called.add(signature)) {
      uncalled.getOrDefault(signature, List.of()).forEach(this::add);
    }
    Class<?> type = graph.ownerOf(site);
    if (type == null || !program.isFollowed(type)) {
      return;
    }
    if (initialised.add(type)) {
      program.lineage(type).forEach(code -> add(code.methods.get("<clinit>()V")));
    }
    if (site.name().equals("<init>") && instantiated.add(type)) {
      addInstanceMethods(type);
    }
  }

  /**
   * Tap calls a task's methods only in its stage. Any of the team's other methods may be called.
   */
  private void addInstanceMethods(Class<?> type) {
    Set<String> callbacks = new HashSet<>();
    for (Class<?> parent : Hierarchy.of(type)) {
      if (program.isTap(parent)) {
        return;
      }
      Set<String> names = program.isFollowed(parent) ? null : Hierarchy.overridable(parent);
      callbacks.addAll(names == null ? Set.of() : names);
    }
    for (ClassCode code : program.lineage(type)) {
      for (MethodCode method : code.methods.values()) {
        if (method.is(Opcodes.ACC_STATIC)) {
          continue;
        }
        if (program.isOwn(type)
            || callbacks.contains(method.name)
            || called.contains(method.signature())) {
          add(method);
        } else {
          uncalled.computeIfAbsent(method.signature(), unused -> new ArrayList<>()).add(method);
        }
      }
    }
  }
}
