package tap.internal.build.resolve;

import java.util.Optional;
import tap.internal.build.manifest.InputState;
import tap.internal.build.resolve.Reason.Kind;

/**
 * An input that one text describes: an earlier phase's output, values in memory or a connector.
 *
 * @param state its version is "" if it cannot be known: a connector that cannot say, or on a dry
 *     run the output of a phase that would run
 */
public record VersionedInput(InputState state) implements Input {

  /** Returns whether this is the output of a phase that would run first. */
  public boolean isPending() {
    return state.kind() == InputState.Kind.PHASE && state.version().isEmpty();
  }

  @Override
  public Optional<Reason> changeSince(InputState earlier) {
    String name = state.name();
    if (!earlier.isAt(state)) {
      return Optional.of(FileInput.replacedBy(earlier, name));
    }
    if (state.version().isEmpty()) {
      return isPending()
          ? Optional.empty()
          : Optional.of(
              new Reason(Kind.UNVERSIONED, "input " + name + " cannot say whether it changed"));
    }
    if (state.version().equals(earlier.version())) {
      return Optional.empty();
    }
    return Optional.of(
        switch (state.kind()) {
          case PHASE ->
              new Reason(
                  Kind.UPSTREAM_CHANGED,
                  (state.path().isEmpty() ? "the rows from " : "input ") + name + " changed");
          case VALUES -> new Reason(Kind.INPUT_CHANGED, "the values of a Pipe.from changed");
          default -> new Reason(Kind.INPUT_CHANGED, "input " + name + " changed");
        });
  }

  @Override
  public InputState confirm(InputState earlier) {
    return state;
  }
}
