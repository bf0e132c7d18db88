package tap.type;

/**
 * A class cannot be a record type, a key does not fit its type, or a value does not fit its field.
 */
public final class TypeException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  /** An exception whose message says what is wrong and how to put it right. */
  public TypeException(String message) {
    super(message);
  }

  /** The same, with the exception that revealed it. */
  public TypeException(String message, Throwable cause) {
    super(message, cause);
  }
}
