package tap.benchmarks.suites;

import java.io.IOException;
import java.util.List;
import tap.benchmarks.harness.Bench;
import tap.benchmarks.harness.Commands;
import tap.benchmarks.harness.Contender;
import tap.benchmarks.harness.Job;
import tap.benchmarks.harness.Suite;
import tap.benchmarks.harness.Target;
import tap.benchmarks.harness.Workload;

/** What a heap far smaller than the input costs. */
public final class SmallHeapSuite implements Suite {
  @Override
  public void run(Bench bench) throws IOException, InterruptedException {
    for (Workload workload : bench.workloads()) {
      Job job = workload.on(bench.input());
      bench.compare(
          workload + ", small heap",
          List.of(
              Contenders.example("tap", job),
              Contender.of("tap-256m", Commands.example("-Xmx256m"), job)),
          new Target("tap-256m", "tap", 1.5));
    }
  }
}
