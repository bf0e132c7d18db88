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
import tap.benchmarks.programs.EventPipelines;

/** A total sort of the events, by all their fields so that only one order is right. */
public final class SortSuite implements Suite {
  @Override
  public void run(Bench bench) throws IOException, InterruptedException {
    Job job =
        new Job("sort", List.of(bench.input().events()), Rows.inOrder("user\tts\tpage\tcents"));
    bench.compare(
        "total sort",
        List.of(
            Contender.of("tap", Commands.program(EventPipelines.class), job),
            Contenders.sparkSql(job)),
        Target.reported("tap", "spark"));
  }
}
