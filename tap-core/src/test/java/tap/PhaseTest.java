package tap;

import static org.assertj.core.api.Assertions.assertThat;

import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import tap.type.Key;
import tap.type.RecordType;

class PhaseTest extends PipelineFixture {
  public static class LogRecord {
    String id;
    List<String> comments;
  }

  public static class ReportRecord {
    String id;
    String str;
    int count;

    @Override
    public String toString() {
      return id + " " + str + " " + count;
    }
  }

  public static class CommentMapper extends BaseMapper<LogRecord, ReportRecord> {
    @Override
    public void map(LogRecord log, ReportRecord out, TapContext<ReportRecord> context) {
      for (String comment : log.comments) {
        out.id = log.id;
        out.str = comment;
        out.count = 1;
        context.write(out);
      }
    }
  }

  public static class CountReducer extends BaseReducer<ReportRecord, ReportRecord> {
    @Override
    public void reduce(
        Iterable<ReportRecord> in, ReportRecord out, TapContext<ReportRecord> context) {
      for (ReportRecord record : in) {
        if (out.id == null) {
          RecordUtils.copy(record, out);
        } else {
          out.count++;
        }
      }
      context.write(out);
    }
  }

  static class Sum implements Aggregate<Item, Long, Long> {
    @Override
    public Long create() {
      return 0L;
    }

    @Override
    public Long add(Long sum, Item item) {
      return sum + item.value();
    }

    @Override
    public Long merge(Long earlier, Long later) {
      return earlier + later;
    }

    @Override
    public Long finish(Long sum) {
      return sum;
    }
  }

  private static LogRecord log(String id, String... comments) {
    LogRecord log = new LogRecord();
    log.id = id;
    log.comments = List.of(comments);
    return log;
  }

  @Test
  void plainObjectsGoFromAvroToAvroWithTypesTakenFromTheCode() {
    Pipe<LogRecord> stored = Pipe.of(LogRecord.class).at(path("logs"));
    new Phase()
        .reads(Pipe.from(LogRecord.class, List.of(log("b", "x"), log("a", "y", "x", "y"))))
        .writes(stored);
    tap().produces(stored).run();

    Pipe<ReportRecord> report = new Pipe<>(path("report"));
    new Phase()
        .map(CommentMapper.class)
        .reduce(CountReducer.class)
        .groupBy("id,str")
        .sortBy("count desc")
        .reads(new Pipe<LogRecord>(path("logs")))
        .writes(report);

    assertThat(tap().produces(report).run().ran()).containsExactly("CommentMapper");
    assertThat(rows(report)).map(Object::toString).containsExactly("a x 1", "a y 2", "b x 1");
    assertThat(dir.resolve("report/part-00000.avro")).exists();
    assertThat(dir.resolve("report/_SUCCESS")).exists();
  }

  static class Keeper extends BaseReducer<ReportRecord, ReportRecord> {
    @Override
    public void reduce(
        Iterable<ReportRecord> in, ReportRecord out, TapContext<ReportRecord> context) {
      List<ReportRecord> kept = new ArrayList<>();
      in.forEach(kept::add);
      kept.forEach(context::write);
    }
  }

  static class Reuser extends BaseMapper<String, ReportRecord> {
    @Override
    public void map(String line, ReportRecord out, TapContext<ReportRecord> context) {
      out.id = line;
      for (out.count = 1; out.count <= 3; out.count++) {
        context.write(out);
      }
    }
  }

  @Test
  void objectsMayBeKeptAndWrittenAgain() {
    Phase phase =
        new Phase().reads(Pipe.from(String.class, List.of("k"))).map(Reuser.class).groupBy("id");
    assertThat(rows(output(ReportRecord.class, phase.reduce(Keeper.class))))
        .map(record -> record.count)
        .containsExactly(1, 2, 3);
  }

  static class Hoarder extends BaseMapper<ReportRecord, Integer> {
    private final List<ReportRecord> kept = new ArrayList<>();

    @Override
    public void map(ReportRecord in, TapContext<Integer> context) {
      kept.add(in);
    }

    @Override
    public void cleanup(TapContext<Integer> context) {
      kept.forEach(record -> context.write(record.count));
    }
  }

  @Test
  void fusedPhasesPassSnapshotsAndOnlyFusablePhasesFuse() {
    Pipe<String> input = Pipe.from(String.class, List.of("k"));
    Pipe<ReportRecord> first =
        output(ReportRecord.class, new Phase().reads(input).map(Reuser.class).fusable());
    Pipe<Integer> second =
        output(Integer.class, new Phase().reads(first).map(Hoarder.class).fusable());
    Pipe<Integer> result = Pipe.of(Integer.class).at(path("out"));
    new Phase().reads(second).writes(result);

    assertThat(tap().produces(result).run().ran()).containsExactly("Reuser > Hoarder", "copy");
    assertThat(rows(result)).containsExactly(1, 2, 3);
  }

