package tap.benchmarks.suites;

import java.util.ArrayList;
import java.util.List;
import tap.benchmarks.harness.Commands;
import tap.benchmarks.harness.Contender;
import tap.benchmarks.harness.Job;

/** The contenders that several suites share. */
final class Contenders {
  private Contenders() {}

  /** The job's example, through {@code bin/example}, with these further arguments. */
  static Contender example(String name, Job job, String... arguments) {
    return new Contender(
        name,
        job,
        out -> {
          List<String> command = new ArrayList<>(job.appendTo(Commands.example(), out));
          command.addAll(List.of(arguments));
          return command;
        },
        false,
        false);
  }

  static Contender sparkSql(Job job) {
    return Contender.of("spark-sql", Commands.spark("SqlPrograms"), job).slow();
  }

  private static Contender sparkTyped(Job job) {
    return Contender.of("spark-typed", Commands.spark("TypedPrograms"), job).slow();
  }

  static List<Contender> tapAndSpark(Job job) {
    return List.of(example("tap", job), sparkSql(job), sparkTyped(job));
  }
}
