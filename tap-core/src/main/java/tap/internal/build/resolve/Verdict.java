package tap.internal.build.resolve;

import org.jspecify.annotations.Nullable;
import tap.internal.build.manifest.Build;

/**
 * What the resolver found.
 *
 * @param reason why the phase must run, or {@link Reason#UP_TO_DATE}
 * @param build an earlier build that running the phase would only repeat. An up-to-date phase has
 *     one, and so has a phase that is stale only because an output is lost
 */
public record Verdict(Reason reason, @Nullable Build build) {

  /** Returns whether the phase need not run, unless a later one needs its lost intermediates. */
  public boolean isFresh() {
    return reason.kind() == Reason.Kind.UP_TO_DATE;
  }
}
