package tap.internal.build;

import tap.internal.plan.UsageException;

/** A run was asked to force a phase that its plan does not have, which is wrong usage. */
public final class UnknownPhaseException extends UsageException {
  private static final long serialVersionUID = 1L;

  UnknownPhaseException(String name, Iterable<String> known) {
    super("There is no phase " + name + " to force. The phases: " + String.join(", ", known));
  }
}
