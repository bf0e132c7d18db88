package tap.benchmarks.suites;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import tap.benchmarks.harness.Bench;
import tap.benchmarks.harness.Commands;
import tap.benchmarks.harness.Contender;
import tap.benchmarks.harness.Job;
import tap.benchmarks.harness.Measurement;
import tap.benchmarks.harness.Rows;
import tap.benchmarks.harness.Suite;
import tap.benchmarks.harness.Target;
import tap.benchmarks.peers.DuckDbTpch;
import tap.benchmarks.tpch.Tpch;
import tap.benchmarks.tpch.TpchData;

/** The queries of TPC-H on Parquet, in Tap, DuckDB and Spark SQL. */
public final class TpchSuite implements Suite {
  @Override
  public void run(Bench bench) throws Exception {
    Path tables = bench.data().resolve("tpch-" + bench.scale());
    TpchData.generate(tables, bench.scale());
    // Above scale 1, Tap must do with a heap that the data does not fit.
    boolean large = bench.scale() > 1;
    List<String> tap = new ArrayList<>(Commands.program(Tpch.class));
    if (large) {
      tap.add(1, "-Xmx1g");
    }
    Map<String, List<Double>> ratios = new TreeMap<>();
    for (int query = 1; query <= Tpch.QUERIES; query++) {
      if (!bench.includesQuery(query)) {
        continue;
      }
      Job job = new Job("q" + query, List.of(tables), TpchSuite::digest);
      Map<String, Measurement> times =
          bench.compare(
              "tpch " + job.name(),
              List.of(
                  Contender.of("tap", tap, job),
                  Contender.of("duckdb", Commands.program(DuckDbTpch.class), job),
                  Contender.of("spark-sql", Commands.spark("SparkTpch"), job).slow()),
              large ? Target.reported("tap", "duckdb") : new Target("tap", "duckdb", 5));
      double own = requireNonNull(times.remove("tap")).seconds();
      times.forEach(
          (peer, time) ->
              ratios.computeIfAbsent(peer, name -> new ArrayList<>()).add(own / time.seconds()));
    }
    ratios.forEach(
        (peer, each) -> {
          double mean = Math.exp(each.stream().mapToDouble(Math::log).sum() / each.size());
          double target =
              peer.equals("duckdb") ? (large ? 3.5 : 3) : (large ? Double.POSITIVE_INFINITY : 0.2);
          bench.addRatio("tpch, geometric mean", "tap / " + peer, mean, target);
        });
  }

  private static Rows.Digest digest(Path out) throws IOException {
    Rows.Digest digest = new Rows.Digest(0, 0);
    for (Path part : Rows.parts(out)) {
      for (String line : Files.readAllLines(part)) {
        if (!line.isEmpty()) {
          digest = digest.plus(TpchData.rounded(line.split("\t", -1)).toString(), false);
        }
      }
    }
    return digest;
  }
}
