package tap.internal.fingerprint.analysis;

import java.io.UncheckedIOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Opcodes;
import tap.TapApp;
import tap.format.Format;
import tap.format.Sink;
import tap.format.Source;
import tap.internal.fingerprint.Fingerprint;
import tap.internal.fingerprint.Hash;
import tap.internal.fingerprint.Roots;
import tap.internal.fingerprint.Undeclared;
import tap.internal.fingerprint.Undeclared.Kind;
import tap.internal.fingerprint.code.CallGraph;
import tap.internal.fingerprint.code.ClassCode;
import tap.internal.fingerprint.code.CodeDigest;
import tap.internal.fingerprint.code.Hierarchy;
import tap.internal.fingerprint.code.Library;
import tap.internal.fingerprint.code.LoadTime;
import tap.internal.fingerprint.code.MethodCode;
import tap.internal.fingerprint.code.Names;
import tap.internal.fingerprint.code.Program;
import tap.internal.fingerprint.code.Site;
import tap.internal.fingerprint.outside.Agents;
import tap.internal.fingerprint.outside.PathFlow;
import tap.internal.fingerprint.outside.ReservedProperties;
import tap.internal.fingerprint.values.Value;
import tap.internal.fingerprint.values.ValueWalk;

/**
 * The methods that one stage can run, by rapid type analysis: a virtual call reaches a method only
 * in the classes that may have instances. Code that is not followed is taken to call everything
 * that overrides one of its methods.
 */
final class Reach {
  /** The bound of the analysis. A cold JVM follows this many methods in a few seconds. */
  private static final int MOST_METHODS = 20_000;

  private static final Set<String> SERIAL_HOOKS =
      Names.of("readObject readObjectNoData readResolve writeObject writeReplace");

  final Program program;
  final Observations observations;
  final CallGraph graph;
  final Parts parts = new Parts();
  final List<Value> values = new ArrayList<>();
  final Lookups lookups = new Lookups(this);
  final Reflection reflection = new Reflection(this);
  final Libraries libraries = new Libraries(this);
  final OutsideUses outside = new OutsideUses(this);
  final DatabaseUses databases = new DatabaseUses(this);
  final MethodScan scan = new MethodScan(this);
  final StaticReads statics;
  final GlobalSettings settings;

  /** False for a format, source or sink. */
  final boolean isStage;

  /** A format is handed its data, so whatever else it reads is one of its options. */
  final boolean isFormat;

  /** A source's version stands for all that it reads, but a sink has no version. */
  final boolean isSink;

  /** The team's own code goes first, so that all of it counts even if the bound is met. */
  private final Deque<List<Site>> pendingOwn = new ArrayDeque<>();

  private final Deque<List<Site>> pendingOthers = new ArrayDeque<>();
  private final Set<Class<?>> used = new HashSet<>();
  private final Set<Class<?>> instantiated = new LinkedHashSet<>();
  private final Map<Class<?>, List<Class<?>>> instancesOf = new HashMap<>();
  private final Map<Class<?>, Set<String>> virtualCalls = new HashMap<>();

  /** For each method of a library, the instruction in the team's own code that first led to it. */
  private final Map<MethodCode, Site> entries = new HashMap<>();

  /** What {@link KeptData#allOf} has found. */
  @Nullable Set<String> allSources;

  private @Nullable Site entry;
  private @Nullable Site firstEntry;
  private int methods;

  /** With no {@code fields}, static fields count only by the code that builds them. */
  Reach(
      Program program,
      Observations observations,
      SettingCalls settingCalls,
      @Nullable StaticFields fields) {
    this.program = program;
    this.observations = observations;
    isStage = fields != null;
    Object root = isStage ? null : observations.roots.objects().get(0);
    isFormat = root instanceof Format;
    isSink = root instanceof Sink && !(root instanceof Source);
    graph = new CallGraph(program);
    statics = new StaticReads(this, fields);
    settings = new GlobalSettings(this, settingCalls);
  }

  /** False for a source or a sink, of whose outside calls only what they name can count. */
  boolean isJudged() {
    return isStage || isFormat;
  }

  /** Follows everything that the stage's roots lead to. */
  Fingerprint from(Value captured) {
    try {
      start(captured);
      int before;
      do {
        drain();
        before = methods + used.size() + instantiated.size() + values.size();
        if (methods <= MOST_METHODS) {
          lookups.resolve();
          reflection.followInto(instantiated);
          statics.count();
          settings.count();
        }
      } while (before != methods + used.size() + instantiated.size() + values.size());
      if (methods > MOST_METHODS) {
        giveUp();
      }
      if (isJudged()) {
        outside.judge();
      } else {
        outside.countWhatIsNamed();
      }
      return parts.fingerprint(statics.describe());
    } catch (UncheckedIOException | LinkageError | TypeNotPresentException e) {
      parts.add(new Undeclared(Kind.UNREADABLE_CODE, e.toString(), "the phase"));
      parts.addUnrepeatable("its code", System.nanoTime());
      return parts.fingerprint(List.of());
    }
  }

