package tap.examples.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tap.Aggregate;
import tap.BaseReducer;
import tap.Partitioning;
import tap.Phase;
import tap.Pipe;
import tap.RunReport;
import tap.Tap;
import tap.TapContext;
import tap.TapException;
import tap.formats.TsvFormat;
import tap.type.Key;

/** What phases promise on every engine. */
abstract class PhaseConformance extends Conformance {
  public record Item(String key, int value) {}

  public record Tagged(String key, int side, String text) {}

  public enum Colour {
    RED,
    GREEN
  }

  public record Keyed(Colour colour, byte[] bytes) {}

  public static final class OneField {
    public long value;
  }

  private static List<Item> items(int count, int keys) {
    Random random = new Random(count);
    return IntStream.range(0, count)
        .mapToObj(i -> new Item("k" + random.nextInt(keys), i))
        .toList();
  }

  private static <T> Pipe<T> output(Class<T> type, Phase phase) {
    Pipe<T> output = Pipe.of(type);
    phase.writes(output);
    return output;
  }

  public static final class Sum extends BaseReducer<Item, Item> {
    @Override
    public void reduce(Iterable<Item> group, TapContext<Item> context) {
      Item total = null;
      for (Item item : group) {
        total = new Item(item.key(), item.value() + (total == null ? 0 : total.value()));
      }
      context.write(total);
    }
  }

  public static final class Count implements Aggregate<Object, Long, Long> {
    @Override
    public Long create() {
      return 0L;
    }

    @Override
    public Long add(Long count, Object record) {
      return count + 1;
    }

    @Override
    public Long merge(Long earlier, Long later) {
      return earlier + later;
    }

    @Override
    public Long finish(Long count) {
      return count;
    }
  }

  @Test
  void aCombinerGivesTheSumsAndASecondRunDoesNothing() {
    List<Item> input = items(2_000, 40);
    Pipe<Item> sums = Pipe.of(Item.class).at(path("sums"));
    new Phase()
        .named("sum")
        .reads(Pipe.from(Item.class, input))
        .groupBy("key")
        .combine(Sum.class)
        .reduce(Sum.class)
        .writes(sums);

    assertThat(scattered(1_500).produces(sums).run().ran()).containsExactly("sum");
    assertThat(scattered(1_500).produces(sums).run().skipped()).containsExactly("sum");
    Map<String, Integer> expected = new TreeMap<>();
    input.forEach(item -> expected.merge(item.key(), item.value(), Integer::sum));
    assertThat(rows(scattered(1_500), sums))
        .containsExactlyInAnyOrderElementsOf(
            expected.entrySet().stream().map(e -> new Item(e.getKey(), e.getValue())).toList());
  }

  @Test
  void rangesAreInOrderAcrossPartsAndTiesKeepInputOrder() {
    List<Item> input = items(3_000, 25);
    Phase sort =
        new Phase()
            .reads(Pipe.from(Item.class, input))
            .groupBy("key")
            .sortBy(Key.<Item, Integer>of(item -> item.value() % 3).descending())
            .partition(Partitioning.RANGE);

    Comparator<Item> order =
        Comparator.comparing(Item::key).thenComparing(item -> -(item.value() % 3));
    assertThat(rows(scattered(2_000), output(Item.class, sort)))
        .isEqualTo(input.stream().sorted(order).toList());
  }

  @Test
  void thePartsAreThoseOfTheEmbeddedEngine() throws IOException {
    Map<String, Map<String, String>> parts = new HashMap<>();
    for (String name : List.of("reference", "tested")) {
      Pipe<Item> grouped = Pipe.of(Item.class).at(path(name)).format(new TsvFormat());
      new Phase().reads(Pipe.from(Item.class, items(1_000, 5))).groupBy("key").writes(grouped);
      scattered(700).engine(name.equals("tested") ? engine() : "local").produces(grouped).run();
      parts.put(name, new TreeMap<>());
      try (Stream<Path> files = Files.list(dir.resolve(name))) {
        for (Path file : files.toList()) {
          parts.get(name).put(file.getFileName().toString(), Files.readString(file));
        }
      }
    }
    assertThat(parts.get("tested")).hasSize(9).isEqualTo(parts.get("reference"));
  }

  @Test
  void eachInputHasItsMapperAndASecondarySortPutsOneSideFirst() {
    Pipe<String> orders =
        Pipe.of(String.class).at(file("orders.txt", "a tea\nb jam\na bun\nc egg\n"));
    Pipe<String> names = Pipe.of(String.class).at(file("names.txt", "b Bo\na Al\n"));
    Phase join =
        new Phase()
            .reads(orders, (String line, TapContext<Tagged> out) -> out.write(tagged(line, 1)))
            .reads(names, (String line, TapContext<Tagged> out) -> out.write(tagged(line, 0)))
            .shuffles(Tagged.class)
            .groupBy("key")
            .sortBy("side")
            .reduce(
                (Iterable<Tagged> group, TapContext<String> out) -> {
                  List<String> texts = new ArrayList<>();
                  group.forEach(each -> texts.add(each.text()));
                  out.write(String.join(" ", texts));
                });

    assertThat(rows(scattered(8), output(String.class, join)))
        .containsExactlyInAnyOrder("Al tea bun", "Bo jam", "egg");
  }

