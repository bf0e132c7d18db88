package tap;

import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tap.internal.build.EngineRegistry;
import tap.internal.cli.Invocation;
import tap.internal.driver.RunFailure;
import tap.internal.report.RunLog;
import tap.internal.report.Words;

/**
 * The main class of a pipeline. Its own arguments are fields with picocli's annotations; it also
 * takes the standard options, which {@code --help} lists.
 *
 * <pre>{@code
 * public class Report extends TapApp {
 *   @Parameters(index = "0") String input;
 *
 *   @Override protected void define(Tap tap) { ... }
 *
 *   public static void main(String[] args) { new Report().runAndExit(args); }
 * }
 * }</pre>
 */
public abstract class TapApp {
  static {
    // This comes before the subclass's initializers and main, so the program can still be loaded
    // anew.
    EngineRegistry.prepareProgram();
    RunLog.tolerateNoProvider();
  }

  /** For subclasses. */
  protected TapApp() {}

  /**
   * Declares the pipeline, once the arguments have been filled in. A backfill calls this for each
   * period, and {@code --watch} for each update; so does a run for the earlier periods that it
   * reads. Options on the command line win over those set here.
   */
  protected abstract void define(Tap tap) throws Exception;

  /**
   * Runs with a command line. After {@code --help} or {@code --graph} the report is empty. With
   * {@code --watch} this returns, with the last good update's report, when the thread is
   * interrupted.
   *
   * @throws TapException if the usage is wrong, or the run or any period of a backfill fails or is
   *     waiting for a marker file. Only the last period of {@code --from} without {@code --to} may
   *     wait
   */
  public final RunReport run(String... args) {
    return run(null, args, false);
  }

  /**
   * Runs with a command line and further options, such as a test's clock and replaced pipes. {@code
   * adjust} is called both before and after {@link #define}, so it has the last word.
   */
  public final RunReport run(Consumer<Tap> adjust, String... args) {
    return run(adjust, args, false);
  }

  private RunReport run(@Nullable Consumer<Tap> adjust, String[] args, boolean ownsProcess) {
    try {
      return new RunReport(Invocation.run(this, this::define, adjust, args, ownsProcess));
    } catch (RunFailure e) {
      throw RunReport.exception(e);
    }
  }

  /** Runs, prints any error, and exits: 0 if done or up to date, 1 if failed, 2 for wrong usage. */
  public final void runAndExit(String... args) {
    int status = 0;
    try {
      run(null, args, true);
    } catch (TapException e) {
      System.err.println(Words.printable(String.valueOf(e.getMessage())));
      status = e.exitCode();
    }
    System.out.flush();
    System.exit(status);
  }
}
