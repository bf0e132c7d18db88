package tap.internal.build;

/** A run was asked to force a phase that its plan does not have, which is wrong usage. */
public final class UnknownPhaseException extends IllegalArgumentException {
  private static final long serialVersionUID = 1L;

  UnknownPhaseException(String name, Iterable<String> known) {
    super("There is no phase " + name + " to force. The phases: " + String.join(", ", known));
  }
}
