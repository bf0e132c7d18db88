package tap.internal.fingerprint;

import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.TreeSet;
import tap.internal.fingerprint.StaticField.Trait;
import tap.internal.fingerprint.Undeclared.Kind;

/**
 * What one stage's code depends on.
 *
 * @param digest decides: the code is unchanged exactly when this is equal
 * @param parts explain: digests by name, such as {@code code of Helper.f}, sorted. Names may change
 *     while {@code digest} does not, as when a jar is renamed
 * @param undeclared what no digest can follow
 * @param files the paths that the code reads and the stage does not declare, each with what to
 *     report if it cannot be tracked
 * @param statics the static fields that the code uses
 */
public record Fingerprint(
    String digest,
    Map<String, String> parts,
    List<Undeclared> undeclared,
    Map<String, Undeclared> files,
    List<StaticField> statics) {

  /** The name of the part that stands for the objects that the stage was declared with. */
  public static final String VALUES = "a captured value";

  /** The name of the part that stands for the JDK, with which other parts may change too. */
  public static final String JAVA = "the Java version";

  // These start the names of the parts that stand for the surroundings of this process.
  public static final String VARIABLE = "the environment variable ";
  public static final String PROPERTY = "the system property ";
  public static final String CONFIGURATION = "the configuration of ";

  /** Returns this for tasks in other processes, whose surroundings cannot be seen from here. */
  public Fingerprint elsewhere() {
    Fingerprint result = this;
    for (String name : parts.keySet()) {
      if (name.startsWith(VARIABLE)
          || name.startsWith(PROPERTY)
          || name.startsWith(CONFIGURATION)) {
        result = result.with(new Undeclared(Kind.ENVIRONMENT, name, "the phase, on the cluster,"));
      }
    }
    return result;
  }

  /** Whether a static field is more than a cache, so that a row may depend on earlier records. */
  public boolean remembers() {
    for (StaticField each : statics) {
      if (each.is(Trait.READ) && each.is(Trait.CHANGED) && each.is(Trait.RECALLED)) {
        return true;
      }
    }
    return false;
  }

  /** The static fields whose values a task in another JVM must see. */
  public List<Field> fieldsRead() {
    List<Field> fields = new ArrayList<>();
    for (StaticField each : statics) {
      if (each.is(Trait.BY_VALUE)) {
        fields.add(each.field());
      }
    }
    return fields;
  }

  /** Returns this with one more thing that no digest can follow. */
  public Fingerprint with(Undeclared found) {
    List<Undeclared> all = new ArrayList<>(undeclared);
    all.add(found);
    return new Fingerprint(digest, parts, List.copyOf(all), files, statics);
  }

  /** Returns this with a part added or replaced. */
  public Fingerprint with(String name, String part) {
    Map<String, String> all = new TreeMap<>(parts);
    all.put(name, part);
    return new Fingerprint(Hash.of(digest, part), all, undeclared, files, statics);
  }

  /** Returns this with one of its {@link #files} turned into an undeclared dependency. */
  public Fingerprint notTracking(String path) {
    Map<String, Undeclared> rest = new TreeMap<>(files);
    Undeclared found = Objects.requireNonNull(rest.remove(path));
    return new Fingerprint(digest, parts, undeclared, rest, statics).with(found);
  }

  /**
   * Says what differs from the parts of an earlier fingerprint with another digest, as sentences
   * such as {@code code of Helper.f changed}. The likeliest cause is first; never empty.
   */
  public List<String> changesSince(Map<String, String> earlier) {
    List<String> changes = new ArrayList<>();
    List<String> consequences = new ArrayList<>();
    TreeSet<String> names = new TreeSet<>(parts.keySet());
    names.addAll(earlier.keySet());
    for (String name : names) {
      String now = parts.get(name);
      String before = earlier.get(name);
      if (now == null) {
        consequences.add(name + " is no longer used");
      } else if (before == null) {
        consequences.add(0, name + " is now used");
      } else if (!now.equals(before) && !name.equals(VALUES)) {
        changes.add(name.equals(JAVA) ? 0 : changes.size(), name + " changed");
      }
    }
    if (changes.isEmpty()) {
      changes.addAll(consequences);
    }
    String values = parts.get(VALUES);
    if (values != null && !values.equals(earlier.get(VALUES))) {
      changes.add(VALUES + " changed");
    }
    return changes.isEmpty() ? List.of("its code changed") : changes;
  }
}
