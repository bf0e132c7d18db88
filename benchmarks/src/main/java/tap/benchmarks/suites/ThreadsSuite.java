package tap.benchmarks.suites;

import java.io.IOException;
import java.util.List;
import tap.benchmarks.harness.Bench;
import tap.benchmarks.harness.Job;
import tap.benchmarks.harness.Suite;
import tap.benchmarks.harness.Target;
import tap.benchmarks.harness.Workload;

/** Two threads against one. */
public final class ThreadsSuite implements Suite {
  @Override
  public void run(Bench bench) throws IOException, InterruptedException {
    for (Workload workload : bench.workloads()) {
      Job job = workload.on(bench.input());
      bench.compare(
          workload + ", threads",
          List.of(
              Contenders.example("tap-1-thread", job, "--threads", "1"),
              Contenders.example("tap-2-threads", job, "--threads", "2")),
          new Target("tap-2-threads", "tap-1-thread", 1 / 1.7));
    }
  }
}
