package tap.internal.fingerprint;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** Collects a {@link Fingerprint}. The order of additions, and repeats, make no difference. */
final class Parts {
  private final Map<String, Set<String>> named = new TreeMap<>();
  private final Map<String, Undeclared> undeclared = new TreeMap<>();
  private final Map<String, StaticValue> statics = new TreeMap<>();

  /** The name only explains, so the hash must itself say what it is the hash of. */
  void add(String name, Hash hash) {
    Set<String> digests = named.get(name);
    if (digests == null) {
      digests = new TreeSet<>();
      named.put(name, digests);
    }
    digests.add(hash.hex());
  }

  void add(Undeclared found) {
    undeclared.put(found.message(), found);
  }

  void add(StaticValue read) {
    statics.put(read.field().getDeclaringClass().getName() + " " + read.field().getName(), read);
  }

  /** Notes a file that is newer than the code loaded from it: no other JVM will match. */
  void addRebuilt(String file) {
    add(file + " (rebuilt while the program ran)", new Hash().add(LoadTime.THIS_JVM));
  }

  Fingerprint fingerprint(StageStatics state) {
    Map<String, String> parts = new TreeMap<>();
    Set<String> all = new TreeSet<>();
    for (Map.Entry<String, Set<String>> part : named.entrySet()) {
      parts.put(part.getKey(), combine(part.getValue()).substring(16));
      all.addAll(part.getValue());
    }
    return new Fingerprint(
        combine(all),
        Collections.unmodifiableMap(parts),
        List.copyOf(undeclared.values()),
        List.copyOf(statics.values()),
        state);
  }

  private static String combine(Set<String> digests) {
    Hash hash = new Hash();
    for (String digest : digests) {
      hash.add(digest);
    }
    return hash.hex();
  }
}
