package tap.internal.report;

import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The SLF4J logger {@code tap}. SLF4J is loaded only when there is something to say. */
public final class RunLog {
  private static final String VERBOSITY = "slf4j.internal.verbosity";

  private RunLog() {}

  /**
   * Keeps SLF4J from complaining, when Tap or Avro first logs, that the program has no provider. It
   * needs none. With a provider, or a verbosity that the user chose, nothing changes.
   */
  public static void tolerateNoProvider() {
    ClassLoader loader = RunLog.class.getClassLoader();
    if (System.getProperty(VERBOSITY) == null
        && loader.getResource("META-INF/services/org.slf4j.spi.SLF4JServiceProvider") == null) {
      System.setProperty(VERBOSITY, "ERROR");
    }
  }

  static void info(String message) {
    Holder.LOG.info("{}", Words.line(message));
  }

  /** The caller of the run gets the failure, so the log need not raise an alarm as well. */
  static void failed(String message, @Nullable Throwable failure) {
    info(message);
    Holder.LOG.debug("The whole stack trace", failure);
  }

  private static final class Holder {
    static final Logger LOG = LoggerFactory.getLogger("tap");
  }
}
