package tap.testing;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import tap.Tap;
import tap.TapException;
import tap.internal.driver.Driver;
import tap.internal.plan.Interception;
import tap.internal.plan.Location;
import tap.internal.plan.PipeSpec;
import tap.internal.plan.Plan;
import tap.relational.Relation;

/**
 * Runs a pipeline again and again in ways that must not change its rows: with each combiner and
 * aggregate applied in other groupings, with other splits, threads and memory budgets, without
 * fusion, and with values in memory in other orders. It writes none of the pipeline's outputs.
 */
public final class ConsistencyCheck {
  private static final long[] SPLIT_SIZES = {4096, 64, 1};
  private static final long TINY_MEMORY = 16 << 10;
  private static final int SHUFFLES = 3;

  /** The smallest splits are tried only as long as they make no more tasks than about this. */
  private static final int MAX_SPLITS = 200;

  /** The pipeline under test. */
  interface Subject {
    /** Runs it with these options, and gives the rows of each of its results. */
    List<List<?>> rows(Consumer<Tap> options);
  }

  private final Workspace workspace;
  private final Subject subject;
  private double tolerance;
  private boolean reorders = true;

  ConsistencyCheck(Workspace workspace, Subject subject) {
    this.workspace = workspace;
    this.subject = subject;
  }

  /** Lets floating-point numbers differ by at most so much, as sums in another order do. */
  public ConsistencyCheck within(double tolerance) {
    this.tolerance = tolerance;
    return this;
  }

  /** Leaves the input in its order, for a pipeline that is meant to depend on that. */
  public ConsistencyCheck keepingInputOrder() {
    reorders = false;
    return this;
  }

  /**
   * Does the runs.
   *
   * @throws AssertionError that names what was varied and shows the rows that differ
   */
  public void verify() {
    Trial plain = new Trial();
    List<List<RowImage>> expected = plain.rows();
    for (Regrouping regrouping : Regrouping.allFor(plain.plan)) {
      Trial trial = new Trial();
      trial.rewrite = regrouping::apply;
      trial.compare(expected, regrouping.blame());
    }
    for (long size : SPLIT_SIZES) {
      long bytes = Math.max(size, InputSize.of(plain.plan) / MAX_SPLITS);
      compare(
          expected,
          tap -> tap.splitSize(bytes).threads(3),
          "The rows change with splits of "
              + bytes
              + " bytes. Does a mapper carry state from one record to the next?");
    }
    compare(
        expected,
        tap -> tap.memory(TINY_MEMORY).threads(1),
        "The rows change with a tiny memory budget.");
    compare(expected, tap -> tap.fusion(false), "The rows change when phases are not fused.");
    for (int seed = 0; reorders && plain.hasValues && seed <= SHUFFLES; seed++) {
      Trial trial = new Trial();
      Random random = new Random(seed);
      trial.reorder =
          seed == 0 ? Collections::reverse : values -> Collections.shuffle(values, random);
      trial.compare(
          expected,
          "The rows change with the order of the input. If they are meant to, add keepingInputOrder().");
    }
  }

  private void compare(List<List<RowImage>> expected, Consumer<Tap> options, String blame) {
    Trial trial = new Trial();
    trial.options = options;
    trial.compare(expected, blame);
  }

  /** One run from nothing, in which every output is an intermediate. */
  private final class Trial implements Interception {
    final String work = workspace.path(".tap/" + UUID.randomUUID()).toString();
    Consumer<Tap> options = tap -> {};
    UnaryOperator<Plan> rewrite = UnaryOperator.identity();
    Consumer<List<?>> reorder = values -> {};
    Plan plan = new Plan("", Trial.class, List.of(), List.of(), List.of());
    boolean hasValues;

    List<List<RowImage>> rows() {
      return subject.rows(this::setUp).stream().map(RowsAssertion::images).toList();
    }

    private void setUp(Tap tap) {
      Driver.of(tap).interception = this;
      tap.set(Relation.SAMPLE_ALL, true); // Its choice rightly depends on the splits.
      options.accept(tap.workDir(work));
    }

    void compare(List<List<RowImage>> expected, String blame) {
      List<List<RowImage>> actual;
      try {
        actual = rows();
      } catch (TapException e) {
        throw new AssertionError(blame + "\nThat run failed: " + e.getMessage(), e);
      }
      for (int i = 0; i < expected.size(); i++) {
        RowDifference difference = new RowDifference(expected.get(i), actual.get(i), tolerance);
        if (!difference.isEmpty()) {
          throw new AssertionError(blame + "\nAgainst a plain run:" + difference);
        }
      }
    }

    @Override
    public String path(String path) {
      return workspace.resolve(path);
    }

    @Override
    public Location locate(PipeSpec pipe, Location location) {
      if (location instanceof Location.Values given) {
        hasValues = true;
        List<?> values = new ArrayList<>(given.values());
        reorder.accept(values);
        return new Location.Values(values);
      }
      return pipe.producers.isEmpty() ? location : new Location.Intermediate();
    }

    @Override
    public Plan plan(Plan declared) {
      // Reading one of several results plans only a part.
      plan = declared.stages().size() > plan.stages().size() ? declared : plan;
      return rewrite.apply(declared);
    }
  }
}
