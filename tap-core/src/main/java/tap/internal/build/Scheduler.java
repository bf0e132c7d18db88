package tap.internal.build;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import tap.internal.build.Node.State;
import tap.internal.build.PhaseResult.Status;
import tap.internal.build.manifest.Tally;
import tap.internal.build.resolve.InputReplacedException;
import tap.internal.build.resolve.Reason;
import tap.internal.plan.Dataset;
import tap.internal.plan.Stage;

/**
 * One pass over a pipeline. Each stage is decided once the stages before it are settled, and a
 * stale one starts, on a thread of its own, as soon as its inputs are stored.
 */
final class Scheduler {
  private final Pipeline pipeline;
  private final RunContext context;
  private final Decider decider;
  private final Map<Stage, PhaseResult> results;
  private final boolean isLastPass;
  private final List<Worker> running = new ArrayList<>();
  private final BlockingQueue<Worker> ended = new LinkedBlockingQueue<>();
  private boolean sourcesChecked;

  /** Something that was decided upon has changed, so nothing more starts in this pass. */
  private boolean outdated;

  /** Prepares a pass, which adds to the results of the stages that ran or failed before. */
  Scheduler(Pipeline pipeline, Map<Stage, PhaseResult> results, boolean isLastPass) {
    this.pipeline = pipeline;
    this.context = pipeline.context();
    this.decider = new Decider(pipeline);
    this.results = results;
    this.isLastPass = isLastPass;
  }

  /** Runs the pass. Returns false if another is needed. */
  boolean settle() throws IOException, InterruptedException {
    pipeline.inspect();
    context.sinks().readStates();
    lookAtInputs();
    try {
      advance();
      while (!running.isEmpty()) {
        collect(ended.take());
        advance();
      }
    } finally {
      stopRunning();
    }
    return !outdated;
  }

  /** A missing input is reported now, not after the stages before its reader have run. */
  private void lookAtInputs() throws InterruptedException {
    for (Node node : pipeline.nodes()) {
      PhaseResult earlier = results.get(node.stage);
      if (earlier != null && earlier.failure() != null) {
        node.state = State.FAILED;
        continue;
      }
      try {
        for (Dataset input : node.stage.inputs()) {
          if (pipeline.producer(input) == null) {
            pipeline.plain().of(input);
          }
        }
      } catch (IOException | RuntimeException e) {
        failUndecided(node, e);
      }
    }
  }

  private void advance() throws IOException, InterruptedException {
    for (boolean changed = true; changed && !outdated; ) {
      changed = false;
      for (Node node : pipeline.nodes()) {
        State before = node.state;
        if (node.state == State.UNDECIDED || node.state == State.STALE) {
          blockIfCutOff(node);
        }
        if (node.state == State.UNDECIDED && isDecidable(node)) {
          decide(node);
        }
        if (node.state == State.STALE && !node.deliversOnly) {
          changed |= demandInputs(node);
        }
        if (node.state == State.STALE && canStart(node)) {
          start(node);
        }
        changed |= node.state != before;
      }
    }
  }

  private void blockIfCutOff(Node node) {
    for (Node producer : node.producers) {
      if (producer.isLost()) {
        PhaseResult lost = results.get(producer.stage);
        String fate = lost != null && lost.status() == Status.WAITING ? " is waiting" : " failed";
        node.state = State.BLOCKED;
        node.reason =
            producer.state == State.BLOCKED
                ? producer.reason
                : new Reason(Reason.Kind.UNDECIDED, producer.stage.name() + fate);
      }
    }
  }

  private boolean isDecidable(Node node) {
    for (Node producer : node.producers) {
      boolean wouldRun = producer.state == State.STALE && context.settings().dryRun();
      if (!producer.isSettled() && !wouldRun) {
        return false;
      }
    }
    return true;
  }

  private void decide(Node node) throws InterruptedException {
    try {
      decider.decide(node, results.containsKey(node.stage));
      if (node.state == State.STALE) {
        context.events().decided(node.stage.name(), node.reason);
      }
    } catch (IOException | RuntimeException e) {
      failUndecided(node, e);
    }
  }

  /** Makes stale the fresh stages whose lost intermediates a node reads; true if there were any. */
  private boolean demandInputs(Node node) {
    boolean any = false;
    for (Dataset input : node.stage.inputs()) {
      Node producer = pipeline.producer(input);
      if (producer != null && !producer.holds(input) && producer.isSettled()) {
        producer.state = State.STALE;
        producer.isRebuild = true;
        producer.deliversOnly = false;
        producer.reason = Decider.neededBy(node.stage.name());
        context.events().decided(producer.stage.name(), producer.reason);
        any = true;
      }
    }
    return any;
  }

  private boolean canStart(Node node) {
    if (context.settings().dryRun() || running.size() >= context.engines().stagesAtOnce()) {
      return false;
    }
    for (Node producer : node.producers) {
      if (!producer.isSettled()) {
        return false;
      }
    }
    for (Node consumer : node.consumers) {
      if (consumer.state == State.RUNNING) {
        return false;
      }
    }
    return true;
  }

  private void start(Node node) throws IOException {
    if (!sourcesChecked) {
      sourcesChecked = true;
      new Sources(pipeline).checkAll();
    }
    Worker worker = new Worker(new StageBuild(pipeline, node), ended);
    node.state = State.RUNNING;
    running.add(worker);
    context.events().started(node.stage.name(), node.reason);
    worker.start();
  }

  private void collect(Worker worker) {
    running.remove(worker);
    Node node = worker.build().node();
    PhaseResult result = worker.result();
    if (result.failure() instanceof InputReplacedException replaced && !isLastPass) {
      context.events().notice(replaced.getMessage() + ". Starting again from the new files.");
      node.state = State.STALE;
      outdated = true;
      return;
    }
    results.put(node.stage, result);
    if (result.status() == Status.FAILED) {
      node.state = State.FAILED;
      context.events().failed(result);
      return;
    }
    List<String> expected = node.build == null ? List.of() : node.build.contents();
    worker.build().applyTo(node);
    node.state = State.BUILT;
    outdated |=
        node.isRebuild
            && !isLastPass
            && node.build != null
            && !expected.equals(node.build.contents());
    context.events().finished(result);
  }

  private void failUndecided(Node node, Exception failure) throws InterruptedException {
    if (Thread.interrupted()) {
      throw new InterruptedException();
    }
    node.state = State.FAILED;
    boolean waits = failure instanceof MissingMarkerException;
    node.reason =
        new Reason(
            Reason.Kind.UNDECIDED,
            waits ? String.valueOf(failure.getMessage()) : "its inputs cannot be read");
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