  public record Place(String city) {}

  public record Visit(Place place, Instant at, String name) {}

  @Test
  void sortsByNestedAndDescendingFieldsAndKeepsNanoseconds() {
    Instant early = Instant.parse("2026-01-01T00:00:00.000000007Z");
    Instant late = early.plusNanos(1);
    List<Visit> sorted =
        List.of(
            new Visit(null, early, "no place"),
            new Visit(new Place("a"), late, "z"),
            new Visit(new Place("a"), early, "y"),
            new Visit(new Place("a"), early, "x"),
            new Visit(new Place("b"), late, "w"));
    List<Visit> input = IntStream.of(4, 2, 0, 3, 1).mapToObj(sorted::get).toList();
    Phase phase =
        new Phase().reads(Pipe.from(Visit.class, input)).groupAll().sortBy("place.city, at desc");
    assertThat(rows(output(Visit.class, phase))).isEqualTo(sorted);
  }

  static class Parse extends BaseMapper<String, Item> {
    @Override
    public void map(String line, TapContext<Item> context) {
      context.write(list(line).get(0));
    }
  }

  @Test
  void eachInputHasItsOwnMapperAndTiesKeepInputOrder() {
    Phase phase =
        new Phase()
            .reads(new Pipe<>(file("in.txt", "a9\nb1\n")), Parse.class)
            .reads(items("a2 b8"))
            .reads(
                Pipe.from(Integer.class, List.of(5)),
                (Integer n, TapContext<Item> context) -> context.write(new Item("a", n)))
            .groupBy("key");
    assertThat(rows(output(Item.class, phase))).isEqualTo(list("a9 a2 a5 b1 b8"));
  }

  @Test
  void furtherOutputsSideInputsCountersAndParameters() {
    Pipe<String> banned = Pipe.from(String.class, List.of("b"));
    Pipe<Item> kept = Pipe.of(Item.class).at(path("kept"));
    Pipe<String> dropped = Pipe.of(String.class).at(path("dropped.txt"));
    Pipe<Item> unused = Pipe.of(Item.class).at(path("unused"));
    new Phase()
        .named("sift")
        .reads(items("a1 b2 c3"))
        .dependsOn(banned)
        .set("factor", 10)
        .map(
            (Item item, TapContext<Item> context) -> {
              if (item.key().equals(context.read(banned).iterator().next())) {
                context.write(dropped, item.key() + context.get("suffix") + context.get("unset"));
              } else {
                context.count("sum", item.value());
                int factor = Integer.parseInt(context.get("factor"));
                context.write(new Item(item.key(), item.value() * factor));
              }
            })
        .writes(kept, dropped, unused);

    RunReport report = tap().set("suffix", "!").produces(kept).run();

    assertThat(report.counters("sift")).isEqualTo(Map.of("sum", 4L));
    assertThat(dir.resolve("dropped.txt")).hasContent("b!null");
    assertThat(rows(Pipe.of(Item.class).at(path("kept")))).isEqualTo(list("a10 c30"));
    assertThat(rows(Pipe.of(Item.class).at(path("unused")))).isEmpty();
  }

  static class Numbering extends BaseMapper<String, String> {
    private int seen;

    @Override
    public void map(String line, TapContext<String> context) {
      context.write(context.inputPath() + " " + context.splitIndex() + " " + ++seen);
    }
  }

  @Test
  void mappersKnowTheirFileAndGetAFreshCopyForEach() {
    String a = file("in/a.txt", "x\ny\n");
    String b = file("in/b.txt", "z\n");
    Phase phase = new Phase().reads(new Pipe<>(path("in"))).map(new Numbering());
    assertThat(rows(output(String.class, phase)))
        .containsExactly(a + " 0 1", a + " 0 2", b + " 1 1");
  }

  @Test
  void aDiamondRunsEachPhaseOnceAndLoopsGetUniqueNames() {
    Pipe<Item> top = output(Item.class, new Phase().reads(items("a1")));
    for (int i = 0; i < 2; i++) {
      Pipe<Item> left = output(Item.class, new Phase().reads(top));
      top = output(Item.class, new Phase().reads(left, top));
    }
    top.at(path("out"));
    List<String> names = List.of("copy", "copy-2", "copy-3", "copy-4", "copy-5");
    assertThat(tap().produces(top).run().ran()).isEqualTo(names);
    assertThat(tap().produces(top).run().skipped()).isEqualTo(names);
    assertThat(rows(top)).isEqualTo(list("a1 a1 a1 a1"));
  }

