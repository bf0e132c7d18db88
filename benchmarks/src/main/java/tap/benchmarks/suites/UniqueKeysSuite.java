package tap.benchmarks.suites;

import java.io.IOException;
import java.util.List;
import tap.benchmarks.harness.Bench;
import tap.benchmarks.harness.Job;
import tap.benchmarks.harness.Suite;
import tap.benchmarks.harness.Target;
import tap.benchmarks.harness.Workload;

/** Word count where combining gains nothing. */
public final class UniqueKeysSuite implements Suite {
  @Override
  public void run(Bench bench) throws IOException, InterruptedException {
    Job job = Workload.WORDCOUNT.on(List.of(bench.input().uniqueText()));
    bench.compare("unique keys", Contenders.tapAndSpark(job), new Target("tap", "spark", 0.5));
  }
}
