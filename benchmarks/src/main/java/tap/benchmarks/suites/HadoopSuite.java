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
import tap.benchmarks.peers.HadoopWordCount;

/** Word count on Hadoop's local runner: through Tap, and as a job written by hand. */
public final class HadoopSuite implements Suite {
  @Override
  public void run(Bench bench) throws IOException, InterruptedException {
    Job job = Workload.WORDCOUNT.on(bench.input());
    bench.compare(
        "wordcount on Hadoop's local runner",
        List.of(
            Contenders.example("tap-hadoop", job, "--engine", "hadoop"),
            Contender.of("hadoop", Commands.program(HadoopWordCount.class), job)),
        new Target("tap-hadoop", "hadoop", 1.1));
  }
}