  private void start(Value captured) {
    Roots roots = observations.roots;
    if (isStage) {
      parts.add(Fingerprint.JAVA, new Hash().add(Runtime.version().feature()));
      String agents = observations.ask(Agents.NAME);
      for (String agent : Agents.ofThisJvm().keySet()) {
        parts.add(Agents.NAME, new Hash().add(agents));
        if (!program.isVouched(agent)) {
          parts.add(Agents.describe(agent, "the JVM"));
        }
      }
      outside.countProperties(ReservedProperties.JDK);
    }
    parts.add(
        Fingerprint.VALUES,
        captured.hasNumberedCode
            ? ValueWalk.ofCaptured(program, roots.objects(), roots.standIn(), true).hash
            : captured.hash);
    follow(captured, Fingerprint.VALUES);
    for (String type : captured.opaque) {
      parts.add(new Undeclared(Kind.UNREADABLE_VALUE, type, "the phase"));
    }
  }

  private void drain() {
    while (!pendingOwn.isEmpty() || (!pendingOthers.isEmpty() && methods <= MOST_METHODS)) {
      boolean own = !pendingOwn.isEmpty();
      for (Site site : own ? pendingOwn.remove() : pendingOthers.remove()) {
        entry = own ? site : entries.get(site.method);
        scan.scan(site);
      }
    }
    entry = null;
  }

  /** All code on the class path counts, for when a version excuses what was not followed. */
  private void giveUp() {
    statics.count();
    List<Site> unseen = pendingOthers.peek();
    String what = "over " + MOST_METHODS + " methods";
    parts.add(
        unseen == null
            ? new Undeclared(Kind.TOO_MUCH_CODE, what, "the phase")
            : undeclared(Kind.TOO_MUCH_CODE, what, unseen.get(0)));
    libraries.countAllCode();
  }

  /**
   * Describes what an instruction does. In a library, it names the user's call that leads there.
   */
  Undeclared undeclared(Kind kind, String what, Site site) {
    Site call = entryTo(site);
    if (call == null) {
      String library = program.isOwn(site.from()) ? "" : Names.libraryOf(site.from());
      return new Undeclared(kind, what, site.where(), library);
    }
    Class<?> called = call.owner().isEmpty() ? null : program.resolve(call.owner(), call.from());
    boolean named = called != null && program.isFollowed(called) && !program.isOwn(called);
    String where = call.where() + (named ? " uses " + call.what() : "") + ", where " + site.where();
    return new Undeclared(
        kind, what, where, Names.libraryOf(named && called != null ? called : site.from()));
  }

  /** The instruction of the team's own that first led to one of a library's; else null. */
  @Nullable Site entryTo(Site site) {
    return entries.get(site.method);
  }

  /** Reaches the code of the objects in a value. */
  void follow(Value value, String holder) {
    values.add(value);
    for (Class<?> type : value.instances) {
      if (isStage || program.isFollowed(type)) {
        instantiate(type);
      }
    }
    for (Class<?> type : value.classes) {
      reflection.mention(type);
    }
    for (Value.Lambda lambda : value.lambdas) {
      scan.lambda(lambda);
    }
    for (Undeclared found : value.undeclared) {
      parts.add(new Undeclared(found.kind(), found.what(), holder));
      if (found.kind() == Kind.CONTAINER) {
        libraries.countAllCode();
      }
    }
    reflection.membersLookedUp.addAll(value.members);
    for (String location : isJudged() ? value.locations : Set.<String>of()) {
      outside.heldByLibrary(location, holder);
    }
    for (String url : value.databases) {
      databases.held(url, new Undeclared(Kind.DATABASE, "a connection", holder));
    }
  }

  /** Notes that the stage uses a class, so it is initialised. Gives its code if it is followed. */
  @Nullable ClassCode use(Class<?> type) {
    ClassCode code = program.code(type);
    if (program.isJdk(type) || program.isTap(type) || !used.add(type)) {
      return code;
    }
    parts.repeatable &= program.isOnClassPath(type);
    Library library = program.library(type);
    if (library != null) {
      libraries.count(library, type);
    } else if (code == null) {
      unreadable(type);
    } else {
      initialise(code);
    }
    return code;
  }

