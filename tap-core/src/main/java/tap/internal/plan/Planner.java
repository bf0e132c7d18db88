package tap.internal.plan;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import tap.Pipe;
import tap.TimePeriod;
import tap.type.RecordType;

/** Freezes a declaration into a plan, or reports every mistake in it. */
public final class Planner {
  private final Problems problems = new Problems();
  private final Graph graph;
  private final Typing typing;
  private final PipeLocator locator;
  private final Set<PhaseSpec> dated = new HashSet<>();
  private final PhaseNames names;
  private final Map<PipeSpec, Set<Pipe<?>>> pipes = new HashMap<>();
  private final Map<PipeSpec, Dataset> datasets = new HashMap<>();

  private Planner(List<PipeSpec> targets, PipeLocator locator, PhaseNames names) {
    this.names = names;
    this.locator = locator;
    graph = new Graph(targets, locator, problems);
    typing = new Typing(graph, locator, problems);
  }

  /**
   * Plans a run.
   *
   * @param outputs pipes to build, each of which a phase must write
   * @param read pipes of any kind that are about to be read; they end the plan's targets
   * @param required pipes that must be built before anything is published
   * @param fuse false gives each phase a stage of its own, which must not change any row
   * @param names those that the pipeline's earlier plans gave
   * @throws DeclarationException with every mistake
   */
  public static Plan plan(
      String name,
      Class<?> mainClass,
      List<PipeSpec> outputs,
      List<PipeSpec> read,
      List<PipeSpec> required,
      PipeLocator locator,
      boolean fuse,
      PhaseNames names) {
    if (read.isEmpty()) {
      names.forget();
    } else {
      names.give(new Graph(concat(names.outputs, required), locator, new Problems()).phases());
    }
    List<PipeSpec> targets = new ArrayList<>(outputs);
    targets.addAll(read);
    for (PipeSpec pipe : read) {
      if (pipe.rejects != null && !(locator.locate(pipe) instanceof Location.Values)) {
        targets.add(outputs.size(), pipe.rejects);
      }
    }
    boolean checked =
        !required.isEmpty()
            && (read.isEmpty() || new Graph(targets, locator, new Problems()).publishes());
    List<PipeSpec> checks = checked ? required : List.of();
    Planner planner = new Planner(concat(targets, checks), locator, names);
    List<Step> steps = planner.steps(outputs);
    if (read.isEmpty()) {
      locator.replacements().checkAllUsed(planner.graph.pipes());
    }
    List<Dataset> wanted = planner.datasets(targets);
    List<Dataset> verdicts = planner.datasets(checks);
    List<Dataset> whole = concat(wanted, verdicts);
    List<Stage> stages = FieldNeeds.narrowed(Fusion.stages(steps, whole, fuse), whole);
    return locator.interception().plan(new Plan(name, mainClass, stages, wanted, verdicts));
  }

  private static <T> List<T> concat(List<T> first, List<T> second) {
    List<T> both = new ArrayList<>(first);
    both.addAll(second);
    return both;
  }

  /**
   * The record type of a pipe, from what has been declared so far.
   *
   * @throws DeclarationException if nothing tells it
   */
  public static RecordType<?> typeOf(PipeSpec pipe, PipeLocator locator) {
    Planner planner = new Planner(List.of(pipe), locator, new PhaseNames(List.of()));
    RecordType<?> type = planner.typing.of(pipe);
    if (type == null) {
      planner.problems.throwIfAny();
    }
    return Objects.requireNonNull(type);
  }

  private List<Step> steps(List<PipeSpec> outputs) {
    for (PipeSpec output : outputs) {
      if (output.producers.isEmpty() && graph.producer(output) == null && output.path != null) {
        problems.add(
            output.site, output + " is to be produced, but no phase writes it. Add writes(pipe)");
      }
    }
    for (PipeSpec pipe : graph.pipes()) {
      LocationRules.check(pipe, graph, typing.of(pipe), problems);
      pipes.computeIfAbsent(graph.canonical(pipe), unused -> new HashSet<>()).add(pipe.owner);
    }
    names.give(graph.phases());
    List<Step> steps = new ArrayList<>();
    for (PhaseSpec phase : graph.phases()) {
      if (isDated(phase)) {
        dated.add(phase);
      }
      steps.add(step(phase, phase));
    }
    problems.throwIfAny();
    return steps;
  }