  @Test
  void aLoopMayMakeThousandsOfFusablePhases() {
    MapFunction<Item, Item> increment = (in, out) -> out.write(new Item(in.key(), in.value() + 1));
    Pipe<Item> pipe = items("a0");
    for (int i = 0; i < 3_000; i++) {
      pipe = output(Item.class, new Phase().reads(pipe).map(increment).fusable());
    }
    assertThat(rows(pipe)).isEqualTo(list("a3000"));
  }

  @Test
  void anInputAtAnOutputsPathWaitsForIt() {
    Pipe<Item> first = Pipe.of(Item.class).at(path("first"));
    Pipe<Item> second = Pipe.of(Item.class).at(path("second"));
    new Phase().named("second").reads(new Pipe<>(path("./first/"))).writes(second);
    new Phase().named("first").reads(items("a1")).writes(first);
    assertThat(tap().produces(second, first).run().ran()).containsExactly("first", "second");
    assertThat(rows(Pipe.of(Item.class).at(path("second")))).isEqualTo(list("a1"));
  }

  @Test
  void onlyTheGlobalGroupFiresOnEmptyInput() {
    assertThat(
            rows(output(Long.class, new Phase().reads(items("")).groupAll().aggregate(new Sum()))))
        .containsExactly(0L);
    assertThat(
            rows(
                output(
                    Long.class, new Phase().reads(items("")).groupBy("key").aggregate(new Sum()))))
        .isEmpty();
    Phase reduced =
        new Phase()
            .reads(items(""))
            .groupAll()
            .reduce(
                (Iterable<Item> all, TapContext<Boolean> out) ->
                    out.write(all.iterator().hasNext()));
    assertThat(rows(output(Boolean.class, reduced))).containsExactly(false);
  }

  @Test
  void equalKeysFormOneGroupUnderTheFirstSpelling() {
    Phase phase =
        new Phase()
            .reads(items("a2 a1 a3"))
            .groupBy((Item item) -> BigDecimal.ONE.setScale(item.value()))
            .aggregate(new Sum(), (BigDecimal key, Long sum) -> key + "=" + sum);
    assertThat(rows(output(String.class, phase))).containsExactly("1.00=6");
  }

  @Test
  void aSpoolGivesASecondPassOverAGroupLargerThanMemory() {
    List<Item> many = IntStream.range(0, 5_000).mapToObj(i -> new Item("k", i)).toList();
    Phase phase =
        new Phase()
            .reads(Pipe.from(Item.class, many))
            .groupBy("key")
            .reduce(
                (Iterable<Item> group, TapContext<Item> context) -> {
                  Spool<Item> spool = context.spool(RecordType.of(Item.class));
                  group.forEach(spool::add);
                  spool.forEach(context::write);
                  spool.forEach(context::write);
                });
    List<Item> twice = new ArrayList<>(many);
    twice.addAll(many);
    assertThat(rows(tap().memory(4096), output(Item.class, phase))).isEqualTo(twice);
  }

  private List<Item> lookedUp(long maxBytes, long memory) {
    Pipe<Item> probes = items("b0 c0 a0");
    Pipe<Item> side = output(Item.class, new Phase().reads(items("a1 b2 a3")).fusable());
    Phase shortcut =
        new Phase()
            .reads(probes)
            .dependsOn(side)
            .map(
                (Item probe, TapContext<Item> context) -> {
                  Key<Item, String> key = Key.of(Item::key);
                  context
                      .lookup(side, key, RecordType.of(Item.class), key)
                      .matches(probe)
                      .forEach(context::write);
                });
    Phase general = new Phase().reads(probes, side).fusable().whenSmall(side, maxBytes, shortcut);
    return rows(tap().memory(memory).force(), output(Item.class, general));
  }

  @Test
  void aShortcutIsTakenOnlyWhenItsInputIsSmallWhateverTheMemory() {
    assertThat(lookedUp(10_000, 1 << 20)).isEqualTo(list("b2 a1 a3"));
    assertThat(lookedUp(10_000, 1)).isEqualTo(list("b2 a1 a3"));
    assertThat(lookedUp(1, 1 << 20)).isEqualTo(list("b0 c0 a0 a1 b2 a3"));
  }

  private static final CyclicBarrier BOTH_RUNNING = new CyclicBarrier(2);

  @Test
  void independentPhasesOverlap() {
    Tap tap = tap().threads(2);
    for (String name : List.of("left", "right")) {
      Pipe<Item> output = Pipe.of(Item.class).at(path(name));
      MapFunction<Item, Item> meet = (item, context) -> BOTH_RUNNING.await(30, TimeUnit.SECONDS);
      new Phase().named(name).reads(items("a1")).map(meet).writes(output);
      tap.produces(output);
    }
    assertThat(tap.run().ran()).containsExactlyInAnyOrder("left", "right");
  }
}
