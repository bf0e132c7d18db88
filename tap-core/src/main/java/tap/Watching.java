package tap;

import java.util.List;
import java.util.function.UnaryOperator;
import tap.internal.cli.watch.Watch;
import tap.internal.plan.Plan;
import tap.internal.report.Words;
import tap.spi.Storage;

/** A command line under {@code --watch}, where a failure is reported and then waited out. */
final class Watching implements Watch.Subject {
  private final Invocation invocation;
  private final Launch launch;
  private RunReport lastGood = new RunReport(List.of());
  private boolean failing;
  private boolean announced;

  Watching(Invocation invocation, Launch launch) {
    this.invocation = invocation;
    this.launch = launch;
  }

  RunReport run() {
    Watch.run(this, invocation.plans(), launch.storages());
    return lastGood;
  }

  @Override
  public List<Plan> plans() {
    try {
      return invocation.plans();
    } catch (TapException e) {
      return List.of(); // The update will say why.
    }
  }

  @Override
  public boolean update(UnaryOperator<Storage> view) {
    try {
      lastGood = invocation.update(view);
      if (announced && lastGood.sawCodeChange()) {
        System.err.println(
            "If the program was rebuilt, restart it: it still runs the code that it started with.");
      }
      say(
          failing
              ? "Recovered. Watching for changes."
              : announced ? "" : "Watching for changes. Ctrl-C stops.");
      failing = false;
    } catch (TapException e) {
      if (e.exitCode() == 2) {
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

  private void say(String line) {
    if (!launch.quiet && !line.isEmpty()) {
      System.err.println(line);
    }
  }
}
