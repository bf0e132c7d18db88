package tap.internal.plan;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import tap.internal.fields.FieldAnalysis;
import tap.spi.FieldUse;
import tap.type.BoundKey;
import tap.type.Field;
import tap.type.Kind;
import tap.type.RecordType;

/**
 * Which fields of its datasets a stage needs, worked out from its output back to its inputs. The
 * other fields may be left blank wherever records are read, shuffled, indexed or stored.
 */
public final class FieldNeeds {
  private static final FieldAnalysis ANALYSIS = FieldAnalysis.INSTANCE;

  private final Map<Dataset, FieldUse> ofDatasets = new HashMap<>();
  private final IdentityHashMap<Step, Map<Dataset, FieldUse>> ofInputs = new IdentityHashMap<>();
  private final IdentityHashMap<Step, FieldUse> ofShuffles = new IdentityHashMap<>();

  public FieldNeeds(Stage stage) {
    ofDatasets.put(stage.last().output(), stage.outputUse());
    for (int i = stage.steps().size() - 1; i >= 0; i--) {
      Step step = stage.steps().get(i);
      Map<Dataset, FieldUse> own = new HashMap<>();
      List<FieldUse> uses = ofInputs(step, of(step.output()));
      for (int input = 0; input < uses.size(); input++) {
        add(own, step.inputs().get(input).dataset(), uses.get(input));
      }
      for (Dataset whole : step.needs().subList(uses.size(), step.needs().size())) {
        add(own, whole, FieldUse.ALL);
      }
      for (Map.Entry<Dataset, FieldUse> input : own.entrySet()) {
        add(ofDatasets, input.getKey(), input.getValue());
      }
      ofInputs.put(step, own);
    }
  }

  /** A pipe with rejects is read whole, so that the same records are bad for all its readers. */
  private static void add(Map<Dataset, FieldUse> uses, Dataset dataset, FieldUse use) {
    FieldUse all = dataset.skipsBadRecords() ? FieldUse.ALL : use;
    uses.put(
        dataset, FieldAnalysis.fitted(all.plus(uses.getOrDefault(dataset, all)), dataset.type()));
  }

  /** What all the stage's steps together need of a dataset. */
  public FieldUse of(Dataset dataset) {
    return ofDatasets.getOrDefault(dataset, FieldUse.ALL);
  }

  /** What one of the stage's steps needs of a dataset, whichever of its shortcuts it takes. */
  public FieldUse of(Step step, Dataset dataset) {
    return ofInputs.getOrDefault(step, Map.of()).getOrDefault(dataset, of(dataset));
  }

  /** What is needed of the records that a step's mappers write to its shuffle. */
  public FieldUse ofShuffle(Step step) {
    return ofShuffles.getOrDefault(step, FieldUse.ALL);
  }

  private List<FieldUse> ofInputs(Step step, FieldUse output) {
    if (step.uses() != null) {
      List<FieldUse> declared = step.uses().ofInputs(output, ANALYSIS);
      if (declared.size() != step.inputs().size()) {
        throw new IllegalStateException(
            step.name() + " has " + step.inputs().size() + " inputs, but declares " + declared);
      }
      return declared;
    } else if (step.maxRejects() >= 0 || !step.shortcuts().isEmpty()) {
      return Collections.nCopies(step.inputs().size(), FieldUse.ALL);
    }
    FieldUse mapped = output;
    if (step.grouping() != null) {
      mapped = ofShuffle(step.grouping(), output);
      ofShuffles.put(step, mapped);
    }
    List<FieldUse> uses = new ArrayList<>();
    for (Step.Input input : step.inputs()) {
      uses.add(
          input.mapper() == null ? mapped : ofCode(input.mapper(), input.dataset().type(), mapped));
    }
    return uses;
  }

  private static FieldUse ofShuffle(Grouping grouping, FieldUse output) {
    RecordType<?> type = grouping.type();
    if (type.kind() != Kind.RECORD) {
      return FieldUse.ALL;
    }
    FieldUse use = output;
    if (grouping.aggregation() != null) {
      use = ofAggregate(grouping.aggregation().aggregator(), type);
    } else if (grouping.reducer() != null) {
      use = ofCode(grouping.reducer(), type, output);
    }
    for (BoundKey<?, ?> key : Arrays.asList(grouping.key(), grouping.order())) {
      use = key == null ? use : use.plus(ANALYSIS.of(key));
    }
    // A combiner may get what it has written.
    for (FieldUse before = null; grouping.combiner() != null && !use.equals(before); ) {
      before = use;
      use = use.plus(ofCode(grouping.combiner(), type, use));
    }
    return FieldAnalysis.fitted(use, type);
  }

  private static FieldUse ofAggregate(Recipe<Aggregator> recipe, RecordType<?> type) {
    if (!(recipe instanceof UserCode<?> code)) {
      return FieldUse.ALL;
    }
    List<RecordType<?>> arguments = List.of(RecordType.any(), type);
    return ANALYSIS.of(code.entryPoint(), code.code().get(0), arguments, FieldUse.ALL).get(1);
  }

  private static FieldUse ofCode(Recipe<?> recipe, RecordType<?> input, FieldUse output) {
    return input.kind() == Kind.RECORD && recipe instanceof UserCode<?> code
        ? ANALYSIS.of(code.entryPoint(), code.code().get(0), List.of(input), output).get(0)
        : FieldUse.ALL;
  }

  /**
   * The same stages, where an intermediate between a library's steps holds only the fields that
   * later stages need.
   */
  static List<Stage> narrowed(List<Stage> stages, List<Dataset> targets) {
    Map<Dataset, FieldUse> needed = new HashMap<>();
    for (Stage stage : stages) {
      Dataset output = stage.last().output();
      if (stage.last().uses() != null
          && output.location() instanceof Location.Intermediate
          && passesRecordsOn(stage)) {
        needed.put(output, FieldUse.NONE);
      }
    }
    needed.keySet().removeAll(new HashSet<>(targets));
    List<Stage> narrowed = new ArrayList<>(stages);
    for (int i = stages.size() - 1; i >= 0 && !needed.isEmpty(); i--) {
      Stage stage =
          stages
              .get(i)
              .withOutputUse(needed.getOrDefault(stages.get(i).last().output(), FieldUse.ALL));
      FieldNeeds needs = null;
      for (Dataset input : stage.inputs()) {
        if (needed.containsKey(input)) {
          needs = needs == null ? new FieldNeeds(stage) : needs;
          add(needed, input, needs.of(input));
        }
      }
      narrowed.set(i, stage);
    }
    return narrowed;
  }

  /**
   * Whether a stage's output holds records of its inputs. Only then is it worth analysing later
   * stages while planning, which a run with nothing to do pays for as well.
   */
  private static boolean passesRecordsOn(Stage stage) {
    for (Dataset input : stage.inputs()) {
      if (input.type().isPlainClass() && holds(stage.last().output().type(), input.type(), 3)) {
        return true;
      }
    }
    return false;
  }

  private static boolean holds(RecordType<?> outer, RecordType<?> inner, int depth) {
    boolean holds = outer.javaClass() == inner.javaClass();
    for (Field field : depth == 0 ? List.<Field>of() : outer.fields()) {
      holds = holds || holds(field.type(), inner, depth - 1);
    }
    return holds;
  }
}
