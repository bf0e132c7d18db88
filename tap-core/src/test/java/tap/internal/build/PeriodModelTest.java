package tap.internal.build;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import tap.Phase;
import tap.Pipe;
import tap.Tap;
import tap.TapApp;
import tap.TapContext;
import tap.TapException;
import tap.TimePeriod;
import tap.format.ReadContext;
import tap.format.RecordReader;
import tap.internal.driver.Driver;
import tap.internal.files.FileSource;
import tap.internal.files.InputListing;
import tap.internal.files.SplitsReader;
import tap.internal.storage.Storages;
import tap.spi.Storage;
import tap.type.RecordType;

/**
 * Random runs of hours, days, weeks and no date into one partitioned output, and of a total that
 * reads its own past, with failing and corrected inputs and with halts, on a disk and on an object
 * store. The oracle keeps rows by interval. {@code -Dtap.model.scale=N} tries N times as many
 * seeds.
 */
class PeriodModelTest {
  private static final int SCALE = Integer.getInteger("tap.model.scale", 1);

  /** A Saturday, so that the days lie in two weeks. */
  private static final LocalDateTime FIRST = LocalDateTime.of(2026, 11, 28, 0, 0);

  private static final List<LocalDateTime> HOURS =
      IntStream.range(0, 8).mapToObj(i -> FIRST.plusDays(i / 2).plusHours(i % 2)).toList();

  public record Sale(String country, String item) {}

  /** One run. A null period is a run with no date. */
  private record Share(TimePeriod period) {
    boolean holds(LocalDateTime hour) {
      return period == null || period.contains(hour.toInstant(ZoneOffset.UTC));
    }

    boolean covers(Share other) {
      return period == null
          || (other.period != null
              && !other.period.start().isBefore(period.start())
              && !other.period.end().isAfter(period.end()));
    }

    /** Hours, days and weeks nest. */
    boolean overlaps(Share other) {
      return covers(other) || other.covers(this);
    }
  }

  @TempDir Path folder;
  private Random random;
  private boolean inBucket;
  private CrashingDisk disk = new CrashingDisk();
  private final Map<LocalDateTime, List<String>> inputs = new TreeMap<>();
  private final Map<Share, List<String>> shares = new HashMap<>();
  private final List<String> history = new ArrayList<>();
  private int items;

  static IntStream runSeeds() {
    return IntStream.range(0, 6 * SCALE);
  }

  static IntStream haltSeeds() {
    return IntStream.range(0, 4 * SCALE);
  }

  private void start(int seed) throws IOException {
    random = new Random(seed * 7919L + 1);
    inBucket = seed % 2 == 1;
    for (LocalDateTime hour : HOURS) {
      writeInput(hour, false);
    }
  }

  private Storage storage(CrashingDisk on) {
    return inBucket ? new BucketDisk(on) : on;
  }

  private void writeInput(LocalDateTime hour, boolean bad) throws IOException {
    List<String> lines = new ArrayList<>(bad ? List.of("bad") : List.of());
    for (int i = random.nextInt(3); i > 0; i--) {
      lines.add(List.of("de", "fr", "us").get(random.nextInt(3)) + " " + items++);
    }
    inputs.put(hour, lines);
    disk.putWhole(
        folder + "/in/" + hour.toString().substring(0, 13) + ".txt",
        String.join("\n", lines).getBytes(UTF_8));
    disk = disk.snapshot();
    history.add(hour + " holds " + lines);
  }

  private Tap tap(CrashingDisk on) {
    Tap tap = new Tap(PeriodModelTest.class).named("model").quiet(true).threads(1);
    Driver.of(tap).view = local -> storage(on);
    Driver.of(tap).settings.keepBytes(0);
    return tap;
  }

  private Pipe<Sale> sales() {
    return Pipe.of(Sale.class).at(folder + "/sales");
  }

  private Tap load(CrashingDisk on, Share share, boolean force) {
    Pipe<String> in = share.period == null ? Pipe.of(String.class).at(folder + "/in") : hours();
    Pipe<Sale> sales = sales().partitionBy("country");
    new Phase().named("load").reads(in).map(PeriodModelTest::parse).writes(sales);
    Tap tap = tap(on).produces(sales);
    if (share.period != null) {
      tap.every(share.period.unit()).date(share.period.toString());
    }
    return force ? tap.force() : tap;
  }

