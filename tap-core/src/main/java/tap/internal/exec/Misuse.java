package tap.internal.exec;

/** User code broke a rule that only a running task can check. The message has the fix. */
final class Misuse extends IllegalStateException {
  private static final long serialVersionUID = 1;

  Misuse(String message) {
    super(message);
  }
}
