package tap.benchmarks.suites;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import tap.benchmarks.harness.Bench;
import tap.benchmarks.harness.Commands;
import tap.benchmarks.harness.Measurement;
import tap.benchmarks.harness.Suite;

/**
 * How the cost of dated runs grows with the history, on the {@code sales} example: a partitioned
 * table, a 7-day sum, and a table that builds on its own day before. The days are small, so the
 * times are Tap's own overhead.
 */
public final class BackfillSuite implements Suite {
  private static final String TITLE = "sales by day";
  private static final LocalDate FIRST = LocalDate.of(2020, 1, 1);
  private static final int ORDERS = 50;

  /** The times of one backfill, and of adding single days to it. */
  private record Times(Measurement backfill, List<Measurement> additions) {}

  @Override
  public void run(Bench bench) throws IOException, InterruptedException {
    Times ten = measure(bench, 10);
    Times hundred = measure(bench, 100);
    Times thousand = measure(bench, 1000);
    bench.addRatio(
        TITLE,
        "1,000 days / 100 days",
        thousand.backfill().seconds() / hundred.backfill().seconds(),
        11);
    bench.addRatio(
        TITLE,
        "one more day after 1,000 / after 10",
        Measurement.median(thousand.additions()) / Measurement.median(ten.additions()),
        1.5);
  }

  private static Times measure(Bench bench, int days) throws IOException, InterruptedException {
    Path project = bench.newFolder();
    writeOrders(project.resolve("orders"), days + bench.rounds());
    Measurement backfill = run(project, "--from=" + FIRST, "--to=" + FIRST.plusDays(days - 1));
    List<Measurement> additions = new ArrayList<>();
    for (int round = 0; round < bench.rounds(); round++) {
      additions.add(run(project, "--date=" + FIRST.plusDays(days + round)));
    }
    bench.addTimes(TITLE, "backfill of " + days + " days", List.of(backfill));
    bench.addTimes(TITLE, "one more day after " + days, additions);
    return new Times(backfill, additions);
  }

  private static Measurement run(Path project, String... options)
      throws IOException, InterruptedException {
    List<String> command = new ArrayList<>(Commands.example());
    command.addAll(List.of("sales", "orders", "out"));
    command.addAll(List.of(options));
    return Measurement.of(command, project);
  }

  private static void writeOrders(Path folder, int days) throws IOException {
    Files.createDirectories(folder);
    Random random = new Random(days);
    for (int day = 0; day < days; day++) {
      StringBuilder orders = new StringBuilder("customer,country,cents\n");
      for (int i = 0; i < ORDERS; i++) {
        orders.append(
            "c"
                + random.nextInt(100)
                + ",land"
                + random.nextInt(3)
                + ","
                + random.nextInt(10_000)
                + "\n");
      }
      Files.writeString(folder.resolve(FIRST.plusDays(day) + ".csv"), orders);
    }
  }
}