  private Share anyShare() {
    Instant time = HOURS.get(random.nextInt(HOURS.size())).toInstant(ZoneOffset.UTC);
    int grain = random.nextInt(10);
    ChronoUnit unit = grain < 3 ? ChronoUnit.HOURS : grain < 8 ? ChronoUnit.DAYS : ChronoUnit.WEEKS;
    return new Share(grain == 9 ? null : TimePeriod.containing(time, unit, ZoneOffset.UTC));
  }

  private List<String> inputOf(Share share) {
    return HOURS.stream().filter(share::holds).flatMap(hour -> inputs.get(hour).stream()).toList();
  }

  private List<String> expected() {
    return shares.values().stream().flatMap(List::stream).sorted().toList();
  }

  private void commit(Share share) {
    shares.keySet().removeIf(share::overlaps);
    shares.put(share, inputOf(share));
  }

  /** The rows as a tool finds them that knows nothing of journals. */
  private List<String> found(CrashingDisk on) throws IOException {
    InputListing files = InputListing.list(on, folder + "/sales", true);
    List<String> rows = new ArrayList<>();
    try (RecordReader<Sale> reader =
        new SplitsReader<>(
            new FileSource<Sale>(files, null, Storages.standard().decorated(local -> on)),
            RecordType.of(Sale.class),
            ReadContext.STRICT)) {
      while (reader.next()) {
        rows.add(reader.record().country() + " " + reader.record().item());
      }
    }
    Collections.sort(rows);
    return rows;
  }

  private static boolean succeeds(Tap tap) {
    try {
      tap.run();
      return true;
    } catch (TapException failed) {
      return false;
    }
  }

  private void runAny() throws IOException {
    Share share = anyShare();
    boolean force = random.nextInt(3) == 0;
    history.add("run " + share.period + (force ? " by force" : ""));
    List<Share> wider =
        shares.keySet().stream()
            .filter(other -> share.overlaps(other) && !share.covers(other))
            .toList();
    boolean fails =
        inputOf(share).contains("bad")
            || (!force && wider.stream().anyMatch(other -> !shares.get(other).isEmpty()));
    // A wider share with no rows may hold an empty part, which is enough for a refusal.
    boolean mayFail = fails || (!force && !wider.isEmpty());
    boolean succeeded = succeeds(load(disk, share, force));
    assertThat(succeeded).as("%s", history).isIn(!fails, !mayFail);
    if (succeeded) {
      commit(share);
      assertThat(load(disk, share, false).run().ran()).as("%s", history).isEmpty();
    }
    assertThat(found(disk)).as("%s", history).isEqualTo(expected());
  }

  @ParameterizedTest
  @MethodSource("runSeeds")
  void intervalsNeverOverlapAndABackfillGivesABuildFromNothing(int seed) throws IOException {
    start(seed);
    for (int round = 0; round < 14; round++) {
      runAny();
      if (random.nextBoolean()) {
        writeInput(HOURS.get(random.nextInt(HOURS.size())), random.nextInt(4) == 0);
      }
    }
    for (LocalDateTime hour : HOURS) {
      if (inputs.get(hour).contains("bad")) {
        writeInput(hour, false);
      }
    }
    for (int day = 0; day < 4; day++) {
      load(disk, day(day), true).run();
    }
    assertThat(found(disk))
        .as("%s", history)
        .containsExactlyInAnyOrderElementsOf(inputOf(new Share(null)));
    checkTidy(disk, history.toString());
  }

  @ParameterizedTest
  @MethodSource("haltSeeds")
  void aHaltAtAnyStepMovesNoOtherPeriodAndDoublesNoRow(int seed) throws IOException {
    start(seed);
    for (int round = 0; round < 4; round++) {
      runAny();
    }
    Share share = anyShare();
    for (LocalDateTime hour : HOURS) {
      if (share.holds(hour) && random.nextBoolean()) {
        writeInput(hour, false);
      }
    }
    List<String> before = expected();
    commit(share);
    List<String> after = expected();
    List<String> others = after.stream().filter(row -> !shares.get(share).contains(row)).toList();
    boolean halted = true;
    for (int step = 0; halted; step++) {
      String what = history + ", then " + share.period + " halts at step " + step;
      CrashingDisk stopped = disk.snapshot();
      stopped.haltAt(step);
      boolean succeeded = succeeds(load(stopped, share, true));
      halted = stopped.hasHalted();
      if (inBucket) {
        stopped.restart();
      } else {
        stopped.powerCut(step % 2 == 0 ? () -> false : random::nextBoolean);
      }
      List<String> found = found(stopped);
      assertThat(found).as(what).doesNotHaveDuplicates().containsAll(others);
      assertThat(before.containsAll(found) || after.containsAll(found)).as(what).isTrue();
      if (stopped.stat(folder + "/sales/_SUCCESS").isPresent()) {
        assertThat(found).as(what).isIn(succeeded ? after : before, after);
      } else if (step % 3 == 0 && (inBucket || share.period != null)) {
        try (Stream<Sale> rows =
            tap(stopped)
                .read(
                    Pipe.of(Sale.class)
                        .at(folder + (step % 2 == 0 ? "/sales" : "/sal*"))
                        .allowEmpty())) {
          assertThat(rows.map(sale -> sale.country() + " " + sale.item()).sorted().toList())
              .as(what)
              .isIn(before, after);
        }
      }
      load(stopped, share, true).run();
      assertThat(found(stopped)).as(what).isEqualTo(after);
      checkTidy(stopped, what);
    }
  }

