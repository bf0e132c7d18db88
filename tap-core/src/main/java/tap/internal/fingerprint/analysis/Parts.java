package tap.internal.fingerprint.analysis;

import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import tap.internal.fingerprint.Fingerprint;
import tap.internal.fingerprint.Hash;
import tap.internal.fingerprint.StaticField;
import tap.internal.fingerprint.Undeclared;
import tap.internal.fingerprint.Undeclared.Kind;

/** Collects a {@link Fingerprint}. The order of additions, and repeats, make no difference. */
final class Parts {
  /** A manifest stores the parts. Beyond this many, those of a library are told by package. */
  private static final int MOST_PARTS = 300;

  /** What a library is most likely to have been called for, among all that it may do. */
  private static final Set<Kind> TELLING =
      Set.of(Kind.UNTRACED_FILE, Kind.DATABASE, Kind.TOO_MUCH_CODE);

  private final Map<String, Set<String>> named = new TreeMap<>();
  private final Map<String, String> groups = new HashMap<>();
  private final Map<String, Undeclared> undeclared = new TreeMap<>();
  private final Map<String, Undeclared> files = new TreeMap<>();

  /** Whether a new JVM would find the same parts, given the same class path and values. */
  boolean repeatable = true;

  /** The name only explains, so the hash must itself say what it is the hash of. */
  void add(String name, Hash hash) {
    named.computeIfAbsent(name, unused -> new TreeSet<>()).add(hash.hex());
  }

  /** Adds a part that may be told under another name if there are many. */
  void add(String name, String group, Hash hash) {
    add(name, hash);
    groups.put(name, group);
  }

  /** The user's own calls come first, and one of each kind is enough for a library. */
  void add(Undeclared found) {
    boolean own = found.library().isEmpty();
    String key =
        own
            ? " " + found.message()
            : (TELLING.contains(found.kind()) ? "1" : "2") + found.library() + found.kind();
    undeclared.putIfAbsent(key, found);
  }

  void addFile(String path, Undeclared ifUntracked) {
    files.putIfAbsent(path, ifUntracked);
  }

  /** Adds a part that no other JVM will match. */
  void addUnrepeatable(String name, long value) {
    add(name, new Hash().add(value));
    repeatable = false;
  }

  Fingerprint fingerprint(List<StaticField> statics) {
    Map<String, Set<String>> grouped = new TreeMap<>();
    Set<String> all = new TreeSet<>();
    named.forEach(
        (name, digests) -> {
          String group = named.size() > MOST_PARTS ? groups.getOrDefault(name, name) : name;
          grouped.computeIfAbsent(group, unused -> new TreeSet<>()).addAll(digests);
          all.addAll(digests);
        });
    Map<String, String> parts = new TreeMap<>();
    grouped.forEach((name, each) -> parts.put(name, Hash.of(List.copyOf(each)).substring(16)));
    return new Fingerprint(
        Hash.of(List.copyOf(all)),
        Collections.unmodifiableMap(parts),
        List.copyOf(undeclared.values()),
        Collections.unmodifiableMap(files),
        statics);
  }
}
