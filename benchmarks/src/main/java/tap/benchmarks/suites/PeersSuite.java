package tap.benchmarks.suites;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import tap.benchmarks.harness.Bench;
import tap.benchmarks.harness.Commands;
import tap.benchmarks.harness.Contender;
import tap.benchmarks.harness.Job;
import tap.benchmarks.harness.Suite;
import tap.benchmarks.harness.Target;
import tap.benchmarks.harness.Workload;
import tap.benchmarks.peers.DuckDb;
import tap.benchmarks.peers.HadoopWordCount;
import tap.benchmarks.peers.PlainLoop;

/** The headline: each workload on Tap and on every peer. */
public final class PeersSuite implements Suite {
  @Override
  public void run(Bench bench) throws IOException, InterruptedException {
    for (Workload workload : bench.workloads()) {
      Job job = workload.on(bench.input());
      List<Contender> contenders = new ArrayList<>(Contenders.tapAndSpark(job));
      contenders.add(Contender.of("duckdb", Commands.program(DuckDb.class), job));
      contenders.add(
          Contender.of("loop-parallel", Commands.plain(PlainLoop.class, "-XX:+UseParallelGC"), job)
              .slow());
      contenders.add(
          Contender.of("loop-g1", Commands.plain(PlainLoop.class, "-XX:+UseG1GC"), job).slow());
      if (workload == Workload.WORDCOUNT) {
        contenders.add(Contender.of("hadoop", Commands.program(HadoopWordCount.class), job).slow());
      }
      bench.compare(
          job.name(),
          contenders,
          new Target("tap", "spark", 0.2),
          new Target("tap", "loop", 0.5),
          new Target("tap", "hadoop", 0.15),
          new Target("tap", "duckdb", 1.25));
    }
  }
}
