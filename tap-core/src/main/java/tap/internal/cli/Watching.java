package tap.internal.cli;

import java.util.List;
import java.util.function.UnaryOperator;
import tap.internal.build.resolve.Reason;
import tap.internal.cli.watch.Watch;
import tap.internal.driver.Driver;
import tap.internal.driver.RunFailure;
import tap.internal.plan.Plan;
import tap.internal.plan.UsageException;
import tap.internal.report.RunSummary;
import tap.internal.report.Words;
import tap.spi.Storage;

/** A command line under {@code --watch}, where a failure is reported and then waited out. */
final class Watching implements Watch.Subject {
  private final Invocation invocation;
  private final Driver driver;
  private List<RunSummary> lastGood = List.of();
  private boolean failing;
  private boolean announced;

  Watching(Invocation invocation, Driver driver) {
    this.invocation = invocation;
    this.driver = driver;
  }

  List<RunSummary> run() {
    Watch.run(this, invocation.plans(), driver.storages());
    return lastGood;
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
      if (announced && sawCodeChange()) {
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
