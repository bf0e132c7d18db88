package tap.internal.plan;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tap.Pipe;
import tap.spi.CallSite;
import tap.spi.FieldUse;
import tap.type.RecordType;

/**
 * What users see as a phase, and the unit of staleness: one step, or a tree of fused steps whose
 * inner datasets are never kept. Stages are compared by identity.
 */
public final class Stage {
  private final String name;
  private final List<Step> steps;
  private final List<Step> withShortcuts = new ArrayList<>();
  private final List<Dataset> inputs;
  private final List<Dataset> datasets;
  private final FieldUse outputUse;

  /** A stage of the given steps, each listed after the steps that it reads from. */
  public Stage(String name, List<Step> steps) {
    this(name, steps, FieldUse.ALL);
  }

  private Stage(String name, List<Step> steps, FieldUse outputUse) {
    this.outputUse = outputUse;
    this.name = name;
    this.steps = List.copyOf(steps);
    Set<Dataset> read = new LinkedHashSet<>();
    Set<Dataset> written = new LinkedHashSet<>();
    for (Step step : steps) {
      read.addAll(step.needs());
      written.addAll(step.outputs());
      withShortcuts.add(step);
      for (Step.Shortcut shortcut : step.shortcuts()) {
        withShortcuts.addAll(shortcut.steps());
        for (Step preparation : shortcut.preparations()) {
          written.add(preparation.output());
        }
      }
    }
    read.removeAll(written);
    inputs = List.copyOf(read);
    read.addAll(written);
    datasets = List.copyOf(read);
  }

  /** Unique in the plan, and the same from run to run. */
  public String name() {
    return name;
  }

  public List<Step> steps() {
    return steps;
  }

  /** The step that writes the stage's outputs. */
  public Step last() {
    return steps.get(steps.size() - 1);
  }

  public CallSite site() {
    return last().site();
  }

  /** Main and side inputs from outside the stage, each once. */
  public List<Dataset> inputs() {
    return inputs;
  }

  public List<Dataset> outputs() {
    return last().outputs();
  }

  /** What the main output must hold of its records. */
  public FieldUse outputUse() {
    return outputUse;
  }

  Stage withOutputUse(FieldUse use) {
    return use.equals(outputUse) ? this : new Stage(name, steps, use);
  }

  /** A stage of one of these steps, and of those that it reads from. */
  Stage upTo(Step end) {
    Set<Dataset> needed = new HashSet<>(end.outputs());
    List<Step> kept = new ArrayList<>();
    for (int i = steps.size() - 1; i >= 0; i--) {
      if (needed.contains(steps.get(i).output())) {
        kept.add(0, steps.get(i));
        needed.addAll(steps.get(i).needs());
      }
    }
    return new Stage(end.name(), kept);
  }

  /** Whether its rows come from an input that differs by period. */
  public boolean isDated() {
    return last().output().timing().dated();
  }

  /** The step of this stage that writes a dataset, or null for one of the stage's inputs. */
  public @Nullable Step producer(Dataset dataset) {
    for (Step step : withShortcuts) {
      if (step.outputs().contains(dataset)) {
        return step;
      }
    }
    return null;
  }

  /** All parameters. In a fused stage each key is followed by the rank of its step. */
  public Map<String, String> parameters() {
    Map<String, String> all = new TreeMap<>();
    for (int i = 0; i < withShortcuts.size(); i++) {
      String suffix = withShortcuts.size() == 1 ? "" : " (step " + (i + 1) + ")";
      for (Map.Entry<String, String> entry : withShortcuts.get(i).parameters().entrySet()) {
        all.put(entry.getKey() + suffix, entry.getValue());
      }
    }
    return all;
  }

  /** The paths that the code opens itself. */
  public List<String> files() {
    return collect(Step::files);
  }

  /** The versions that the steps were given, or null when none has one. */
  public @Nullable String version() {
    List<String> versions =
        collect(step -> step.version() == null ? List.of() : List.of(step.version()));
    return versions.isEmpty() ? null : String.join("\n", versions);
  }

  /** The user's objects and classes, record classes included, in a stable order. */
  public List<Object> code() {
    List<Object> code = new ArrayList<>();
    for (Step step : withShortcuts) {
      for (Step.Input input : step.inputs()) {
        if (input.mapper() != null) {
          code.addAll(input.mapper().code());
        }
      }
      if (step.grouping() != null) {
        code.addAll(step.grouping().code());
      }
    }
    code.addAll(RecordClasses.in(types()));
    return code;
  }

  /** How the steps are wired, grouped and sorted, as text that changes when any of that does. */
  public String keys() {
    StringBuilder text = new StringBuilder();
    for (Step step : withShortcuts) {
      for (Step.Input input : step.inputs()) {
        text.append(input.mapper() == null ? "read " : "map ");
        text.append(datasets.indexOf(input.dataset())).append(' ');
      }
      for (Dataset side : step.sides()) {
        text.append("side ").append(datasets.indexOf(side)).append(' ');
      }
      if (step.grouping() != null) {
        text.append("group ").append(step.grouping().signature()).append(' ');
      }
      for (Step.Shortcut shortcut : step.shortcuts()) {
        text.append("unless ").append(datasets.indexOf(shortcut.small()));
        text.append(" <= ").append(shortcut.maxBytes()).append(' ');
      }
      if (step.maxRejects() >= 0) {
        text.append("reject ").append(step.maxRejects()).append(' ');
      }
      text.append("write ").append(datasets.indexOf(step.output())).append('\n');
    }
    for (Dataset input : inputs) {
      text.append(input.skipsBadRecords() ? "skip bad " + datasets.indexOf(input) + "\n" : "");
    }
    return text.append(outputUse.isAll() ? "" : "keep " + outputUse + "\n").toString();
  }

  /** The structure of every record type that the stage reads, shuffles or writes. */
  public String schemas() {
    StringBuilder text = new StringBuilder();
    for (RecordType<?> type : types()) {
      text.append(type.signature()).append('\n');
    }
    return text.toString();
  }

  /**
   * What to fingerprint in place of an object that user code holds. A pipe counts by its role in
   * this stage: its contents are tracked as an input or output, and its identity is arbitrary.
   */
  public Object standIn(Object value) {
    if (!(value instanceof Pipe<?> pipe)) {
      return value;
    }
    for (int i = 0; i < datasets.size(); i++) {
      if (datasets.get(i).pipes().contains(pipe)) {
        return "pipe " + i;
      }
    }
    return "another pipe";
  }

  private List<RecordType<?>> types() {
    List<RecordType<?>> types = new ArrayList<>();
    for (Dataset dataset : datasets) {
      types.add(dataset.type());
    }
    types.addAll(collect(step -> step.grouping() == null ? List.of() : step.grouping().types()));
    return types;
  }

  private <T> List<T> collect(Function<Step, List<T>> part) {
    List<T> all = new ArrayList<>();
    for (Step step : withShortcuts) {
      all.addAll(part.apply(step));
    }
    return all;
  }

  @Override
  public String toString() {
    return name;
  }
}
