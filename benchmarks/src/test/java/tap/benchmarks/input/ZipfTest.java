package tap.benchmarks.input;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ZipfTest {
  @Test
  void eachRankIsDrawnInInverseProportionToIt() {
    int size = 200;
    int draws = 2_000_000;
    Zipf zipf = new Zipf(size);
    SplittableRandom random = new SplittableRandom(1);
    double[] counts = new double[size];
    for (int i = 0; i < draws; i++) {
      counts[zipf.next(random)]++;
    }
    double harmonic = IntStream.rangeClosed(1, size).mapToDouble(rank -> 1.0 / rank).sum();
    for (int rank = 1; rank <= size; rank++) {
      double expected = draws / harmonic / rank;
      assertThat(counts[rank - 1]).isCloseTo(expected, within(5 * Math.sqrt(expected)));
    }
  }
}
