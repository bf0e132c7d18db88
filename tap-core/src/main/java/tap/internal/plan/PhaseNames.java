package tap.internal.plan;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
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
  final List<PipeSpec> outputs;
  private final Map<PhaseSpec, String> given = new WeakHashMap<>();

  /**
   * For each declared phase and base name, the names that it has had. A library may lower it to
   * several phases, which are new objects in each plan.
   */
  private final Map<PhaseSpec, Map<String, List<String>>> reserved = new WeakHashMap<>();

  private final Set<String> taken = new HashSet<>();
  private final Map<String, Integer> ranks = new HashMap<>();

  /** {@code outputs} is the pipeline's own list, which may still grow. */
  public PhaseNames(List<PipeSpec> outputs) {
    this.outputs = outputs;
  }

  void forget() {
    given.clear();
    reserved.clear();
    taken.clear();
    ranks.clear();
  }

  /** Names those of the phases that have no name yet, in order. */
  void give(Collection<PhaseSpec> phases) {
    IdentityHashMap<List<String>, Integer> used = new IdentityHashMap<>();
    for (PhaseSpec phase : phases) {
      String base = phase.baseName();
      List<String> names =
          reserved
              .computeIfAbsent(phase.declared, unused -> new HashMap<>())
              .computeIfAbsent(base, unused -> new ArrayList<>());
      int rank = used.getOrDefault(names, 0);
      used.put(names, rank + 1);
      if (rank == names.size()) {
        names.add(unique(base));
      }
      given.put(phase, names.get(rank));
    }
  }

  private String unique(String base) {
    String name = base;
    while (!taken.add(name)) {
      int rank = ranks.getOrDefault(base, 1) + 1;
      ranks.put(base, rank);
      name = base + "-" + rank;
    }
    return name;
  }

  String of(PhaseSpec phase) {
    return Objects.requireNonNull(given.get(phase));
  }
}
