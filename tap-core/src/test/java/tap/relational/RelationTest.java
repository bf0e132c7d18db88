package tap.relational;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import tap.Pipe;
import tap.RunReport;
import tap.Tap;
import tap.type.Key;
import tap.type.Pair;

class RelationTest extends RelationFixture {
  record Event(String user, long cents) {}

  record Narrow(int cents) {}

  @Test
  void aFilterJoinAndSumAreOnePhaseWithRecognisableNames() {
    Pipe<Event> totals = Pipe.of(Event.class).at(folder.resolve("totals").toString());
    of(Event.class, new Event("a", 2), new Event("a", 3), new Event("a", -1), new Event("b", 1))
        .filter(e -> e.cents() > 0)
        .join(of(String.class, "a"), Event::user, s -> s, Event.class, (e, s) -> e)
        .groupBy(Event::user)
        .aggregate(Aggregates.sumLong(Event::cents), Event.class, Event::new)
        .writes(totals);
    Tap tap = tap().produces(totals);
    RunReport plan = tap.dryRun(true).run();
    assertThat(plan.wouldRun())
        .containsExactly("filter Event > join Event with String > sum of Event");
    assertThat(plan.toString()).containsPattern("RelationTest\\.java:\\d+");
    assertThat(tap.dryRun(false).run().ran()).isEqualTo(plan.wouldRun());
    assertThat(tap.run().ran()).isEmpty();
    assertThat(rows(tap, Relation.of(totals))).containsExactly(new Event("a", 5));
  }

  @Test
  void aPhaseThatOnlyWritesIsNamedAfterItsOutput() {
    Tap tap = tap().date("2026-03-01").dryRun(true);
    for (String path :
        List.of(
            "a/{yyyy/MM/dd}", "b-{yyyy-MM-dd}.avro", "c/day={yyyy-MM-dd}", "d/{yyyy-MM-dd}.avro")) {
      tap.write(of(Event.class), Pipe.of(Event.class).at(folder + "/" + path));
    }
    assertThat(tap.run().wouldRun())
        .containsExactly("write a", "write b.avro", "write c", "write d");
  }

  @Test
  void aRelationUsedTwiceIsComputedOnce() {
    Relation<Integer> counted =
        of(Integer.class, 1, 2, 3)
            .process(
                Integer.class,
                (n, out) -> {
                  out.count("calls", 1);
                  out.write(n);
                });
    Pipe<Integer> first = Pipe.of(Integer.class).at(folder.resolve("first").toString());
    Pipe<Integer> second = Pipe.of(Integer.class).at(folder.resolve("second").toString());
    counted.writes(first);
    counted.join(counted, a -> a, b -> b, Integer.class, Integer::sum).writes(second);
    Tap tap = tap().produces(first, second);
    assertThat(tap.run().counter("calls")).isEqualTo(3);
    assertThat(rows(tap, Relation.of(second))).containsExactlyInAnyOrder(2, 4, 6);
  }

  @Test
  void aSortHoldsAcrossPartsAndOrdersWhatFollows() throws IOException {
    Relation<Long> sorted =
        numbers(Rewrites.ALL, LongStream.range(0, 2000).map(n -> n * 769 % 2000))
            .sortBy(Key.<Long>whole().descending());
    Pipe<Long> output = Pipe.of(Long.class).at(folder.resolve("sorted").toString());
    sorted.writes(output);
    Tap tap = tap().splitSize(1500);
    assertThat(rows(tap, Relation.of(output)))
        .isEqualTo(LongStream.range(0, 2000).mapToObj(n -> 1999 - n).toList());
    assertThat(folder.resolve("sorted/part-00001.avro")).exists();
    assertThat(rows(tap, sorted.take(3))).containsExactly(1999L, 1998L, 1997L);
    assertThat(rows(tap, sorted.numbered()))
        .isEqualTo(LongStream.range(0, 2000).mapToObj(n -> Pair.of(n, 1999 - n)).toList());
  }

