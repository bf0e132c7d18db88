package tap.internal.exec;

/** User code broke a rule that only a running task can check. The message has the fix. */
public final class Misuse extends IllegalStateException {
  private static final long serialVersionUID = 1;

  public Misuse(String message) {
    super(message);
  }
}
