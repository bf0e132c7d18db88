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
import tap.benchmarks.programs.QueryPipelines;

/** What a query costs over the same relation. */
public final class QuerySuite implements Suite {
  @Override
  public void run(Bench bench) throws IOException, InterruptedException {
    List<String> relation = Commands.program(QueryPipelines.class);
    List<String> query = new ArrayList<>(relation);
    query.add("--query");
    for (Workload workload : bench.workloads()) {
      if (workload != Workload.SESSIONS) {
        Job job = workload.on(bench.input());
        bench.compare(
            workload + " as a query",
            List.of(
                Contender.of("tap-relation", relation, job), Contender.of("tap-query", query, job)),
            new Target("tap-query", "tap-relation", 1.5));
      }
    }
  }
}
