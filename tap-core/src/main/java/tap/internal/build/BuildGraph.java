package tap.internal.build;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tap.internal.build.PhaseResult.Status;
import tap.internal.build.input.PlainInputs;
import tap.internal.build.manifest.Build;
import tap.internal.build.manifest.InputState;
import tap.internal.build.manifest.Manifest;
import tap.internal.build.manifest.Tally;
import tap.internal.build.resolve.FileInput;
import tap.internal.build.resolve.Input;
import tap.internal.build.resolve.VersionedInput;
import tap.internal.commit.Inspection;
import tap.internal.commit.OutputLocation;
import tap.internal.commit.Periods;
import tap.internal.exec.lowering.Explanation;
import tap.internal.files.InputListing;
import tap.internal.plan.Dataset;
import tap.internal.plan.Location;
import tap.internal.plan.Stage;
import tap.internal.plan.Step;
import tap.internal.storage.Storages;

/** The graph of one pass: its nodes, and what each of them reads. */
final class BuildGraph {
  private final RunContext context;
  private final List<Node> nodes;
  private final PlainInputs plain;
  private final List<Node> checks = new ArrayList<>();
  private final Set<Node> feedingChecks = new LinkedHashSet<>();
  private final Map<Dataset, Node> producers = new HashMap<>();
  private final Lineage lineage;

  BuildGraph(RunContext context, List<Node> nodes) {
    this.context = context;
    this.nodes = nodes;
    this.lineage = new Lineage(context, nodes, checks);
    this.plain =
        new PlainInputs(
            context.settings().storages(), context.digests(), context.settings().dryRun());
    for (Node node : nodes) {
      for (Dataset input : node.stage.inputs()) {
        Node producer = producers.get(input);
        if (producer != null) {
          node.producers.add(producer);
          producer.consumers.add(node);
        }
      }
      for (Dataset output : node.stage.outputs()) {
        producers.put(output, node);
      }
    }
    for (Dataset verdict : context.plan().checks()) {
      Node check = producers.get(verdict);
      if (check != null) {
        checks.add(check);
        collectAncestors(check, feedingChecks);
      }
    }
  }

  private static void collectAncestors(Node node, Set<Node> found) {
    Deque<Node> pending = new ArrayDeque<>(List.of(node));
    while (!pending.isEmpty()) {
      Node next = pending.pop();
      if (found.add(next)) {
        pending.addAll(next.producers);
      }
    }
  }

  /** Returns the stages that must succeed before anything is published. */
  List<Node> checks() {
    return checks;
  }

  /** Returns whether a node is a check, or one that a check needs. */
  boolean feedsCheck(Node node) {
    return feedingChecks.contains(node);
  }

  /** Returns a node and all that it builds on. */
  Set<Node> withAncestors(Node node) {
    Set<Node> ancestors = new LinkedHashSet<>();
    collectAncestors(node, ancestors);
    return ancestors;
  }

  /** Returns the storages as a node is to see them: with its producers' staged outputs in place. */
  Storages storagesFor(Node node) throws IOException {
    Storages storages = context.settings().storages();
    for (Node producer : new LinkedHashSet<>(node.producers)) {
      if (producer.staged != null) {
        storages = producer.staged.preview(storages);
      }
    }
    return storages;
  }

  /** Lists a node's inputs that hold outputs of this run. Call it once their producers have run. */
  void listLateInputs(Node node) throws IOException {
    for (Dataset input : node.stage.inputs()) {
      Map<String, Manifest> own = new HashMap<>();
      for (Dataset output : input.after()) {
        Node producer = producers.get(output);
        if (producer != null
            && producer.staged != null
            && !(input.location() instanceof Location.Files)) {
          throw unpublished(node, input.name());
        }
        if (producer != null && producer.holds(output)) {
          int index = producer.indexOf(output);
          own.put(
              producer.places.get(index).path(),
              requireNonNull(producer.inspections.get(index).manifest()));
        }
      }
      if (!input.after().isEmpty()) {
        plain.listAfter(input, storagesFor(node), own);
      }
    }
    for (Node producer : node.producers) {
      for (OutputLocation place :
          producer.staged == null ? List.<OutputLocation>of() : producer.places) {
        for (String path : node.definition.files()) {
          String opened =
              context.settings().storages().of(path).real(InputListing.globBase(path)) + "/";
          if (opened.startsWith(place.path() + "/") || place.path().startsWith(opened)) {
            throw unpublished(node, path);
          }
        }
      }
    }
  }

