package tap.internal.build.resolve;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import tap.internal.build.manifest.Build;
import tap.internal.build.resolve.Reason.Kind;
import tap.internal.fingerprint.Fingerprint;
import tap.internal.fingerprint.Hash;
import tap.internal.fingerprint.Undeclared;
import tap.internal.plan.ImplicitSetting;
import tap.internal.plan.Stage;

/**
 * All that a phase's rows depend on apart from its inputs, as digests.
 *
 * @param declaration by the name that a reason uses, such as {@code parameter limit}
 * @param settings every {@code -D} setting and {@link ImplicitSetting} of the run, by key
 */
public record Definition(
    Stage stage, Fingerprint code, Map<String, String> declaration, Map<String, String> settings) {

  /**
   * The version of Tap's results. A release raises it when any program would give other rows or
   * bytes than before, and so reruns the outputs of earlier releases. No other release does.
   */
  public static final int RESULTS_VERSION = 2;

  private static final String RESULTS = "Tap's results version";

  /** Where a stored declaration tells periods apart. It never makes a build stale. */
  public static final String ORIGIN = "the origin of its inputs";

  /**
   * How the names of a fingerprint's parts start if they stand for code, or for the JVM that runs
   * it.
   */
  private static final List<String> CODE =
      List.of(
          "code of ",
          "class ",
          "library ",
          "the list of providers ",
          Fingerprint.JAVA,
          "Java's ",
          "the JVM's ");

  /** Stands before a reason, among a build's settings, why the build must not be relied on. */
  public static final String UNSEEN = "tap.unseen: ";

  private static final String UNSET = "unset";

  /** Returns what to store for the declaration, with the version of Tap's results. */
  public Map<String, String> storedDeclaration(@Nullable String origin) {
    Map<String, String> stored = new TreeMap<>(declaration);
    stored.put(RESULTS, Integer.toString(RESULTS_VERSION));
    if (origin != null) {
      stored.put(ORIGIN, origin);
    }
    return stored;
  }

  /** Returns whether a part of a fingerprint stands for code, and not for a value. */
  public static boolean isCode(String part) {
    return CODE.stream().anyMatch(part::startsWith);
  }

  /** Returns whether code that an earlier build also ran has been edited since. */
  public boolean isEditedSince(Build earlier) {
    for (Map.Entry<String, String> part : earlier.codeParts().entrySet()) {
      String now = code.parts().get(part.getKey());
      if (now != null && !now.equals(part.getValue()) && isCode(part.getKey())) {
        return true;
      }
    }
    return false;
  }

  /** Returns a digest of all that makes a build stale here, apart from the settings. */
  public String digest() {
    return Hash.of(code.digest(), storedDeclaration(null).toString());
  }

  /** Returns what to store for the settings that a phase asked for. */
  public Map<String, String> settingsNamed(Iterable<String> keys) {
    Map<String, String> asked = new TreeMap<>();
    for (String key : keys) {
      asked.put(key, settings.getOrDefault(key, UNSET));
    }
    return asked;
  }

  /** Returns why a build must be repeated whatever else has changed, if an older Tap made it. */
  static Optional<Reason> upgradeSince(Build earlier) {
    int version = Integer.parseInt(earlier.declaration().getOrDefault(RESULTS, "1"));
    return version < RESULTS_VERSION
        ? Optional.of(
            new Reason(
                Kind.CODE_CHANGED, "it was built by an earlier Tap, whose results may differ"))
        : Optional.empty();
  }

  /** Returns how this differs from the definition of an earlier build, if it does. */
  Optional<Reason> changeSince(Build earlier) {
    Map<String, String> declared = new TreeMap<>(earlier.declaration());
    declared.remove(RESULTS);
    declared.remove(ORIGIN);
    if (!declaration.equals(declared)) {
      return Optional.of(declarationChange(declared));
    }
    if (!code.digest().equals(earlier.code())) {
      return Optional.of(
          new Reason(Kind.CODE_CHANGED, code.changesSince(earlier.codeParts()).get(0)));
    }
    Optional<Reason> doubt = doubtAbout(earlier);
    if (doubt.isPresent()) {
      return doubt;
    }
    for (Map.Entry<String, String> asked : earlier.settings().entrySet()) {
      if (!settings.getOrDefault(asked.getKey(), UNSET).equals(asked.getValue())) {
        return Optional.of(
            new Reason(Kind.DECLARATION_CHANGED, ImplicitSetting.describeChange(asked.getKey())));
      }
    }
    return Optional.empty();
  }

  /**
   * Returns why a build can never be up to date, if its tasks met something that Tap cannot see.
   */
  public static Optional<Reason> doubtAbout(Build build) {
    for (String key : build.settings().keySet()) {
      if (key.startsWith(UNSEEN)) {
        return Optional.of(new Reason(Kind.UNDECLARED_DEPENDENCY, key.substring(UNSEEN.length())));
      }
    }
    return Optional.empty();
  }

  private Reason declarationChange(Map<String, String> earlier) {
    TreeSet<String> names = new TreeSet<>(declaration.keySet());
    names.addAll(earlier.keySet());
    StringBuilder text = new StringBuilder();
    for (String name : names) {
      String now = declaration.get(name);
      String before = earlier.get(name);
      if (now == null || !now.equals(before)) {
        text.append(text.length() == 0 ? "" : ", ").append(name);
        text.append(now == null ? " was removed" : before == null ? " was added" : " changed");
      }
    }
    return new Reason(Kind.DECLARATION_CHANGED, text.toString());
  }

  /** Returns the paths that the code opens itself: those declared, then those found in it. */
  public List<String> files() {
    List<String> files = new ArrayList<>(stage.files());
    files.addAll(code.files().keySet());
    return files;
  }

  /** Returns why the phase must run every time, if its code or an input's format says so. */
  public Optional<Reason> undeclared(List<Input> inputs) {
    List<Undeclared> all = new ArrayList<>(code.undeclared());
    for (Input input : inputs) {
      if (input instanceof FileInput files) {
        all.addAll(files.undeclared());
      }
    }
    for (Undeclared dependency : all) {
      if (dependency.forcesRun(stage.version() != null)) {
        return Optional.of(new Reason(Kind.UNDECLARED_DEPENDENCY, dependency.message()));
      }
    }
    return Optional.empty();
  }
}
