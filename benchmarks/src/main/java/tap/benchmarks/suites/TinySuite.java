package tap.benchmarks.suites;

import java.io.IOException;
import tap.benchmarks.harness.Bench;
import tap.benchmarks.harness.Suite;
import tap.benchmarks.harness.Target;
import tap.benchmarks.harness.Workload;

/** The fixed cost of a run: 800 lines of text or 2,000 events, whatever the chosen scale. */
public final class TinySuite implements Suite {
  static final double SCALE = 0.0001;

  @Override
  public void run(Bench bench) throws IOException, InterruptedException {
    for (Workload workload : bench.workloads()) {
      bench.compare(
          workload + ", tiny",
          Contenders.tapAndSpark(workload.on(bench.input(SCALE))),
          new Target("tap", "spark", 0.1));
    }
  }
}
