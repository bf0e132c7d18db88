package tap.relational;

import java.util.Objects;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;
import tap.BaseMapper;
import tap.TapContext;
import tap.TapException;

/** Keeps records at random, from a sequence that the seed and the split's name decide. */
final class RandomSample<T> extends BaseMapper<T, T> {
  private static final long serialVersionUID = 1;

  private final double probability;
  private final long seed;
  private transient @Nullable SplittableRandom random;
  private transient boolean keepsAll;

  RandomSample(double probability, long seed) {
    if (!(probability >= 0 && probability <= 1)) {
      throw TapException.declaration(
          "sample(" + probability + "): give a probability from 0 to 1, such as 0.01 for 1%");
    }
    this.probability = probability;
    this.seed = seed;
  }

  @Override
  public void setup(TapContext<T> context) {
    keepsAll = Boolean.parseBoolean(context.get(Relation.SAMPLE_ALL));
    long mixed = seed;
    String split = context.splitId();
    for (int i = 0; i < split.length(); i++) {
      mixed = new SplittableRandom(mixed).nextLong() + split.charAt(i);
    }
    random = new SplittableRandom(mixed);
  }

  @Override
  public void map(T record, TapContext<T> context) {
    if (keepsAll || Objects.requireNonNull(random).nextDouble() < probability) {
      context.write(record);
    }
  }
}
