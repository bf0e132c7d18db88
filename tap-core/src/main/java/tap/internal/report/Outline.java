package tap.internal.report;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tap.internal.plan.Dataset;
import tap.internal.plan.Location;
import tap.internal.plan.PathName;
import tap.internal.plan.Plan;
import tap.internal.plan.Stage;
import tap.internal.plan.Step;
import tap.spi.CallSite;

/**
 * What reports show of a plan. It holds none of the user's objects, so a backfill can keep one for
 * each period, and pass them from process to process.
 *
 * @param phases by name, each after those that it reads from
 */
public record Outline(Map<String, Entry> phases) implements Serializable {
  /** The outline of a declaration that was refused. */
  static final Outline NONE = new Outline(Map.of());

  /** A phase, with the names of the steps that were fused into it. */
  record Entry(CallSite site, List<String> steps, List<Data> inputs, List<Data> outputs)
      implements Serializable {}

  /**
   * A dataset as one phase uses it.
   *
   * @param id the same for every use of the dataset
   * @param paths empty unless it is files that the user named
   * @param side whether it is an input that no mapper of the phase reads
   */
  record Data(int id, String name, List<String> paths, boolean intermediate, boolean side)
      implements Serializable {}

  public static Outline of(Plan plan) {
    Map<Dataset, Integer> ids = new HashMap<>();
    Map<String, Entry> phases = new LinkedHashMap<>();
    for (Stage stage : plan.stages()) {
      List<String> steps = new ArrayList<>();
      Set<Dataset> main = new HashSet<>(stage.outputs());
      for (Step step : stage.steps()) {
        steps.add(step.name());
        for (Step.Input input : step.inputs()) {
          main.add(input.dataset());
        }
      }
      phases.put(
          stage.name(),
          new Entry(
              stage.site(),
              steps,
              data(stage.inputs(), main, ids),
              data(stage.outputs(), main, ids)));
    }
    return new Outline(phases);
  }

  private static List<Data> data(
      List<Dataset> datasets, Set<Dataset> main, Map<Dataset, Integer> ids) {
    List<Data> data = new ArrayList<>();
    for (Dataset dataset : datasets) {
      int id = ids.getOrDefault(dataset, ids.size());
      ids.put(dataset, id);
      Location location = dataset.location();
      List<String> paths = location instanceof Location.Files files ? files.paths() : List.of();
      data.add(
          new Data(
              id,
              dataset.name(),
              paths,
              location instanceof Location.Intermediate,
              !main.contains(dataset)));
    }
    return data;
  }

  /** This outline with the phases of another part of the same plan. */
  Outline plus(Outline other) {
    if (other.phases.keySet().containsAll(phases.keySet())) {
      return other;
    }
    // The datasets of two outlines are told apart by their names.
    Map<String, Entry> all = new LinkedHashMap<>(phases);
    all.putAll(other.phases);
    Map<String, Integer> ids = new HashMap<>();
    all.replaceAll(
        (name, entry) ->
            new Entry(
                entry.site(),
                entry.steps(),
                renumber(entry.inputs(), ids),
                renumber(entry.outputs(), ids)));
    return new Outline(all);
  }

  private static List<Data> renumber(List<Data> datasets, Map<String, Integer> ids) {
    List<Data> numbered = new ArrayList<>();
    for (Data data : datasets) {
      int id = ids.getOrDefault(data.name(), ids.size());
      ids.put(data.name(), id);
      numbered.add(new Data(id, data.name(), data.paths(), data.intermediate(), data.side()));
    }
    return numbered;
  }

  /** The name of the phase that has this name, or a step of this name; null if none has. */
  public @Nullable String phaseOf(String name) {
    if (phases.containsKey(name)) {
      return name;
    }
    for (Map.Entry<String, Entry> phase : phases.entrySet()) {
      if (phase.getValue().steps().contains(name)) {
        return phase.getKey();
      }
    }
    return null;
  }

  /** The output that would hold a file or the input that would list it, as "the input logs". */
  Optional<String> claimOn(String file) {
    PathName name = PathName.of(file);
    for (Entry phase : phases.values()) {
      for (Data output : phase.outputs()) {
        for (String path : output.paths()) {
          if (PathName.of(path).holds(name)) {
            return Optional.of("the output " + path);
          }
        }
      }
      for (Data input : phase.inputs()) {
        for (String path : input.paths()) {
          if (PathName.of(path).lists(name)) {
            return Optional.of("the input " + path);
          }
        }
      }
    }
    return Optional.empty();
  }
}
