package tap.internal.build;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tap.internal.build.manifest.FileState;
import tap.internal.build.manifest.Manifest;
import tap.internal.build.resolve.FileInput;
import tap.internal.build.resolve.Reason;
import tap.internal.commit.Inspection;
import tap.internal.exec.Keeping;
import tap.internal.exec.reuse.KeptFolder;
import tap.internal.fingerprint.Hash;
import tap.internal.plan.Dataset;
import tap.internal.plan.Stage;
import tap.internal.plan.Step;
import tap.internal.storage.LocalStorage;

/** A run's dealings with kept work: which stages may keep it, and when it has to go. */
final class KeptWork {
  private KeptWork() {}

  /** Returns null where work cannot be kept, or could not be trusted again. */
  static @Nullable Keeping of(BuildGraph graph, Node node) throws IOException {
    RunContext context = graph.context();
    if (context.settings().keepBytes() <= 0
        || context.settings().dryRun()
        || !context.engines().provider().keepsWork()
        || !context.work().isLocal()
        || node.definition.code().remembers()
        || node.definition.undeclared(graph.inputs(node)).isPresent()) {
      return null;
    }
    Set<Dataset> shuffled = new HashSet<>();
    for (Dataset dataset : node.stage.inputs()) {
      Node producer = graph.producer(dataset);
      if (producer != null && isShuffled(producer.stage, producer.stage.last())) {
        shuffled.add(dataset);
      }
    }
    List<String> definition = new ArrayList<>(List.of(node.definition.digest()));
    for (FileInput file : graph.declared(node)) {
      definition.add(file.files().stamp());
    }
    Path folder = path(context);
    if (!context.work().makePrivate(context.work().kept())) {
      return null;
    }
    dropMovedParts(node, new KeptFolder(folder));
    List<String> outputs = node.stage.outputs().stream().map(Dataset::name).toList();
    return new Keeping(
        folder,
        context.settings().keepBytes(),
        context.settings().timePeriod() + " " + outputs,
        Hash.of(definition),
        // A build that was in doubt may have kept its work before the doubt arose.
        node.reason.kind() == Reason.Kind.FORCED
            || node.reason.kind() == Reason.Kind.UNDECLARED_DEPENDENCY,
        shuffled);
  }

  /** Removes the work whose input is gone, and what the cap or the disk leaves no room for. */
  static void sweep(RunContext context) throws IOException {
    if (context.work().isLocal()) {
      new KeptFolder(path(context)).sweep(context.settings().keepBytes());
    }
  }

  /** Removes all kept work if the disk is full. Returns whether that freed anything. */
  static boolean giveWay(RunContext context, Throwable failure) throws IOException {
    if (!context.work().isLocal() || !isDiskFull(failure)) {
      return false;
    }
    KeptFolder folder = new KeptFolder(path(context));
    long size = folder.size();
    folder.clear();
    return size > 0;
  }

  /** Java has no exception for it, only the system's message. */
  private static boolean isDiskFull(@Nullable Throwable failure) {
    if (failure == null) {
      return false;
    }
    String message = failure instanceof IOException ? String.valueOf(failure.getMessage()) : "";
    return message.contains("No space left")
        || message.contains("quota exceeded")
        || isDiskFull(failure.getCause());
  }

  private static Path path(RunContext context) throws IOException {
    return LocalStorage.toPath(context.work().kept()).toAbsolutePath();
  }

  /** An output that was moved away is the user's, and must share no file with the next one. */
  private static void dropMovedParts(Node node, KeptFolder folder) throws IOException {
    for (Inspection output : node.inspections) {
      Manifest manifest = output.manifest();
      if (manifest != null && output.condition() == Inspection.Condition.MISSING) {
        Set<Long> inodes = new HashSet<>();
        for (FileState part : manifest.files()) {
          inodes.add(part.inode());
        }
        folder.dropShared(inodes);
      }
    }
  }

  private static boolean isShuffled(Stage stage, Step step) {
    if (!step.shortcuts().isEmpty() || step.grouping() != null) {
      return step.shortcuts().isEmpty();
    }
    for (Step.Input input : step.inputs()) {
      Step earlier = stage.producer(input.dataset());
      if (earlier == null || !isShuffled(stage, earlier)) {
        return false;
      }
    }
    return true;
  }
}