  private void initialise(ClassCode code) {
    if (program.wasRebuilt(code.type)) {
      parts.addUnrepeatable(code.label() + " (rebuilt while the program ran)", LoadTime.THIS_JVM);
    }
    for (ClassCode parent : program.lineage(code.type)) {
      use(parent.type);
    }
    if (code.type.isEnum()) {
      method(code.methods.get("<clinit>()V"));
    } else {
      statements("the static initialiser of " + code.label(), code, code.initialiser().effects);
      statics.initialises(code);
    }
  }

  /** Reaches some of the statements of a method, such as a static initialiser. */
  void statements(String label, ClassCode code, List<List<Site>> statements) {
    for (List<Site> statement : statements) {
      enqueue(statement);
    }
    if (!statements.isEmpty()) {
      addCode(label, code.type, CodeDigest.ofStatements(program, code, statements));
    }
  }

  private boolean enqueue(List<Site> code) {
    if (!graph.add(code)) {
      return false;
    }
    methods++;
    MethodCode method = code.get(0).method;
    if (program.isOwn(method.owner.type)) {
      pendingOwn.add(code);
    } else {
      pendingOthers.add(code);
      // Code that a value or reflection leads to is put down to the first call into a library.
      firstEntry = firstEntry == null ? entry : firstEntry;
      if (firstEntry != null) {
        entries.putIfAbsent(method, entry == null ? firstEntry : entry);
      }
    }
    return true;
  }

  void addCode(String label, Class<?> owner, Hash digest) {
    parts.add(label, program.isOwn(owner) ? label : "code in " + owner.getPackageName(), digest);
  }

  void unreadable(Class<?> type) {
    parts.add(new Undeclared(Kind.UNREADABLE_CODE, type.getName(), "the phase"));
    parts.addUnrepeatable("class " + Names.label(type.getName()), System.nanoTime());
  }

  /** Notes that a class may have instances. */
  void instantiate(Class<?> type) {
    ClassCode code = use(type);
    if (code == null || !instantiated.add(type)) {
      return;
    }
    Set<String> callbacks = new HashSet<>(type.isRecord() ? code.fields.keySet() : Set.of());
    boolean unknownCallbacks = false;
    for (Class<?> parent : Hierarchy.of(type)) {
      ClassCode inherited = use(parent);
      if (inherited != null) {
        String label = Names.isNumbered(parent.getName()) ? "code of an inner class of " : "class ";
        addCode(label + inherited.label(), parent, CodeDigest.ofShape(program, inherited));
        instancesOf.computeIfAbsent(parent, unused -> new ArrayList<>()).add(type);
      } else if (parent != TapApp.class) {
        Set<String> names = Hierarchy.overridable(parent);
        unknownCallbacks |= names == null;
        callbacks.addAll(names == null ? Set.of() : names);
      }
      for (String signature : List.copyOf(virtualCalls.getOrDefault(parent, Set.of()))) {
        dispatch(type, signature);
      }
    }
    for (ClassCode each : program.lineage(type)) {
      for (MethodCode method : each.methods.values()) {
        if (SERIAL_HOOKS.contains(method.name) && program.isOwn(type)) {
          method(method);
        } else if (!method.is(Opcodes.ACC_STATIC)
            && (unknownCallbacks || callbacks.contains(method.name))) {
          dispatch(type, method.signature());
        }
      }
    }
    reflection.typeArgumentsOf(type);
  }

  void virtualCall(Class<?> receiver, String signature) {
    if (virtualCalls.computeIfAbsent(receiver, unused -> new LinkedHashSet<>()).add(signature)) {
      for (Class<?> type : List.copyOf(instancesOf.getOrDefault(receiver, List.of()))) {
        dispatch(type, signature);
      }
    }
  }

  /** Reaches the method that a class has or inherits; false if that is not followed. */
  boolean dispatch(Class<?> type, String signature) {
    boolean found = false;
    for (ClassCode code : program.lineage(type)) {
      MethodCode method = code.methods.get(signature);
      if (method != null) {
        method(method);
        found = true;
        if (!code.type.isInterface()) {
          break;
        }
      }
    }
    return found;
  }

  void method(@Nullable MethodCode method) {
    if (method != null && (enqueue(method.sites()) || method.sites().isEmpty())) {
      use(method.owner.type);
      count(method);
      reflection.annotations(method);
    }
  }

  /** Counts a method without following it. Numbered code counts where it is mentioned. */
  void count(MethodCode method) {
    Class<?> owner = method.owner.type;
    if (!method.isNumbered() && !method.name.isEmpty() && !Names.isNumbered(owner.getName())) {
      addCode("code of " + method.label(), owner, CodeDigest.ofMethod(program, method));
    }
  }

  /** Traces texts through the given code, with what this stage knows of the process. */
  PathFlow paths(CallGraph code) {
    return new PathFlow(code, new KnownTexts(this));
  }
}
