package tap.internal.build;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import tap.internal.build.Node.State;
import tap.internal.build.PhaseResult.Status;
import tap.internal.build.input.MissingMarkerException;
import tap.internal.build.manifest.Tally;
import tap.internal.build.resolve.InputReplacedException;
import tap.internal.build.resolve.Reason;
import tap.internal.plan.Dataset;
import tap.internal.plan.Stage;

/**
 * One pass over a pipeline. Each stage is decided once the stages before it are settled, and a
 * stale one starts, on a thread of its own, as soon as its inputs are stored. Every change of a
 * node's state is made here, on the thread of the run:
 *
 * <pre>
 * UNDECIDED -> FRESH, STALE, FAILED or BLOCKED
 * FRESH     -> STALE     a stale node needs its lost intermediate; so too for BUILT
 * STALE     -> RUNNING or BLOCKED
 * RUNNING   -> BUILT, FAILED, STAGED, or STALE if an input was replaced
 * STAGED    -> RUNNING to be published, or BLOCKED if a check does not pass
 * </pre>
 *
 * <p>Until the checks have passed, only the stages that they need run, and those publish nothing
 * but intermediates.
 */
final class Scheduler {
  private final BuildGraph graph;
  private final RunContext context;
  private final Decider decider;
  private final Map<Stage, PhaseResult> results;
  private final boolean isLastPass;
  private final List<Worker> running = new ArrayList<>();
  private final BlockingQueue<Worker> ended = new LinkedBlockingQueue<>();

  /** The ranks of the nodes to look at. Looking at all after each stage would take square time. */
  private final BitSet due = new BitSet();

  /** The ranks of the nodes that have their inputs, and wait for another stage to end. */
  private final BitSet queued = new BitSet();

  private boolean sourcesChecked;
  private boolean checksPassed;

  /** Something that was decided upon has changed, so nothing more starts in this pass. */
  private boolean outdated;

  /** Prepares a pass, which adds to the results of the stages that ran or failed before. */
  Scheduler(BuildGraph graph, Map<Stage, PhaseResult> results, boolean isLastPass) {
    this.graph = graph;
    this.context = graph.context();
    this.decider = new Decider(graph);
    this.results = results;
    this.isLastPass = isLastPass;
  }

  /** Runs the pass. Returns false if another is needed. */
  boolean settle() throws IOException, InterruptedException {
    for (Node node : graph.nodes()) {
      node.inspections = graph.inspect(node);
      due.set(node.rank);
    }
    context.sinks().readStates(context.settings().dryRun());
    try {
      lookAtInputs();
      advance();
      while (!running.isEmpty()) {
        collect(ended.take());
        advance();
      }
      if (context.settings().verify()) {
        verifyFresh();
      }
    } finally {
      stopRunning();
      withhold();
      try {
        graph.plain().close();
      } catch (IOException | RuntimeException e) {
        context.events().notice("Could not close a source: " + e);
      }
    }
    return !outdated;
  }

  /** Recomputes each fresh stage from its stored inputs, or from recomputed ones that are lost. */
  private void verifyFresh() throws IOException, InterruptedException {
    for (Node node : graph.nodes()) {
      if (node.state != State.FRESH || !hasStoredInputs(node)) {
        continue;
      }
      StageBuild build = new StageBuild(graph, node);
      Worker worker = new Worker(build, false, ended);
      context.events().started(node.stage.name(), Verification.REASON);
      running.add(worker);
      worker.start();
      running.remove(ended.take());
      PhaseResult result = Verification.judge(node, build, worker.result());
      results.put(node.stage, result);
      if (worker.result().failure() == null
          && !node.stage.outputs().stream().allMatch(node::holds)) {
        node.staged = build;
        node.inspections = build.inspections();
        node.build = requireNonNull(node.inspections.get(0).manifest()).build();
      } else {
        build.abandon();
      }
      if (result.failure() == null) {
        context.events().finished(result);
      } else {
        context.events().failed(result);
      }
    }
  }

  private boolean hasStoredInputs(Node node) {
    for (Dataset input : node.stage.inputs()) {
      Node producer = graph.producer(input);
      if (producer != null && !producer.holds(input)) {
        return false;
      }
    }
    return true;
  }