  private static Tagged tagged(String line, int side) {
    return new Tagged(line.substring(0, 1), side, line.substring(2));
  }

  @Test
  void furtherOutputsCountersSideInputsAndSettingsWorkOnBothSidesOfAShuffle() {
    Pipe<String> banned = Pipe.of(String.class).at(file("banned.txt", "k0\n"));
    Pipe<Item> kept = Pipe.of(Item.class).at(path("kept")).partitionBy("key");
    Pipe<String> notes = Pipe.of(String.class).at(path("notes.txt"));
    List<Item> input = items(60, 3);
    new Phase()
        .reads(Pipe.from(Item.class, input))
        .dependsOn(banned)
        .set("verb", "dropped")
        .map(
            (Item item, TapContext<Item> out) -> {
              if (out.read(banned).iterator().next().equals(item.key())) {
                out.write(notes, out.get("verb") + " " + item.value());
                out.count("dropped", 1);
              } else {
                out.write(item);
              }
            })
        .shuffles(Item.class)
        .groupBy("key")
        .reduce(
            (Iterable<Item> group, TapContext<Item> out) -> {
              group.forEach(out::write);
              out.write(notes, out.get("greeting"));
              out.count("groups", 1);
            })
        .writes(kept, notes);

    Tap tap = scattered(40).set("greeting", "hello").produces(kept, notes);
    RunReport report = tap.run();

    List<String> expected = new ArrayList<>();
    input.stream()
        .filter(item -> item.key().equals("k0"))
        .forEach(item -> expected.add("dropped " + item.value()));
    assertThat(report.counters())
        .containsOnly(entry("dropped", (long) expected.size()), entry("groups", 2L));
    expected.addAll(List.of("hello", "hello"));
    assertThat(rows(tap, notes)).isEqualTo(expected);
    assertThat(rows(tap, kept))
        .containsExactlyInAnyOrderElementsOf(
            input.stream().filter(item -> !item.key().equals("k0")).toList());
  }

  @Test
  void aMapOnlyPhaseKeepsTheOrderOfManySmallFiles() {
    List<String> expected = new ArrayList<>();
    for (int i = 100; i < 160; i++) {
      file("in/" + i + ".txt", "line\n");
      expected.add(i + ".txt line");
    }
    Phase label =
        new Phase()
            .reads(Pipe.of(String.class).at(path("in")))
            .map(
                (String line, TapContext<String> out) ->
                    out.write(Path.of(out.inputPath()).getFileName() + " " + line));

    assertThat(rows(output(String.class, label))).isEqualTo(expected);
  }

  @Test
  void aGlobalGroupFiresOnEmptyInputAndAnEmptyResultIsValid() {
    Pipe<Item> none = Pipe.from(Item.class, List.of());
    Phase copy = new Phase().reads(none).map((Item item, TapContext<Item> out) -> out.write(item));

    assertThat(rows(output(Long.class, new Phase().reads(none).groupAll().aggregate(new Count()))))
        .containsExactly(0L);
    assertThat(rows(output(Item.class, copy))).isEmpty();
  }

  @Test
  void enumAndByteKeysFromSeveralTasksMeetInOneGroup() {
    List<Keyed> input =
        IntStream.range(0, 8).mapToObj(i -> new Keyed(Colour.GREEN, new byte[] {1, -1})).toList();
    Phase count =
        new Phase()
            .reads(Pipe.from(Keyed.class, input))
            .groupBy("colour, bytes")
            .reduce(
                (Iterable<Keyed> group, TapContext<OneField> out) -> {
                  OneField size = new OneField();
                  group.forEach(each -> size.value++);
                  out.write(size);
                });

    assertThat(rows(scattered(1), output(OneField.class, count)))
        .extracting(size -> size.value)
        .containsExactly(8L);
  }

  @Test
  void aRecordLargerThanTheSortBufferArrivesWhole() {
    List<Item> input = List.of(new Item("x".repeat(3 << 20), 1), new Item("a", 2));
    Phase sort = new Phase().reads(Pipe.from(Item.class, input)).groupBy("value desc");

    assertThat(
            rows(tap().set("mapreduce.task.io.sort.mb", 1), output(Item.class, sort))
                .equals(List.of(input.get(1), input.get(0))))
        .isTrue();
  }

  @Test
  void aFailureShowsTheUsersExceptionAndPositionAndKeepsTheOldOutput() throws IOException {
    Pipe<String> lines = Pipe.of(String.class).at(file("numbers.txt", "1\n2\n"));
    Pipe<String> doubled = Pipe.of(String.class).at(path("doubled.txt"));
    new Phase()
        .named("double")
        .reads(lines)
        .map((String line, TapContext<String> out) -> out.write("" + 2 * Integer.parseInt(line)))
        .writes(doubled);
    tap().produces(doubled).run();
    file("numbers.txt", "1\n2\nthree\n");

    assertThatThrownBy(() -> tap().produces(doubled).run())
        .isInstanceOf(TapException.class)
        .hasMessageContainingAll(
            "double", "numbers.txt, line 3", "\"three\"", "PhaseConformance.java")
        .hasMessageNotContainingAny("org.apache.hadoop", "org.apache.spark", "scala.")
        .hasRootCauseInstanceOf(NumberFormatException.class);
    assertThat(Files.readString(dir.resolve("doubled.txt"))).isEqualTo("2\n4\n");
  }
}