  /** Each day's total holds its own rows and those of the total before it. */
  private final class RunningTotal extends TapApp {
    private final CrashingDisk on;
    private final boolean partitioned;

    RunningTotal(CrashingDisk on, boolean partitioned) {
      this.on = on;
      this.partitioned = partitioned;
    }

    @Override
    protected void define(Tap tap) {
      Driver.of(tap).view = local -> storage(on);
      Driver.of(tap).settings.keepBytes(0);
      Pipe<Sale> totals =
          partitioned
              ? sales().partitionBy("country")
              : Pipe.of(Sale.class).at(folder + "/sales/{yyyy-MM-dd}");
      Pipe<Sale> today = Pipe.of(Sale.class);
      new Phase().named("parse").reads(hours()).map(PeriodModelTest::parse).writes(today);
      new Phase().named("total").reads(totals.history(-1, -1)).reads(today).writes(totals);
      tap.named("model").quiet(true).threads(1).every(ChronoUnit.DAYS).produces(totals);
    }

    boolean succeedsFor(int day) {
      try {
        run("--date", day(day).period.toString());
        return true;
      } catch (TapException failed) {
        return false;
      }
    }
  }

  private List<String> total(int last) {
    return IntStream.rangeClosed(0, last)
        .mapToObj(day -> inputOf(day(day)))
        .flatMap(List::stream)
        .toList();
  }

  @ParameterizedTest
  @MethodSource("haltSeeds")
  void aTotalOfItsOwnPastIsAlwaysThatOfABuildFromNothing(int seed) throws IOException {
    start(seed);
    boolean partitioned = seed / 2 % 2 == 0;
    assertThat(new RunningTotal(disk, partitioned).succeedsFor(0)).isTrue();
    Map<Integer, List<String>> published = new HashMap<>(Map.of(0, total(0)));
    for (int round = 0; round < 8; round++) {
      writeInput(HOURS.get(random.nextInt(HOURS.size())), random.nextInt(5) == 0);
      int last = Math.min(published.size(), 3 - random.nextInt(3) * random.nextInt(2));
      if (random.nextBoolean()) {
        int step = random.nextInt(60 * (last + 1));
        history.add("day " + last + " halts at step " + step);
        disk.haltAt(step);
        new RunningTotal(disk, partitioned).succeedsFor(last);
        if (inBucket) {
          disk.restart();
        } else {
          disk.powerCut(random::nextBoolean);
        }
      }
      history.add("run day " + last);
      assertThat(new RunningTotal(disk, partitioned).succeedsFor(last))
          .as("%s", history)
          .isEqualTo(!total(last).contains("bad"));
      for (int day = 0; day <= last && !total(day).contains("bad"); day++) {
        published.put(day, total(day));
      }
      assertThat(found(disk))
          .as("%s", history)
          .containsExactlyInAnyOrderElementsOf(
              published.values().stream().flatMap(List::stream).toList());
    }
  }

  private static Share day(int day) {
    return new Share(
        TimePeriod.containing(
            FIRST.plusDays(day).toInstant(ZoneOffset.UTC), ChronoUnit.DAYS, ZoneOffset.UTC));
  }

  private Pipe<String> hours() {
    return Pipe.of(String.class).at(folder + "/in/{yyyy-MM-dd'T'HH}.txt").allowEmpty();
  }

  private static void parse(String line, TapContext<Sale> context) {
    context.write(new Sale(line.substring(0, 2), "" + Integer.parseInt(line.substring(3))));
  }

  private void checkTidy(CrashingDisk on, String what) {
    assertThat(on.files(folder + "/.sales.tap").keySet())
        .as(what)
        .allMatch(file -> file.contains(".sales.tap/manifest"));
  }
}