  /** A missing input is reported now, not after the stages before its reader have run. */
  private void lookAtInputs() throws InterruptedException {
    for (Node node : graph.nodes()) {
      PhaseResult earlier = results.get(node.stage);
      if (earlier != null && earlier.failure() != null) {
        node.state = State.FAILED;
        continue;
      }
      HeldBackException obstacle = context.settings().heldBack().get(node.stage.name());
      Reason stale = context.settings().staleBecause().get(node.stage.name());
      if (obstacle != null) {
        failUndecided(node, obstacle);
        continue;
      } else if (stale != null) {
        node.state = State.STALE;
        node.reason = stale;
        continue;
      }
      try {
        for (Dataset input : node.stage.inputs()) {
          if (graph.producer(input) == null && input.after().isEmpty()) {
            graph.plain().of(input);
          }
        }
      } catch (IOException | RuntimeException e) {
        failUndecided(node, e);
      }
    }
  }

  private void advance() throws IOException, InterruptedException {
    due.or(queued);
    queued.clear();
    while (!outdated) {
      if (!checksPassed && allChecksPassed()) {
        checksPassed = true;
        due.set(0, graph.nodes().size());
      }
      if (due.isEmpty()) {
        return;
      }
      for (int rank = due.nextSetBit(0); rank >= 0; rank = due.nextSetBit(rank + 1)) {
        due.clear(rank);
        advance(graph.nodes().get(rank));
      }
    }
  }

  private void advance(Node node) throws IOException, InterruptedException {
    State before = node.state;
    if (node.state == State.UNDECIDED || node.state == State.STALE) {
      blockIfCutOff(node);
    }
    if (node.state == State.UNDECIDED && isDecidable(node)) {
      decide(node);
    }
    if (node.state == State.STALE && !node.deliversOnly) {
      demandInputs(node);
    }
    if (node.state == State.STALE || node.state == State.STAGED) {
      if (canStart(node)) {
        start(node);
      } else if (hasReadableInputs(node)) {
        queued.set(node.rank);
      }
    }
    if (node.state != before) {
      changed(node);
    }
  }

  /** Has a node, and those that read from it, looked at again. */
  private void changed(Node node) {
    due.set(node.rank);
    for (Node consumer : node.consumers) {
      due.set(consumer.rank);
    }
  }

  private boolean allChecksPassed() {
    for (Node check : graph.checks()) {
      if (!check.isSettled() && check.state != State.STAGED) {
        return false;
      }
    }
    return true;
  }

  /** Returns whether a node may read what a producer has given. */
  private boolean isReadable(Node producer, Node reader) {
    return producer.isSettled()
        || (producer.state == State.STAGED && !checksPassed && graph.feedsCheck(reader));
  }

  /** Drops what was staged and not published, and says which check the stale nodes waited for. */
  private void withhold() {
    Reason cause = null;
    for (Node check : graph.checks()) {
      if (cause == null && check.isLost()) {
        cause = lossOf(check);
      }
    }
    for (Node node : graph.nodes()) {
      if (node.staged != null) {
        node.staged.abandon();
        node.staged = null;
        node.build = null;
        node.state = node.state == State.STAGED ? State.STALE : node.state;
      }
      boolean waited = node.state == State.STALE || node.state == State.UNDECIDED;
      if (cause != null && waited && !context.settings().dryRun()) {
        node.state = State.BLOCKED;
        node.reason = new Reason(Reason.Kind.UNDECIDED, cause.text() + ", so nothing is published");
      }
    }
  }

  private Reason lossOf(Node lost) {
    PhaseResult result = results.get(lost.stage);
    String fate = result != null && result.status() == Status.WAITING ? " is waiting" : " failed";
    return lost.state == State.BLOCKED
        ? lost.reason
        : new Reason(Reason.Kind.UNDECIDED, lost.stage.name() + fate);
  }

  private void blockIfCutOff(Node node) {
    for (Node producer : node.producers) {
      if (producer.isLost()) {
        node.state = State.BLOCKED;
        node.reason = lossOf(producer);
      }
    }
  }

  private boolean isDecidable(Node node) {
    for (Node producer : node.producers) {
      boolean wouldRun = producer.state == State.STALE && context.settings().dryRun();
      if (!isReadable(producer, node) && !wouldRun) {
        return false;
      }
    }
    return true;
  }

  private void decide(Node node) throws InterruptedException {
    try {
      graph.listLateInputs(node);
      Decider.Decision decision = decider.decide(node, results.containsKey(node.stage));
      node.state = decision.isStale() ? State.STALE : State.FRESH;
      node.reason = decision.reason();
      node.build = decision.build();
      node.deliversOnly = decision.deliversOnly();
      if (node.state == State.STALE) {
        context.events().decided(node.stage.name(), node.reason);
      }
    } catch (IOException | RuntimeException e) {
      failUndecided(node, e);
    }
  }

