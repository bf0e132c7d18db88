package tap.internal.plan;

import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.WeakHashMap;

/**
 * The unique names of one pipeline's phases. Intermediates are stored by name, so a phase keeps its
 * name in the partial plans that read single pipes, and no two of those plans share a name.
 */
public final class PhaseNames {
  private record Name(String base, String unique) {}

  final List<PipeSpec> outputs;
  private final Map<PhaseSpec, Name> given = new WeakHashMap<>();
  private final Set<String> taken = new HashSet<>();
  private final Map<String, Integer> ranks = new HashMap<>();

  /** {@code outputs} is the pipeline's own list, which may still grow. */
  public PhaseNames(List<PipeSpec> outputs) {
    this.outputs = outputs;
  }

  void forget() {
    given.clear();
    taken.clear();
    ranks.clear();
  }

  /** Names those of the phases that have no name yet, in order. */
  void give(Collection<PhaseSpec> phases) {
    for (PhaseSpec phase : phases) {
      String base = phase.baseName();
      Name known = given.get(phase);
      if (known == null || !known.base().equals(base)) {
        String name = base;
        while (!taken.add(name)) {
          int rank = ranks.getOrDefault(base, 1) + 1;
          ranks.put(base, rank);
          name = base + "-" + rank;
        }
        given.put(phase, new Name(base, name));
      }
    }
  }

  String of(PhaseSpec phase) {
    return Objects.requireNonNull(given.get(phase)).unique();
  }
}
