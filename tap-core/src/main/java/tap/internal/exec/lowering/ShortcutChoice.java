package tap.internal.exec.lowering;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tap.internal.plan.Dataset;
import tap.internal.plan.Step;

/**
 * Chooses between a step and its shortcuts, which for a join is to choose the side to index.
 *
 * <p>The input that starts from the fewest bytes is tried first. If that would make a large index,
 * the size of the other input after its filters is estimated, and it goes first if it is much
 * smaller. Only the inputs decide, never the machine.
 */
final class ShortcutChoice {
  /** An index of fewer bytes is built in less time than an estimate takes. */
  private static final long CHEAP_BYTES = 2 << 20;

  /** An input that starts from no more is computed, which costs as little as an estimate. */
  private static final long COMPUTED_BYTES = 16 << 20;

  /** What the choice asks about the datasets of a stage. */
  interface Datasets {
    Flow flow(Dataset dataset) throws IOException, InterruptedException;

    /** The dataset as stored records, for which a job is run if need be. */
    Flow stored(Dataset dataset) throws IOException, InterruptedException;

    /** About how many bytes it would take if it were stored, or any number above {@code most}. */
    long estimate(Dataset dataset, long most) throws IOException, InterruptedException;
  }

  /** A shortcut, and the size of the stored records that its small input starts from. */
  private record Candidate(Step.Shortcut shortcut, long bytes) implements Comparable<Candidate> {
    boolean isPrepared() {
      return !shortcut.preparations().isEmpty();
    }

    /** Preparations take a further job, so one that needs them counts as barely small. */
    private long cost() {
      return isPrepared() ? Math.max(bytes, shortcut.maxBytes()) : bytes;
    }

    @Override
    public int compareTo(Candidate other) {
      int order = Long.compare(cost(), other.cost());
      order = order != 0 ? order : Boolean.compare(isPrepared(), other.isPrepared());
      return order != 0 ? order : Long.compare(bytes, other.bytes);
    }
  }

  private final Datasets datasets;

  ShortcutChoice(Datasets datasets) {
    this.datasets = datasets;
  }

  /**
   * The shortcut to take, or null for the step itself. An input that is still to be computed is
   * written out to be measured, but only if it starts from few bytes or is the best candidate: that
   * bounds the cost of finding it too large.
   */
  Step.@Nullable Shortcut choose(Step step) throws IOException, InterruptedException {
    List<Candidate> candidates = new ArrayList<>();
    for (Step.Shortcut shortcut : step.shortcuts()) {
      candidates.add(new Candidate(shortcut, datasets.flow(shortcut.small()).bytes()));
    }
    Collections.sort(candidates);
    if (candidates.size() == 2 && isSmallerAfterFilters(candidates.get(1), candidates.get(0))) {
      Collections.reverse(candidates);
    }
    boolean first = true;
    boolean firstDirect = true;
    for (Candidate candidate : candidates) {
      Step.Shortcut shortcut = candidate.shortcut();
      boolean worthMeasuring =
          (candidate.isPrepared() ? first : firstDirect)
              || candidate.bytes() <= shortcut.maxBytes()
              || datasets.flow(shortcut.small()).isStored();
      if (worthMeasuring && datasets.stored(shortcut.small()).bytes() <= shortcut.maxBytes()) {
        return shortcut;
      }
      first = false;
      firstDirect &= candidate.isPrepared();
    }
    return null;
  }

  private boolean isSmallerAfterFilters(Candidate rival, Candidate favourite)
      throws IOException, InterruptedException {
    Dataset own = rival.shortcut().small();
    Flow flow = datasets.flow(own);
    if (favourite.bytes() <= CHEAP_BYTES
        || (flow.isStored() && rival.bytes() >= favourite.bytes())) {
      return false;
    }
    // The smaller of the two is measured first, which may show that the other need not be.
    if (rival.bytes() <= Math.min(COMPUTED_BYTES, favourite.bytes() / 2)
        && !flow.isStored()
        && datasets.stored(own).bytes() <= CHEAP_BYTES) {
      return true;
    }
    long size = size(favourite);
    long most = Math.min(size / (rival.isPrepared() ? 4 : 2), rival.shortcut().maxBytes());
    if (size <= CHEAP_BYTES) {
      return false;
    } else if (flow.tail() != null || flow.isStored() || rival.bytes() <= COMPUTED_BYTES) {
      return datasets.stored(own).bytes() <= most;
    }
    return datasets.estimate(own, most) <= most && datasets.stored(own).bytes() < size;
  }

  /** About how many bytes its index would hold. */
  private long size(Candidate candidate) throws IOException, InterruptedException {
    Dataset dataset = candidate.shortcut().small();
    if (!datasets.flow(dataset).isStored()
        && candidate.bytes() > 2 * candidate.shortcut().maxBytes()) {
      return candidate.shortcut().maxBytes();
    }
    return datasets.stored(dataset).bytes();
  }
}
