package tap.benchmarks.suites;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import tap.benchmarks.harness.Bench;
import tap.benchmarks.harness.Commands;
import tap.benchmarks.harness.Contender;
import tap.benchmarks.harness.Job;
import tap.benchmarks.harness.Suite;
import tap.benchmarks.harness.Target;
import tap.benchmarks.harness.Workload;
import tap.servers.SparkCluster;

/** Each workload on a standalone Spark cluster: through Tap, and as a typed Spark program. */
public final class SparkClusterSuite implements Suite {
  @Override
  public void run(Bench bench) throws IOException, InterruptedException {
    int cores = Runtime.getRuntime().availableProcessors();
    SparkCluster cluster = new SparkCluster(Commands.sparkClassPath(), cores, Map.of());
    List<String> tap =
        submit(cluster, "tap.examples.Main", Commands.built("tap-examples", "tap-examples.jar"));
    List<String> typed =
        submit(
            cluster,
            "tap.benchmarks.spark.TypedPrograms",
            Commands.built("benchmarks/spark", "spark-programs.jar"));
    for (Workload workload : bench.workloads()) {
      Job job = workload.on(bench.input());
      bench.compare(
          job.name() + " on Spark",
          List.of(
              Contender.of("tap-spark", tap, job), Contender.of("spark-typed", typed, job).slow()),
          new Target("tap-spark", "spark-typed", 0.7));
    }
  }

  /**
   * Both get one executor with all cores, and the options that Spark's own script gives a driver.
   */
  private static List<String> submit(SparkCluster cluster, String mainClass, Path jar) {
    List<String> command = cluster.submit(Commands.sparkOpens().toArray(String[]::new));
    command.addAll(List.of("--executor-memory", "4g", "--class", mainClass, jar.toString()));
    return command;
  }
}
