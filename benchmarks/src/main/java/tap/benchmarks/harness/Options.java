package tap.benchmarks.harness;

import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Option;

/** The options that every suite shares. */
public final class Options {
  @Option(names = "--scale", description = "Size of the input; 1 is 1.2 GB (default).")
  double scale = 1;

  @Option(
      names = "--data",
      paramLabel = "DIR",
      description =
          "Keeps the input, and each run's output for a while (default: benchmarks/target/data).")
  Path data = Commands.HOME.resolve("benchmarks/target/data");

  @Option(
      names = "--workload",
      split = ",",
      paramLabel = "NAME",
      description = "Only these of wordcount, revenue and sessions.")
  List<Workload> workloads = List.of(Workload.values());

  @Option(
      names = "--query",
      split = ",",
      paramLabel = "N",
      description = "Only these queries of TPC-H.")
  List<Integer> queries = List.of();

  @Option(
      names = "--peer",
      split = ",",
      paramLabel = "NAME",
      description =
          "Only the peers whose names start so: loop, spark, spark-sql, hadoop, duckdb..."
              + " With none, Tap runs alone.")
  List<String> peers = List.of("");

  @Option(names = "--rounds", paramLabel = "N", description = "Runs of each program (default: 3).")
  int rounds = 3;

  @Option(
      names = "--slow-rounds",
      paramLabel = "N",
      description = "At most so many runs of the slow peers: Spark, Hadoop and the loop.")
  int slowRounds = Integer.MAX_VALUE;

  int roundsOf(Contender contender) {
    if (!contender.isTap() && peers.stream().noneMatch(contender.name()::startsWith)) {
      return 0;
    }
    return contender.isSlow() ? Math.min(rounds, slowRounds) : rounds;
  }
}
