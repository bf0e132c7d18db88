package tap.internal.plan;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** Pipes that stand in for declared ones, which are known by identity or by name. */
public final class Replacements {
  private final Map<PipeSpec, PipeSpec> byIdentity = new HashMap<>();
  private final Map<String, PipeSpec> byName = new LinkedHashMap<>();

  public void put(PipeSpec declared, PipeSpec replacement) {
    byIdentity.put(declared, replacement);
  }

  public void put(String name, PipeSpec replacement) {
    byName.put(name, replacement);
  }

  /** The pipe that stands in for a declared one, or that pipe itself. */
  PipeSpec find(PipeSpec declared) {
    PipeSpec replacement = byIdentity.get(declared);
    if (!byName.isEmpty()) {
      for (String name : names(declared)) {
        replacement = replacement == null ? byName.get(name) : replacement;
      }
    }
    return replacement == null ? declared : replacement;
  }

  /** The same, but refuses a replacement that is a mistake. */
  PipeSpec of(PipeSpec declared) {
    PipeSpec replacement = find(declared);
    if (replacement != declared) {
      replacement.problems.throwIfAny();
    }
    if (declared.type != null
        && replacement.type != null
        && !replacement.type.equals(declared.type)) {
      throw new IllegalArgumentException(
          "it holds " + declared.type + ", but its replacement holds " + replacement.type);
    }
    return replacement;
  }

  /** Refuses a name that matches no pipe, since the real one would be used without a word. */
  void checkAllUsed(Set<PipeSpec> pipes) {
    if (byName.isEmpty()) {
      return;
    }
    Set<String> seen = new TreeSet<>();
    for (PipeSpec pipe : pipes) {
      seen.addAll(names(pipe));
    }
    for (String name : byName.keySet()) {
      if (!seen.contains(name)) {
        throw new UsageException(
            "There is no pipe " + name + " to replace. The pipes: " + String.join(", ", seen));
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
