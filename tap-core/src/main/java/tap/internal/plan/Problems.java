package tap.internal.plan;

import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import tap.spi.CallSite;

/** The mistakes found in a declaration, kept so that all can be reported at once. */
public final class Problems {
  private final Set<String> found = new LinkedHashSet<>();
  private final Set<String> causes = new HashSet<>();

  public void add(CallSite site, String problem) {
    found.add(site + ": " + problem);
  }

  /** Adds only the first of a line's problems that have the same cause. */
  void addOnce(CallSite site, String cause, String problem) {
    if (causes.add(site + ": " + cause)) {
      add(site, problem);
    }
  }

  /** A problem with a file, which no line of the source is to blame for. */
  void add(String problem) {
    found.add(problem);
  }

  void addAll(Problems others) {
    found.addAll(others.found);
  }

  boolean isEmpty() {
    return found.isEmpty();
  }

  /** Throws a {@link DeclarationException} if there is any mistake. */
  public void throwIfAny() {
    if (!found.isEmpty()) {
      throw new DeclarationException(List.copyOf(found));
    }
  }
}
