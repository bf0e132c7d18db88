package tap.internal.fingerprint.analysis;

import java.io.File;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.jar.JarFile;
import org.jspecify.annotations.Nullable;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.MethodInsnNode;
import tap.internal.fingerprint.Fingerprint;
import tap.internal.fingerprint.Hash;
import tap.internal.fingerprint.Undeclared;
import tap.internal.fingerprint.Undeclared.Kind;
import tap.internal.fingerprint.code.DataFlow;
import tap.internal.fingerprint.code.Library;
import tap.internal.fingerprint.code.Library.Role;
import tap.internal.fingerprint.code.Names;
import tap.internal.fingerprint.code.Site;
import tap.internal.fingerprint.outside.Databases;
import tap.internal.fingerprint.outside.DeclaredFiles;
import tap.internal.fingerprint.outside.JvmDefaults;
import tap.internal.fingerprint.outside.LogFlow;
import tap.internal.fingerprint.outside.OutsideCalls;
import tap.internal.fingerprint.outside.PathFlow;
import tap.internal.fingerprint.outside.PathText;

/**
 * Judges the calls with which a stage reaches outside, once all of its code is known. What can be
 * named becomes a dependency, what only goes to logs is dropped, and the rest is undeclared.
 */
final class OutsideUses {
  /** A call that may open more paths than this is taken to open any. */
  private static final int MOST_PATHS = 50;

  private static final Set<String> BY_NAME =
      Names.of("getenv getProperty getInteger getLong getBoolean");
  private static final Set<String> BY_KEY = Names.of("get getOrDefault containsKey");
  private static final Set<String> WITH_EFFECTS = Names.of("exec start startPipeline");

  private final Reach reach;
  private final Map<Site, Kind> uses = new LinkedHashMap<>();
  private final List<Site> vouchedCalls = new ArrayList<>();

  /** For each followed library in which a path got lost, whether the team's code gave it one. */
  private final Map<String, Boolean> handedFiles = new HashMap<>();

  private final Documents documents;

  OutsideUses(Reach reach) {
    this.reach = reach;
    documents = new Documents(reach);
  }

  /** Takes a call to, or a static field of, the JDK or a library that counts whole. */
  void add(Site use, Class<?> owner) {
    Library library = reach.program.library(owner);
    reach.settings.add(use);
    documents.add(use);
    Kind kind = OutsideCalls.kindOf(use, owner, library);
    if (kind != null) {
      uses.put(use, kind);
    } else if (library != null && library.role() == Role.VOUCHED) {
      vouchedCalls.add(use);
    }
    if (use.instruction instanceof MethodInsnNode && !reach.program.hasRole(owner, Role.SILENT)) {
      JvmDefaults.usedBy(use, owner, library == null).forEach(this::count);
    }
    if (library != null && library.name().endsWith("joda.time")) {
      Class<?> zone = reach.program.resolve(library.name() + ".DateTimeZone", owner);
      countResult(JvmDefaults.ZONE, Objects.requireNonNull(zone), "getDefault", null);
    }
  }

  private void countResult(String name, Class<?> type, String method, @Nullable String argument) {
    reach.parts.add(name, new Hash().add(reach.observations.resultOf(type, method, argument)));
  }

  /**
   * Counts what Typesafe Config loads by its value, which covers all that it includes and
   * substitutes. False if the call is another, or what it loads cannot be told.
   */
  boolean countsByValue(Site call, PathFlow flow) {
    Class<?> factory = reach.program.resolve(call.owner(), call.from());
    String name = Fingerprint.CONFIGURATION + call.what();
    if (factory == null || !call.owner().endsWith("/ConfigFactory") || !uses.containsKey(call)) {
      return false;
    } else if (call.operandCount() == 0) {
      countResult(name, factory, call.name(), null);
      return true;
    }
    boolean named = call.descriptor().matches("\\(Ljava/(lang/String|io/File);\\).*");
    Set<String> arguments = named ? flow.trace(call, 0) : PathText.UNKNOWN;
    if (arguments.stream().anyMatch(each -> !PathText.knownPart(each).equals(each))) {
      return false;
    }
    arguments.forEach(argument -> countResult(name, factory, call.name(), argument));
    return true;
  }

  /** A library that is not seen through is taken to read the files whose names it is given. */
  private void filesNamedTo(Site call, PathFlow flow) {
    Type[] types = Type.getArgumentTypes(call.descriptor());
    for (int i = 0; i < types.length; i++) {
      boolean text = types[i].getClassName().equals("java.lang.String");
      for (String name :
          text ? flow.trace(call, call.hasReceiver() ? i + 1 : i) : Set.<String>of()) {
        // The cache holds the question, so a text that may be a secret is not asked about.
        boolean likely = name.matches("[\\w./-]+\\.\\w{1,12}") || new File(name).isFile();
        if (likely && !declared().cover(name)) {
          reach.observations.ask(Observations.IS_FILE + name);
          if (new File(name).isFile()) {
            String what = call.what() + " (" + name + ")";
            dependOn(PathText.tidy(name), reach.undeclared(Kind.FILE, what, call));
          }
        }
      }
    }
  }