  @Test
  void numberingTellsFilesOfOneNameApart() throws IOException {
    for (String day : List.of("1", "2", "3")) {
      Path logs = Files.createDirectories(folder.resolve("logs").resolve(day));
      Files.writeString(logs.resolve("log.txt"), day.equals("2") ? "" : day + "a\n" + day + "b\n");
    }
    Relation<String> lines = Relation.of(Pipe.of(String.class).at(folder + "/logs/*/log.txt"));
    assertThat(rows(lines.numbered(String.class, (n, line) -> n + ":" + line)))
        .containsExactly("0:1a", "1:1b", "2:3a", "3:3b");
  }

  @Test
  void aSampleDependsOnItsSeedAndNotOnTheMachine() throws IOException {
    Relation<Long> numbers = numbers(Rewrites.ALL, LongStream.range(0, 10_000));
    List<Long> sample = rows(tap().splitSize(8000).threads(1), numbers.sample(0.1, 7));
    assertThat(sample).hasSizeBetween(880, 1120).isSorted();
    assertThat(rows(tap().splitSize(8000).threads(3).memory(9000), numbers.sample(0.1, 7)))
        .isEqualTo(sample);
    assertThat(rows(tap().splitSize(8000), numbers.sample(0.1, 8))).isNotEqualTo(sample);
    assertThat(rows(numbers.map(Long.class, n -> 1L).sample(0.5, 7))).hasSizeBetween(4800, 5200);
  }

  @Test
  void nullIsARecordInSetsAndNoRecordsInFlatMap() {
    Relation<String> left = of(String.class, null, null, "a");
    assertThat(rows(left.intersectionAll(of(String.class, null, "b"))))
        .containsExactly((String) null);
    assertThat(rows(left.flatMap(String.class, s -> s == null ? null : List.of(s, s))))
        .containsExactly("a", "a");
  }

  @Test
  void windowsAlignBeforeTheEpochAndNeedATime() {
    Windows<Instant> windows =
        Windows.sliding(Duration.ofSeconds(5), Duration.ofSeconds(2), t -> t);
    Relation<Instant> times = of(Instant.class, Instant.ofEpochSecond(0, -1), Instant.EPOCH);
    assertThat(rows(times.groupBy(windows).count()))
        .extracting(
            counted ->
                List.of(
                    counted.first().start().getEpochSecond(),
                    counted.first().end().getEpochSecond(),
                    counted.second()))
        .containsExactlyInAnyOrder(List.of(-4L, 1L, 2L), List.of(-2L, 3L, 2L), List.of(0L, 5L, 1L));
    assertThatThrownBy(() -> rows(of(Instant.class, (Instant) null).groupBy(windows).count()))
        .hasMessageContaining("a record has no time");
  }

  @Test
  void mistakesAreRefusedWithTheirLine() {
    Relation<Event> events = of(Event.class);
    Duration hour = Duration.ofHours(1);
    assertRefused(() -> events.project("user, cent")).hasMessageContaining("has no field cent");
    assertRefused(() -> events.project(Narrow.class)).hasMessageContaining("Use map to convert it");
    assertRefused(() -> events.sortBy("time desc")).hasMessageContaining("has no field time");
    assertRefused(() -> events.sample(10, 1)).hasMessageContaining("from 0 to 1");
    assertRefused(() -> events.take(-1)).hasMessageContaining("0 or more");
    assertRefused(() -> events.map(Thread.class, e -> null)).hasMessageContaining("cannot store");
    assertRefused(() -> events.project("user").union(events.project("cents")))
        .hasMessageContaining("Map or project them to one type");
    assertRefused(() -> Windows.<Instant>tumbling(Duration.ZERO, t -> t))
        .hasMessageContaining("above 0");
    assertRefused(() -> Windows.<Instant>sliding(hour, hour.plus(hour), t -> t))
        .hasMessageContaining("Use a shorter step");
    assertRefused(() -> Windows.<Instant>sliding(hour, Duration.ofMillis(1), t -> t))
        .hasMessageContaining("Use a longer step");
  }

  @Test
  void aLambdaThatCannotBeCopiedIsRefusedBeforeTheRun() {
    Path captured = folder;
    assertRefused(() -> rows(of(String.class).filter(captured::endsWith)))
        .hasMessageContaining("not Serializable");
  }
}
