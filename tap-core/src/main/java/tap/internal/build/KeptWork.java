package tap.internal.build;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import tap.internal.build.manifest.FileState;
import tap.internal.build.manifest.Manifest;
import tap.internal.build.resolve.Definition;
import tap.internal.build.resolve.FileInput;
import tap.internal.build.resolve.Input;
import tap.internal.build.resolve.Reason;
import tap.internal.build.resolve.VersionedInput;
import tap.internal.commit.Inspection;
import tap.internal.exec.Keeping;
import tap.internal.exec.reuse.KeptFolder;
import tap.internal.fingerprint.Hash;
import tap.internal.plan.Dataset;
import tap.internal.plan.Stage;
import tap.internal.plan.Step;
import tap.internal.storage.LocalStorage;
import tap.internal.storage.PathNames;
import tap.spi.FileEntry;

/** Tells a stage which versions of code and files its kept work must have been made from. */
final class KeptWork {
  private KeptWork() {}

  /** With {@code files} null, every split has the version of the whole. */
  private record Versions(String whole, @Nullable Map<String, String> files)
      implements Keeping.Versions {
    @Override
    public @Nullable String ofFile(String path) {
      return files == null ? whole : files.get(path);
    }
  }

  /** Returns null where work cannot be kept, or could not be trusted again. */
  static @Nullable Keeping of(Pipeline pipeline, Node node) throws IOException {
    RunContext context = pipeline.context();
    if (context.settings().keepBytes() <= 0
        || !context.engines().isLocal()
        || !context.work().isLocal()
        || node.definition.code().state().remembers()
        || node.definition.undeclared().isPresent()) {
      return null;
    }
    Map<Dataset, Keeping.Versions> inputs = new HashMap<>();
    for (Dataset dataset : node.stage.inputs()) {
      Node producer = pipeline.producer(dataset);
      Versions versions =
          producer == null ? plain(pipeline.plain().of(dataset)) : produced(producer, dataset);
      if (versions != null) {
        inputs.put(dataset, versions);
      }
    }
    Path folder = LocalStorage.toPath(context.work().kept()).toAbsolutePath();
    dropMovedParts(node, folder);
    return new Keeping(
        folder,
        context.settings().keepBytes(),
        context.settings().timePeriod()
            + " "
            + node.stage.outputs().stream().map(Dataset::name).toList(),
        definition(node.definition, pipeline.declared(node)),
        node.reason.kind() == Reason.Kind.FORCED,
        inputs);
  }

  /** An output that was moved away is the user's, and must share no file with the next one. */
  private static void dropMovedParts(Node node, Path folder) throws IOException {
    for (Inspection output : node.inspections) {
      Manifest manifest = output.manifest();
      if (manifest != null && output.condition() == Inspection.Condition.MISSING) {
        Set<Long> inodes = new HashSet<>();
        for (FileState part : manifest.files()) {
          inodes.add(part.inode());
        }
        new KeptFolder(folder).dropShared(inodes);
      }
    }
  }

  private static String definition(Definition definition, List<FileInput> declared) {
    List<String> facts = new ArrayList<>();
    facts.add(definition.code().digest());
    facts.add(new TreeMap<>(definition.declaration()).toString());
    for (FileInput file : declared) {
      facts.add(file.files().stamp());
    }
    return Hash.of(facts);
  }

  /** A file's version must be known before it is read, so it cannot be its digest. */
  private static @Nullable Versions plain(List<Input> inputs) {
    StringBuilder whole = new StringBuilder();
    Map<String, String> files = new HashMap<>();
    for (Input input : inputs) {
      if (input instanceof VersionedInput versioned) {
        String version = versioned.state().version();
        return version.isEmpty() ? null : new Versions(versioned.state().name() + version, null);
      }
      if (input instanceof FileInput listed) {
        String format = listed.format();
        whole.append(format).append(' ').append(listed.files().stamp()).append(' ');
        for (FileEntry file : listed.files().listing().files()) {
          files.put(
              file.path(),
              format
                  + " "
                  + file.size()
                  + " "
                  + file.modified()
                  + " "
                  + file.changed()
                  + " "
                  + file.inode());
        }
      }
    }
    return new Versions(whole.toString(), files);
  }

  private static @Nullable Versions produced(Node producer, Dataset dataset) {
    int index = producer.indexOf(dataset);
    Manifest manifest = producer.inspections.get(index).manifest();
    if (manifest == null) {
      return null;
    }
    Map<String, String> parts = new HashMap<>();
    if (!isShuffled(producer.stage, producer.stage.last())) {
      for (FileState part : manifest.files()) {
        String path = PathNames.child(producer.places.get(index).label(), part.name());
        parts.put(path, manifest.layout() + " " + part.digest());
      }
    }
    return new Versions(manifest.layout() + " " + manifest.content(), parts);
  }

  /**
   * The parts that come out of a shuffle all change together, so none is worth keeping work for.
   */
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