  /** Counts a JVM default, an environment variable or a system property by its value. */
  void count(String question) {
    reach.parts.add(question, new Hash().add(reach.observations.ask(question)));
  }

  /** Counts the system properties that the JDK or a library may read for itself. */
  void countProperties(String owner) {
    reach.observations.ask(Observations.PROPERTIES + owner);
    Observations.properties(owner)
        .forEach(
            (name, value) ->
                reach.parts.add("the JVM's property " + name, new Hash().add(name).add(value)));
  }

  /** Counts that a class's assertions run, if they do. */
  void countAssertions(Class<?> type) {
    reach.observations.ask(Observations.ASSERTIONS + type.getName());
    if (type.desiredAssertionStatus()) {
      reach.parts.add("the JVM's option -ea", new Hash().add("-ea"));
    }
  }

  /** Takes a path or a URL that a library's object in a value may open. */
  void heldByLibrary(String location, String holder) {
    String path = PathText.local(location);
    String entry = location.replaceFirst(".*!/", "");
    if (path != null) {
      dependOn(PathText.tidy(path), new Undeclared(Kind.FILE, path, holder));
    } else if (!location.startsWith("jar:")
        || !reach.lookups.resource(entry, reach.program.mainClass)) {
      reach.parts.add(new Undeclared(Kind.NETWORK, "a URL", holder));
    }
  }

  /** Makes a dependency of a file or folder. That of a format or a sink is one of its options. */
  void dependOn(String path, Undeclared ifUntracked) {
    if (!reach.isStage) {
      count(Observations.CONTENTS + path);
    } else if (!declared().cover(path)) {
      reach.parts.addFile(path, ifUntracked);
    }
  }

  /** The kind of a call that {@link #add} took; null if it depends only on its arguments. */
  @Nullable Kind kindOf(Site call) {
    return uses.get(call);
  }

  boolean usesFiles() {
    return uses.containsValue(Kind.FILE);
  }

  void judge() {
    PathFlow flow = reach.paths(reach.graph);
    uses.forEach(
        (use, kind) -> {
          Undeclared found = reach.undeclared(kind, use.what(), use);
          // A file is tracked as well, for its place among the phases and for --watch.
          if (countsByValue(use, flow) && !opensUrl(use)) {
            return;
          }
          if (kind == Kind.FILE || (kind == Kind.NETWORK && opensUrl(use))) {
            files(use, kind, flow);
          } else if (kind == Kind.DATABASE && DatabaseUses.connects(use)) {
            reach.databases.connect(use, flow);
          } else if (!isOnlyReported(use, kind) && !countsByName(use, flow)) {
            reach.parts.add(found);
            if (kind == Kind.CONTAINER || kind == Kind.REFLECTION) {
              reach.libraries.countAllCode();
            }
          }
        });
    for (Site call : vouchedCalls) {
      if (call.instruction instanceof MethodInsnNode) {
        filesNamedTo(call, flow);
      }
    }
    documents.judge(flow);
    reach.databases.judge(flow);
  }

  /**
   * Counts the variables and properties that the team's code in a source or a sink names. A sink's
   * files count too, unless it writes files or databases, when any of them may be its target.
   */
  void countWhatIsNamed() {
    PathFlow flow = reach.paths(reach.graph);
    Set<String> files = new TreeSet<>();
    boolean mayBeTarget = !reach.isSink;
    for (Map.Entry<Site, Kind> each : uses.entrySet()) {
      Site use = each.getKey();
      Kind kind = each.getValue();
      mayBeTarget |= kind == Kind.DATABASE || (kind == Kind.FILE && OutsideCalls.writes(use, 1));
      if (reach.program.isOwn(use.from()) && !isOnlyReported(use, kind)) {
        if (kind == Kind.FILE) {
          files.addAll(pathsRead(use, flow));
        } else {
          countsByName(use, flow);
        }
      }
    }
    files.remove("");
    for (String path : mayBeTarget ? Set.<String>of() : files) {
      count(Observations.CONTENTS + path);
    }
  }

  private static boolean opensUrl(Site use) {
    return !OutsideCalls.locations(use).isEmpty();
  }

  private boolean isOnlyReported(Site use, Kind kind) {
    boolean onlyAnswers =
        Set.of(Kind.CLOCK, Kind.ENVIRONMENT, Kind.PROPERTY, Kind.RANDOMNESS, Kind.METRIC)
            .contains(kind);
    return onlyAnswers
        && !WITH_EFFECTS.contains(use.name())
        && LogFlow.isOnlyReported(use, reach.graph, reach.reflection::exposes);
  }

