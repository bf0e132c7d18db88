package tap.internal.report;

/** A failure in another JVM, of which only the text has come across. */
public final class RetoldFailure extends RuntimeException {
  private static final long serialVersionUID = 1;

  public RetoldFailure(Throwable failure) {
    super(FailureText.of(failure), null, false, false);
  }
}
