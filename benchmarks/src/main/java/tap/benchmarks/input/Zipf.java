package tap.benchmarks.input;

import java.util.SplittableRandom;

/** Draws ranks from 0 by Zipf's law with exponent 1, in constant time (Vose's alias method). */
final class Zipf {
  private final double[] keep;
  private final int[] alias;

  Zipf(int size) {
    keep = new double[size];
    alias = new int[size];
    double harmonic = 0;
    for (int rank = 1; rank <= size; rank++) {
      harmonic += 1.0 / rank;
    }
    for (int i = 0; i < size; i++) {
      keep[i] = size / (harmonic * (i + 1));
    }
    // Weights fall with rank, so one sweep from each end pairs every light column with a heavy one.
    int heavy = 0;
    while (heavy + 1 < size && keep[heavy + 1] >= 1) {
      heavy++;
    }
    for (int light = size - 1; light > 0; light--) {
      while (heavy > 0 && (heavy >= light || keep[heavy] < 1)) {
        heavy--;
      }
      alias[light] = heavy;
      keep[heavy] -= 1 - keep[light];
    }
  }

  int next(SplittableRandom random) {
    int column = random.nextInt(keep.length);
    return random.nextDouble() < keep[column] ? column : alias[column];
  }
}
