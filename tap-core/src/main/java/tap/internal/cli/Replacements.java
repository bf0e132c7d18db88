package tap.internal.cli;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import tap.internal.declare.PipeSpec;

/** Pipes that stand in for declared ones, which are known by identity or by name. */
public final class Replacements {
  private final Map<PipeSpec, PipeSpec> byIdentity = new HashMap<>();
  private final Map<String, PipeSpec> byName = new LinkedHashMap<>();
  private final Set<String> seen = new HashSet<>();

  public void put(PipeSpec declared, PipeSpec replacement) {
    byIdentity.put(declared, replacement);
  }

  public void put(String name, PipeSpec replacement) {
    byName.put(name, replacement);
  }

  /**
   * The pipe whose location counts. A declared pipe with no type of its own gets its stand-in's.
   */
  PipeSpec of(PipeSpec declared) {
    PipeSpec replacement = byIdentity.get(declared);
    if (!byName.isEmpty()) {
      for (String name : names(declared)) {
        seen.add(name);
        replacement = replacement == null ? byName.get(name) : replacement;
      }
    }
    if (replacement == null) {
      return declared;
    }
    replacement.problems.throwIfAny();
    if (declared.type == null) {
      declared.type = replacement.type;
    } else if (replacement.type != null && !replacement.type.equals(declared.type)) {
      throw new IllegalArgumentException(
          "it holds " + declared.type + ", but its replacement holds " + replacement.type);
    }
    return replacement;
  }

  /** Refuses a name that matched nothing, since the real pipe would be used without a word. */
  public void checkAllUsed() {
    for (String name : byName.keySet()) {
      if (!seen.contains(name)) {
        throw new UsageException(
            "There is no pipe "
                + name
                + " to replace. The pipes: "
                + String.join(", ", new TreeSet<>(seen)));
      }
    }
  }

  private static List<String> names(PipeSpec pipe) {
    List<String> names = new ArrayList<>();
    if (pipe.path != null) {
      names.add(pipe.path);
    }
    if (pipe.source != null) {
      names.add(pipe.source.describe());
    }
    if (pipe.sink != null) {
      names.add(pipe.sink.describe());
    }
    return names;
  }
}
