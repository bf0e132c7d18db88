package tap.internal.plan;

/** The pipeline may be sound, but it was asked to run in a way that makes no sense. */
public class UsageException extends IllegalArgumentException {
  private static final long serialVersionUID = 1;

  public UsageException(String message) {
    super(message);
  }
}
