package tap.internal.plan;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * Has libraries complete the phases that they declared only in outline. It works on copies, so the
 * declaration can be planned again.
 */
final class Outlines {
  private final Map<PhaseSpec, PhaseSpec> completed = new HashMap<>();

  /** Completes the outlines that the targets need. */
  Outlines(List<PipeSpec> targets) {
    Map<PhaseSpec.Library, List<Object>> nodes = new LinkedHashMap<>();
    Set<PhaseSpec> seen = new HashSet<>();
    Deque<PipeSpec> pending = new ArrayDeque<>(targets);
    while (!pending.isEmpty()) {
      PipeSpec pipe = pending.remove();
      if (pipe.historyOf != null) {
        pending.add(pipe.historyOf);
      }
      for (PhaseSpec phase : pipe.producers) {
        if (seen.add(phase)) {
          pending.addAll(phase.needs());
          PhaseSpec.Outline outline = phase.outline;
          if (outline != null) {
            nodes.computeIfAbsent(outline.library(), key -> new ArrayList<>()).add(outline.node());
          }
        }
      }
    }
    for (Map.Entry<PhaseSpec.Library, List<Object>> library : nodes.entrySet()) {
      completed.putAll(library.getKey().lower(library.getValue()));
    }
    for (Map.Entry<PhaseSpec, PhaseSpec> entry : completed.entrySet()) {
      entry.getValue().writes.addAll(entry.getKey().writes);
    }
  }

  /** The phase that takes the place of an outline; any other phase as it is. */
  PhaseSpec completed(PhaseSpec declared) {
    return completed.getOrDefault(declared, declared);
  }
}
