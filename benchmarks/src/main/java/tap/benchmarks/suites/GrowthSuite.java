package tap.benchmarks.suites;

import java.io.IOException;
import java.util.List;
import tap.benchmarks.harness.Bench;
import tap.benchmarks.harness.Job;
import tap.benchmarks.harness.Suite;
import tap.benchmarks.harness.Target;
import tap.benchmarks.harness.Workload;

/** Ten times the input in the same heap: 0.3 and 3 times the chosen scale. */
public final class GrowthSuite implements Suite {
  @Override
  public void run(Bench bench) throws IOException, InterruptedException {
    for (Workload workload : bench.workloads()) {
      Job small = workload.on(bench.input(bench.scale() * 3 / 10));
      Job large = workload.on(bench.input(bench.scale() * 3));
      bench.compare(
          workload + ", growth",
          List.of(Contenders.example("tap-1x", small), Contenders.example("tap-10x", large)),
          new Target("tap-10x", "tap-1x", 11));
    }
  }
}
