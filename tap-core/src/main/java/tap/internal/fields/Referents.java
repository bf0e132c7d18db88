package tap.internal.fields;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * All that one variable may refer to.
 *
 * @param unknown whether it may also be something that the analysis does not follow
 */
record Referents(int size, Set<Referent> known, boolean unknown)
    implements org.objectweb.asm.tree.analysis.Value {
  static final Referents NULL = new Referents(1, Set.of(), false);
  static final Referents UNKNOWN = new Referents(1, Set.of(), true);

  static Referents of(@Nullable Referent referent) {
    return referent == null ? UNKNOWN : new Referents(1, Set.of(referent), false);
  }

  @Override
  public int getSize() {
    return size;
  }

  Referents sized(int slots) {
    return slots == size ? this : new Referents(slots, known, unknown);
  }

  Referents or(Referents other) {
    if (known.containsAll(other.known) && (unknown || !other.unknown) && size <= other.size) {
      return this;
    }
    Set<Referent> both = new HashSet<>(known);
    both.addAll(other.known);
    return new Referents(Math.min(size, other.size), both, unknown || other.unknown);
  }

  /** The one thing that it is sure to refer to, unless it is null. */
  @Nullable Referent only() {
    return unknown || known.size() != 1 ? null : known.iterator().next();
  }

  /** Whether a part of the function's input may be reached through it. */
  boolean reachesInput() {
    for (Referent referent : known) {
      if (referent instanceof Referent.Input
          || referent instanceof Referent.Members
          || (referent instanceof Referent.Built built && anyReachesInput(built.fields))
          || (referent instanceof Referent.Closure closure && anyReachesInput(closure.captured))) {
        return true;
      }
    }
    return false;
  }

  static boolean anyReachesInput(List<Referents> values) {
    for (Referents value : values) {
      if (value.reachesInput()) {
        return true;
      }
    }
    return false;
  }

  // Written out, since the generated ones take long to start.
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Referents that
        && size == that.size
        && unknown == that.unknown
        && known.equals(that.known);
  }

  @Override
  public int hashCode() {
    return known.hashCode();
  }
}
