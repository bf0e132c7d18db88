package tap.internal.cli;

import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import tap.internal.build.resolve.Reason;
import tap.internal.cli.watch.Watch;
import tap.internal.driver.Driver;
import tap.internal.driver.Ledger;
import tap.internal.driver.RunFailure;
import tap.internal.fingerprint.analysis.ProcessState;
import tap.internal.plan.Plan;
import tap.internal.plan.UsageException;
import tap.internal.report.RunSummary;
import tap.internal.report.Words;
import tap.spi.Storage;

/** A command line under {@code --watch}, where a failure is reported and then waited out. */
final class Watching implements Watch.Subject {
  private static final Duration FIRST_RETRY = Duration.ofSeconds(2);
  private static final Duration LAST_RETRY = Duration.ofMinutes(1);

  private final Invocation invocation;
  private final Driver driver;
  private final FreshJvm freshJvm;
  private List<RunSummary> lastGood = List.of();
  private boolean failing;
  private boolean announced;

  /** Whether this JVM took over, and has made no update yet. */
  private boolean fresh;

  Watching(Invocation invocation, Driver driver, FreshJvm freshJvm) {
    this.freshJvm = freshJvm;
    this.invocation = invocation;
    this.driver = driver;
  }

  List<RunSummary> run() {
    Watch.run(this, invocation.plans(), driver.storages());
    Duration retry = FIRST_RETRY;
    try {
      while (!Thread.currentThread().isInterrupted()) {
        try {
          freshJvm.run(List.of(), new Ledger(), true);
          retry = FIRST_RETRY;
        } catch (IOException e) {
          // The program may be in the middle of being rebuilt.
          System.err.println(e.getMessage() + ". The last good output stays. Trying again.");
          Thread.sleep(retry.toMillis());
          retry = Collections.min(List.of(retry.multipliedBy(2), LAST_RETRY));
        }
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    return lastGood;
  }

  /** Watches in place of an outdated JVM, until this one is outdated too. */
  void goOn() {
    announced = true;
    fresh = true;
    Watch.run(this, plans(), driver.storages());
  }

  @Override
  public boolean mustStop() {
    return announced && !fresh && freshJvm.isDue();
  }

  @Override
  public Set<String> otherFiles() {
    return ProcessState.files();
  }

  @Override
  public List<Plan> plans() {
    try {
      return invocation.plans();
    } catch (RunFailure | UsageException e) {
      return List.of(); // The update will say why.
    }
  }

  @Override
  public boolean update(UnaryOperator<Storage> view) {
    try {
      lastGood = invocation.update(view);
      if (announced && !fresh && sawCodeChange()) {
        System.err.println(
            "If the program was rebuilt, restart it: it still runs the code that it started with.");
      }
      say(
          failing
              ? "Recovered. Watching for changes."
              : announced ? "" : "Watching for changes. Ctrl-C stops.");
      failing = false;
    } catch (RunFailure e) {
      if (e.isWrongUsage()) {
        throw e;
      } else if (!Thread.currentThread().isInterrupted()) {
        System.err.println(Words.printable(String.valueOf(e.getMessage())));
        say("The last good output stays. Watching for changes.");
      }
      failing = true;
    }
    announced = true;
    fresh = false;
    return !failing;
  }

  private boolean sawCodeChange() {
    return lastGood.stream()
        .flatMap(run -> run.phases().stream())
        .anyMatch(phase -> phase.reason().kind() == Reason.Kind.CODE_CHANGED);
  }

  private void say(String line) {
    if (!driver.quiet && !line.isEmpty()) {
      System.err.println(line);
    }
  }
}