  /** Makes stale the fresh stages whose lost intermediates a node reads. */
  private void demandInputs(Node node) {
    for (Dataset input : node.stage.inputs()) {
      Node producer = graph.producer(input);
      if (producer != null && !producer.holds(input) && isReadable(producer, node)) {
        producer.state = State.STALE;
        producer.staged = null; // It had only rows to deliver, and so has staged nothing.
        producer.isRebuild = true;
        producer.deliversOnly = false;
        producer.reason = Decider.neededBy(node.stage.name());
        context.events().decided(producer.stage.name(), producer.reason);
        changed(producer);
      }
    }
  }

  private boolean canStart(Node node) {
    if (context.settings().dryRun() || running.size() >= context.engines().stagesAtOnce()) {
      return false;
    }
    if (!checksPassed && (node.state == State.STAGED || !graph.feedsCheck(node))) {
      return false;
    }
    for (Node consumer : node.consumers) {
      if (consumer.state == State.RUNNING) {
        return false;
      }
    }
    return hasReadableInputs(node);
  }

  private boolean hasReadableInputs(Node node) {
    for (Node producer : node.state == State.STAGED ? List.<Node>of() : node.producers) {
      if (!isReadable(producer, node)) {
        return false;
      }
    }
    return true;
  }

  private void start(Node node) throws IOException {
    if (!sourcesChecked) {
      sourcesChecked = true;
      Sources.checkAll(graph);
    }
    StageBuild build = node.staged;
    if (build == null) {
      graph.listLateInputs(node);
      build = new StageBuild(graph, node);
      context.events().started(node.stage.name(), node.reason);
    } else {
      forgetListingsOf(node);
    }
    Worker worker = new Worker(build, checksPassed || !node.isVisible(), ended);
    node.staged = null;
    node.state = State.RUNNING;
    running.add(worker);
    worker.start();
  }

  private void forgetListingsOf(Node publishing) {
    for (Node reader : publishing.consumers) {
      for (Dataset input : reader.stage.inputs()) {
        if (!Collections.disjoint(publishing.stage.outputs(), input.after())) {
          graph.plain().forget(input);
        }
      }
    }
  }

  private void collect(Worker worker) {
    running.remove(worker);
    Node node = worker.build().node();
    changed(node);
    PhaseResult result = worker.result();
    if (result.failure() instanceof InputReplacedException replaced && !isLastPass) {
      context.events().notice(replaced.getMessage() + ". Starting again from the new files.");
      node.state = State.STALE;
      outdated = true;
      return;
    }
    if (result.status() == Status.FAILED) {
      results.put(node.stage, result);
      node.state = State.FAILED;
      context.events().failed(result);
      return;
    }
    List<String> expected = node.build == null ? List.of() : node.build.contents();
    StageBuild build = worker.build();
    if (!node.deliversOnly) {
      node.places = build.places();
      node.inspections = build.inspections();
      node.build = requireNonNull(node.inspections.get(0).manifest()).build();
    }
    outdated |=
        node.isRebuild
            && !isLastPass
            && node.build != null
            && !expected.equals(node.build.contents());
    if (worker.publishes()) {
      node.state = State.BUILT;
      results.put(node.stage, result);
      context.events().finished(result);
    } else {
      node.state = State.STAGED;
      node.staged = build;
    }
  }

  private void failUndecided(Node node, Exception failure) throws InterruptedException {
    if (Thread.interrupted()) {
      throw new InterruptedException();
    }
    node.state = State.FAILED;
    boolean waits =
        failure instanceof MissingMarkerException
            || (failure instanceof HeldBackException held && held.waits());
    boolean worded = waits || failure instanceof HeldBackException;
    node.reason =
        new Reason(
            Reason.Kind.UNDECIDED,
            worded ? String.valueOf(failure.getMessage()) : "its inputs cannot be read");
    PhaseResult result =
        new PhaseResult(
            node.stage.name(),
            waits ? Status.WAITING : Status.FAILED,
            node.reason,
            Tally.NONE,
            Map.of(),
            0,
            0,
            context.settings().clock().instant(),
            Duration.ZERO,
            false,
            failure instanceof UncheckedIOException unchecked ? unchecked.getCause() : failure);
    results.put(node.stage, result);
    context.events().failed(result);
  }

  /** After an interrupt: what is being published is finished, and the rest is dropped. */
  private void stopRunning() {
    for (Worker worker : running) {
      worker.cancel();
    }
    long deadline = System.nanoTime() + context.patience().toNanos();
    for (Worker worker : List.copyOf(running)) {
      if (worker.awaitStop(deadline) && worker.result().status() == Status.RAN) {
        collect(worker);
      }
    }
  }
}