  private static IOException unpublished(Node node, String what) {
    return new IOException(
        "A check needs "
            + node.stage.name()
            + ", which reads "
            + what
            + " by its name, but that is written only once all checks have passed. Give the phase the pipe that"
            + " writes it instead.");
  }

  RunContext context() {
    return context;
  }

  List<Node> nodes() {
    return nodes;
  }

  boolean hasSettledNode() {
    for (Node node : nodes) {
      if (node.isSettled()) {
        return true;
      }
    }
    return false;
  }

  Lineage lineage() {
    return lineage;
  }

  PlainInputs plain() {
    return plain;
  }

  @Nullable Node producer(Dataset dataset) {
    return producers.get(dataset);
  }

  /**
   * Holds a node's outputs against their manifests. One that must be refused stops the run here.
   */
  List<Inspection> inspect(Node node) throws IOException {
    List<Inspection> inspections =
        context.committer(node.places).inspect(!context.settings().dryRun());
    for (Inspection found : inspections) {
      if (found.manifest() != null) {
        for (Build build : found.manifest().upstream()) {
          lineage.remember(build);
        }
      }
    }
    if (node.stage.isDated() && !context.settings().forces(node.stage)) {
      for (OutputLocation place : node.places) {
        if (place.period() != null) {
          Periods.refuseLoss(place, true);
        }
      }
    }
    return inspections;
  }

  /** Returns a node's inputs as they are now: its datasets, then the files it declares. */
  List<Input> inputs(Node node) throws IOException {
    List<Input> inputs = new ArrayList<>();
    for (Dataset dataset : node.stage.inputs()) {
      inputs.addAll(inputsOf(dataset));
    }
    inputs.addAll(declared(node));
    return inputs;
  }

  List<Input> inputsOf(Dataset dataset) throws IOException {
    Node producer = producers.get(dataset);
    return producer == null
        ? plain.of(dataset)
        : List.of(new VersionedInput(produced(producer, dataset)));
  }

  /** Returns the paths that a node's code opens itself. Ask only once its producers are settled. */
  List<FileInput> declared(Node node) throws IOException {
    boolean mayBeProduced = !node.definition.code().files().isEmpty();
    for (Step step : node.stage.steps()) {
      mayBeProduced |= !step.after().isEmpty();
    }
    List<FileInput> declared = new ArrayList<>();
    for (String path : node.definition.files()) {
      declared.add(plain.declared(path, mayBeProduced ? node.stage.name() : ""));
    }
    return declared;
  }

  private static InputState produced(Node producer, Dataset dataset) throws IOException {
    int index = producer.indexOf(dataset);
    OutputLocation place = producer.places.get(index);
    String content = producer.build == null ? "" : producer.build.contents().get(index);
    boolean named = place.shape() != OutputLocation.Shape.INTERMEDIATE;
    String path = named ? place.storage().absolute(place.label()) : "";
    return InputState.of(InputState.Kind.PHASE, dataset.name(), path, content);
  }

  /** Returns the result of a stage that did not start. */
  PhaseResult resultOfIdle(Stage stage) {
    Node node = producers.get(stage.outputs().get(0));
    Status status = Status.NOT_RUN;
    if (node != null && node.state == Node.State.FRESH) {
      status = Status.SKIPPED;
    } else if (node != null && node.state == Node.State.STALE && context.settings().dryRun()) {
      status = Status.WOULD_RUN;
    }
    return new PhaseResult(
        stage.name(),
        status,
        node == null ? Node.STOPPED : node.reason,
        node != null && node.build != null && status == Status.SKIPPED
            ? node.build.tally()
            : Tally.NONE,
        Map.of(),
        0,
        0,
        context.settings().clock().instant(),
        Duration.ZERO,
        false,
        null,
        context.settings().explain() ? Explanation.ofInputs(stage) : List.of());
  }
}
