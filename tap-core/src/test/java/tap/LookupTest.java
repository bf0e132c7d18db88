package tap;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tap.type.Key;
import tap.type.RecordType;

/** Lookups by whole numbers of every spread, against a nested loop. */
class LookupTest extends PipelineFixture {
  record Numbered(Long key, int position) {
    int side() {
      return position % 3 - 1;
    }
  }

  private static List<Numbered> draw(Random random, int kind, int count) {
    long[] extremes = {
      Long.MIN_VALUE + kind % 2 * 2L, Integer.MIN_VALUE, Long.MAX_VALUE, -1, 0, 63, 64
    };
    List<Numbered> records = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      long near = random.nextInt(200) - 100L;
      Long key =
          switch (kind) {
            case 0 -> Long.valueOf(near);
            case 1 -> Long.valueOf(near * 1_000_000_007L);
            case 2 -> Long.valueOf(count - i);
            case 3 -> Long.valueOf(Long.MAX_VALUE - 100 + near);
            case 4 -> near < -80 ? null : Long.valueOf(near);
            default -> Long.valueOf(extremes[random.nextInt(extremes.length)]);
          };
      records.add(new Numbered(key, i));
    }
    return records;
  }

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2, 3, 4, 5, 6})
  void matchesComeInInputOrder(int kind) {
    compare(kind, Key.of(Numbered::key), n -> n.key());
    compare(
        kind, Key.of(Numbered::key).then(Key.of(Numbered::side)), n -> n.key() + " " + n.side());
  }

  private void compare(int kind, Key<Numbered, ?> key, Function<Numbered, Object> oracle) {
    Random random = new Random(kind);
    List<Numbered> probes = new ArrayList<>();
    IntStream.rangeClosed(0, 6).forEach(other -> probes.addAll(draw(random, other, 40)));
    for (int size : List.of(0, 1, 300)) {
      List<Numbered> indexed = draw(random, kind, size);
      List<Numbered> expected = new ArrayList<>();
      for (Numbered probe : probes) {
        indexed.stream()
            .filter(n -> Objects.equals(oracle.apply(n), oracle.apply(probe)))
            .forEach(expected::add);
      }
      Pipe<Numbered> side = Pipe.from(Numbered.class, indexed);
      MapFunction<Numbered, Numbered> find =
          (probe, out) -> {
            out.lookup(side, key, RecordType.of(Numbered.class), key)
                .matches(probe)
                .forEach(out::write);
          };
      Phase phase = new Phase().reads(Pipe.from(Numbered.class, probes)).dependsOn(side).map(find);
      Tap tap = tap().splitSize(300).threads(3).memory(kind == 0 ? 4096 : 1 << 24);
      assertThat(rows(tap, output(Numbered.class, phase))).isEqualTo(expected);
    }
  }
}
