package tap;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tap.internal.exec.reuse.KeptFolder;

/** Which files a rebuild reads. That its rows are right is the model test's job too. */
class ReuseTest extends PipelineFixture {
  static class Parse extends BaseMapper<String, Item> {
    @Override
    public void map(String line, TapContext<Item> context) {
      context.count("lines", 1);
      context.write(new Item(line, 1));
    }
  }

  static class Sum extends BaseReducer<Item, Item> {
    @Override
    public void reduce(Iterable<Item> items, TapContext<Item> context) {
      Item sum = new Item("", 0);
      for (Item item : items) {
        sum = new Item(item.key(), sum.value() + item.value());
      }
      context.write(sum);
    }
  }

  private final Map<String, List<String>> files = new TreeMap<>();

  private void put(int number, String... lines) {
    String name = "in/%03d.txt".formatted(number);
    files.put(name, List.of(lines));
    file(name, String.join("\n", lines));
  }

  private void fill(int count) {
    IntStream.range(0, count).forEach(i -> put(2 * i, "all", "all", "k" + i % 7));
  }

  /** Runs, checks the rows and counters, and says what each phase read and reused. */
  private String count(boolean chained, Consumer<Tap> options) {
    Pipe<Item> counts = Pipe.of(Item.class).at(path("out"));
    Phase parse = new Phase().reads(new Pipe<>(path("in"))).map(Parse.class);
    Phase sum = chained ? new Phase().reads(output(Item.class, parse)) : parse;
    sum.groupBy("key").combine(Sum.class).writes(counts);
    Tap tap = tap().produces(counts);
    options.accept(tap);
    RunReport report = tap.run();

    List<String> lines = files.values().stream().flatMap(List::stream).toList();
    List<Item> expected = new ArrayList<>();
    lines.stream()
        .collect(Collectors.groupingBy(line -> line, TreeMap::new, Collectors.counting()))
        .forEach((line, count) -> expected.add(new Item(line, count.intValue())));
    assertThat(rows(Pipe.of(Item.class).at(path("out")))).isEqualTo(expected);
    assertThat(report.counter("lines")).isEqualTo(lines.size());
    return report.ran().stream()
        .map(phase -> report.filesRead(phase) + "+" + report.filesReused(phase))
        .collect(Collectors.joining(" "));
  }

  private String count() {
    return count(false, tap -> {});
  }

  private Path kept() {
    return dir.resolve("work/kept");
  }

  @Test
  void onlyAddedAndChangedFilesAreRead() throws IOException {
    fill(100);
    assertThat(count()).isEqualTo("100+0");
    put(999, "last");
    assertThat(count()).isEqualTo("1+100");
    put(51, "middle");
    assertThat(count()).isEqualTo("1+101");
    put(0, "changed");
    assertThat(count()).isEqualTo("1+101");
    Files.delete(dir.resolve("in/100.txt"));
    files.remove("in/100.txt");
    assertThat(count()).isEqualTo("0+101");
    assertThat(count(false, Tap::force)).isEqualTo("101+0");
  }

  @Test
  void longRunsOfOneValueAreCountedExactly() {
    int number = 0;
    for (int repeats : List.of(63, 64, 99, 1_000, 65_535, 65_536, 140_001)) {
      put(
          number++,
          ("all " + ("k" + repeats + " ").repeat(repeats) + "all ".repeat(repeats)).split(" "));
    }
    assertThat(count()).isEqualTo("7+0");
    assertThat(count(false, tap -> tap.keep(0).force())).isEqualTo("0+0");
  }

  @Test
  void reuseCarriesThroughAMapOnlyPhaseWhenItsPartsAreRenumbered() {
    fill(5);
    assertThat(count(true, tap -> {})).isEqualTo("5+0 5+0");
    put(1, "second");
    assertThat(count(true, tap -> {})).isEqualTo("1+5 1+5");
  }

  @Test
  void damagedWorkIsDoneAgain() throws IOException {
    fill(3);
    count();
    try (Stream<Path> entries = Files.walk(kept())) {
      for (Path entry : entries.filter(Files::isRegularFile).toList()) {
        byte[] bytes = Files.readAllBytes(entry);
        bytes[4] ^= 1;
        Files.write(entry, bytes);
      }
    }
    put(9, "new");
    assertThat(count()).isEqualTo("4+0");
  }

  @Test
  void aFileThatKeepsChangingLeavesNothingBehindAndTheCapHolds() throws IOException {
    fill(20);
    count();
    long size = new KeptFolder(kept()).size();
    for (int i = 0; i < 3; i++) {
      put(0, "version " + i);
      count();
    }
    assertThat(new KeptFolder(kept()).size()).isEqualTo(size);
    put(99, "new");
    count(false, tap -> tap.keep(size / 2));
    assertThat(new KeptFolder(kept()).size()).isBetween(1L, size / 2);
  }

  @Test
  void nothingIsKeptForKeysThatDoNotRepeat() throws IOException {
    put(0, IntStream.range(0, 250_000).mapToObj(i -> "k" + i).toArray(String[]::new));
    assertThat(count()).isEqualTo("0+0");
    assertThat(new KeptFolder(kept()).size()).isLessThan(10_000);
  }

  @Test
  void aMapperThatAsksForItsSplitsRankIsRerunWhenThatChanges() {
    List<List<String>> results = new ArrayList<>();
    for (int number : List.of(5, 1)) {
      put(number, "file " + number);
      MapFunction<String, String> ranked = (line, out) -> out.write(out.splitIndex() + " " + line);
      Phase phase = new Phase().reads(Pipe.of(String.class).at(path("in"))).map(ranked);
      results.add(rows(output(String.class, phase)));
    }
    assertThat(results).containsExactly(List.of("0 file 5"), List.of("0 file 1", "1 file 5"));
  }
}