  /** The step for a phase, or for one of {@code owner}'s shortcuts or their preparations. */
  private Step step(PhaseSpec phase, PhaseSpec owner) {
    if (phase.reads.isEmpty()) {
      problems.add(phase.site, phase + " has no input. Add reads(pipe)");
    }
    if (phase.mapper != null
        && !phase.reads.isEmpty()
        && phase.reads.stream().allMatch(read -> read.mapper() != null)) {
      problems.add(
          phase.mapper.site(),
          phase.mapper.label("mapper")
              + " would never run, as each input has a mapper of its own. Give it a later phase");
    }
    List<Step.Input> inputs = new ArrayList<>();
    for (PhaseSpec.Read read : phase.reads) {
      var mapper = phase.mapperOf(read);
      inputs.add(
          new Step.Input(
              dataset(read.pipe()),
              mapper == null ? null : mapper.asMapper(typing.of(phase), problems)));
      checkReadable(read.pipe(), phase);
    }
    phase.sides.forEach(side -> checkReadable(side, phase));
    Grouping grouping = GroupingRules.check(phase, typing, problems);
    List<Step.Shortcut> shortcuts = new ArrayList<>();
    for (PhaseSpec.Shortcut shortcut : phase.shortcuts) {
      if (isSound(shortcut, phase)) {
        List<Step> preparations = new ArrayList<>();
        for (PhaseSpec preparation : shortcut.preparations(phase)) {
          preparations.add(step(preparation, phase));
        }
        Step cheaper = step(shortcut.phase(), phase);
        shortcuts.add(
            new Step.Shortcut(
                dataset(shortcut.small()), shortcut.maxBytes(), preparations, cheaper));
      }
    }
    Map<String, String> parameters = new TreeMap<>(owner.parameters);
    parameters.putAll(phase.parameters);
    return new Step(
        names.of(owner),
        owner.site,
        inputs,
        grouping,
        datasets(phase.writes.isEmpty() ? owner.writes : phase.writes),
        datasets(phase.sides),
        datasets(graph.after(phase)),
        parameters,
        List.copyOf(phase.files),
        phase.version,
        phase.fusable,
        shortcuts,
        phase.maxRejects,
        phase.uses);
  }

  private void checkReadable(PipeSpec pipe, PhaseSpec reader) {
    if (graph.producer(pipe) != null
        && graph.location(pipe) instanceof Location.External external
        && external.source() == null) {
      problems.add(reader.site, reader + " reads " + pipe + ", which has no source. Add one");
    }
  }

  private boolean isSound(PhaseSpec.Shortcut shortcut, PhaseSpec owner) {
    PhaseSpec phase = shortcut.phase();
    problems.addAll(phase.problems);
    Set<PipeSpec> available = new HashSet<>(owner.needs());
    boolean sound =
        !phase.groups()
            && phase.writes.isEmpty()
            && phase.shortcuts.isEmpty()
            && available.contains(shortcut.small());
    for (PhaseSpec preparation : shortcut.preparations(owner)) {
      sound &=
          graph.owner(preparation) == owner
              && preparation.writes.size() == 1
              && preparation.shortcuts.isEmpty()
              && available.containsAll(preparation.needs());
      available.addAll(preparation.writes);
    }
    sound &= available.containsAll(phase.needs());
    if (!sound) {
      problems.add(
          phase.site,
          "whenSmall takes one of its owner's inputs, and a map-only phase that has no writes and"
              + " reads only pipes that its owner reads, or intermediates made from those for it"
              + " alone");
    }
    return sound;
  }

  private List<Dataset> datasets(List<PipeSpec> pipes) {
    List<Dataset> list = new ArrayList<>();
    for (PipeSpec pipe : pipes) {
      list.add(dataset(pipe));
    }
    return List.copyOf(list);
  }

  private Dataset dataset(PipeSpec declared) {
    PipeSpec pipe = graph.canonical(declared);
    Dataset dataset = datasets.get(pipe);
    if (dataset == null) {
      // An unknown type has been reported; the stand-in only lets the other checks go on.
      RecordType<?> type = typing.of(pipe);
      dataset =
          new Dataset(
              name(pipe, graph.producer(pipe)),
              type == null ? RecordType.any() : type,
              graph.location(pipe),
              pipes.getOrDefault(pipe, Set.of()),
              graph.rejects(pipe) != null,
              timing(pipe));
      datasets.put(pipe, dataset);
    }
    return dataset;
  }

  private Timing timing(PipeSpec pipe) {
    PeriodLinks periods = graph.periods();
    Location location = graph.location(pipe);
    boolean written = graph.producer(pipe) != null;
    return new Timing(
        isDated(pipe),
        written && location instanceof Location.Files ? locator.datedOutput(pipe) : null,
        periods.earlier(pipe),
        datasets(graph.after(pipe)),
        periods.readsAllPeriods(pipe),
        written || graph.isMisplaced(pipe) ? List.of() : periods.latePaths(pipe, location),
        periods.lateUntil(pipe));
  }

  /** An output whose history is read has rows for each period, whatever they are made from. */
  private boolean isDated(PhaseSpec phase) {
    boolean any = false;
    for (PipeSpec pipe : phase.needs()) {
      any |= isDated(pipe);
    }
    for (PipeSpec pipe : phase.writes) {
      any |= pipe.hasHistory;
    }
    return any;
  }

  private boolean isDated(PipeSpec pipe) {
    PhaseSpec producer = graph.producer(pipe);
    return producer == null ? graph.periods().isDated(pipe) : dated.contains(graph.owner(producer));
  }

  private String name(PipeSpec pipe, @Nullable PhaseSpec producer) {
    Location location = graph.location(pipe);
    if (location instanceof Location.Files files) {
      List<TimePeriod> periods = files.periods();
      return String.join(", ", files.paths())
          + (periods.isEmpty()
              ? ""
              : " (" + periods.get(0) + " to " + periods.get(periods.size() - 1) + ")");
    } else if (location instanceof Location.External external) {
      return external.source() != null
          ? external.source().describe()
          : Objects.requireNonNull(external.sink()).describe();
    } else if (producer == null) {
      return "values in memory";
    }
    int rank = producer.writes.indexOf(pipe);
    return names.of(graph.owner(producer)) + (rank == 0 ? "" : " output " + (rank + 1));
  }
}
