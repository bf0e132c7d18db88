package tap.benchmarks.suites;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import tap.benchmarks.harness.Bench;
import tap.benchmarks.harness.Commands;
import tap.benchmarks.harness.Contender;
import tap.benchmarks.harness.Job;
import tap.benchmarks.harness.Rows;
import tap.benchmarks.harness.Suite;
import tap.benchmarks.harness.Target;
import tap.benchmarks.peers.DuckDb;
import tap.benchmarks.programs.AnalyticsPipelines;

/** A rank for each user, a median for each page and an as-of join, beside DuckDB. */
public final class AnalyticsSuite implements Suite {
  @Override
  public void run(Bench bench) throws IOException, InterruptedException {
    Path events = bench.input().events();
    for (Job job :
        List.of(
            new Job("rank", List.of(events), Rows.inAnyOrder("user\tts\trank")),
            new Job("median", List.of(events), Rows.inAnyOrder("page\tmedian")),
            new Job(
                "asof",
                List.of(events, bench.input().prices()),
                Rows.inAnyOrder("user\tts\tprice")))) {
      bench.compare(
          job.name(),
          List.of(
              Contender.of("tap", Commands.program(AnalyticsPipelines.class), job),
              Contender.of("duckdb", Commands.program(DuckDb.class), job)),
          new Target("tap", "duckdb", 2));
    }
  }
}