  private boolean countsByName(Site use, PathFlow flow) {
    if (use.owner().equals("java/lang/Package")) {
      return reach.lookups.resource(JarFile.MANIFEST_NAME, use.from());
    } else if (!use.owner().startsWith("java/lang/") || !BY_NAME.contains(use.name())) {
      return false;
    }
    Set<String> names = new TreeSet<>(use.operandCount() > 0 ? flow.trace(use, 0) : Set.of());
    // The map of all variables counts by the keys that it is asked for.
    for (DataFlow.Use ofMap : use.operandCount() > 0 ? List.<DataFlow.Use>of() : use.uses()) {
      boolean asks = ofMap.operand() == 0 && BY_KEY.contains(ofMap.site().name());
      names.addAll(asks ? flow.trace(ofMap.site(), 1) : PathText.UNKNOWN);
    }
    if (names.stream().anyMatch(PathText::isOpen)) {
      return false;
    }
    String prefix = use.name().equals("getenv") ? Observations.ENVIRONMENT : Observations.PROPERTY;
    names.forEach(name -> count(prefix + name));
    return true;
  }

  private DeclaredFiles declared() {
    return new DeclaredFiles(reach.observations.roots.declared());
  }

  private void files(Site use, Kind kind, PathFlow flow) {
    List<Integer> operands = OutsideCalls.locations(use);
    if (operands.isEmpty()) {
      untraced(use, kind, flow);
    }
    for (int i = 0; i < operands.size(); i++) {
      Set<String> texts = flow.trace(use, operands.get(i));
      for (String text :
          texts.size() > MOST_PATHS && isUndeclared(texts) ? PathText.UNKNOWN : texts) {
        String path = PathText.local(text);
        if (PathText.isAccounted(text) || (path != null && declared().cover(path))) {
          continue;
        }
        String known = path == null ? "" : PathText.tidy(PathText.knownPart(path));
        String what = use.what() + " (" + known + ")";
        if (path == null) {
          reach.parts.add(reach.undeclared(Kind.NETWORK, use.what(), use));
        } else if (known.isEmpty()) {
          untraced(use, kind, flow);
        } else if (texts.size() > 1 && !new File(known).exists() && !OutsideCalls.writes(use, i)) {
          // It may be no path but a secret, so it is not stored, and is looked for on each run.
          reach.parts.repeatable = false;
        } else if (OutsideCalls.writes(use, i)) {
          reach.parts.add(
              reach.undeclared(Kind.FILE_WRITE, texts.size() > 1 ? use.what() : what, use));
        } else {
          dependOn(known, reach.undeclared(Kind.FILE, what, use));
        }
      }
    }
  }

  private boolean isUndeclared(Set<String> texts) {
    return !texts.stream().allMatch(declared()::cover);
  }

  /** A path that is lost inside a library is taken to be the one that the library was given. */
  private void untraced(Site use, Kind kind, PathFlow flow) {
    Site entry = reach.entryTo(use);
    String library = entry == null ? "" : reach.undeclared(kind, "", use).library();
    if (entry != null && handedFiles.putIfAbsent(library, false) == null) {
      for (Site call : reach.graph.sites()) {
        Class<?> called =
            reach.program.isOwn(call.from()) && call.instruction instanceof MethodInsnNode
                ? reach.program.resolve(call.owner(), call.from())
                : null;
        if (called != null && Names.libraryOf(called).equals(library)) {
          filesNamedTo(call, flow);
          if (opensUrl(call)) {
            handedFiles.put(library, true);
            files(call, Kind.FILE, flow);
          }
        }
      }
    }
    if (!handedFiles.getOrDefault(library, false) || kind != Kind.FILE) {
      reach.parts.add(
          reach.undeclared(kind == Kind.FILE ? Kind.UNTRACED_FILE : kind, use.what(), use));
    }
  }

  /** The local paths that a call may read. An empty one stands for any that cannot be traced. */
  static Set<String> pathsRead(Site call, PathFlow flow) {
    Set<String> paths = new TreeSet<>();
    int url = OutsideCalls.jdbcUrl(call);
    for (String text : url < 0 ? Set.<String>of() : flow.trace(call, url)) {
      paths.addAll(Databases.filesOf(text));
    }
    List<Integer> operands = OutsideCalls.locations(call);
    for (int i = 0; i < operands.size(); i++) {
      Set<String> texts = flow.trace(call, operands.get(i));
      for (String text : texts) {
        String path = PathText.local(text);
        if (path != null
            && !PathText.isAccounted(text)
            && !OutsideCalls.writes(call, i)
            && (texts.size() == 1 || PathText.isOpen(path) || new File(path).exists())) {
          paths.add(PathText.isOpen(path) ? "" : PathText.tidy(path));
        }
      }
    }
    return paths.size() > MOST_PATHS ? Set.of("") : paths;
  }
}
