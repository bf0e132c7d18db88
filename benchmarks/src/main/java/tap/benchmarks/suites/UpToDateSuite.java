package tap.benchmarks.suites;

import java.io.IOException;
import java.util.List;
import tap.benchmarks.harness.Bench;
import tap.benchmarks.harness.Commands;
import tap.benchmarks.harness.Contender;
import tap.benchmarks.harness.Job;
import tap.benchmarks.harness.Rows;
import tap.benchmarks.harness.Suite;
import tap.benchmarks.harness.Target;
import tap.benchmarks.harness.Workload;
import tap.benchmarks.peers.Hello;

/** A run that finds nothing to do, against a JVM that only prints a line. */
public final class UpToDateSuite implements Suite {
  @Override
  public void run(Bench bench) throws IOException, InterruptedException {
    Contender hello =
        Contender.of("hello", Commands.plain(Hello.class), new Job("hello", List.of(), Rows.NONE));
    for (Workload workload : bench.workloads()) {
      Job job = workload.on(bench.input(TinySuite.SCALE));
      bench.compare(
          workload + ", up to date",
          List.of(Contenders.example("tap", job).rerun(), hello),
          new Target("tap", "hello", 8));
    }
  }
}
