package tap.internal.cli.watch;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tap.format.Format;
import tap.internal.files.Glob;
import tap.internal.files.InputListing;
import tap.internal.plan.Dataset;
import tap.internal.plan.Location;
import tap.internal.plan.Plan;
import tap.internal.plan.Stage;
import tap.internal.storage.PathNames;

/**
 * The paths whose changes call for an update.
 *
 * @param inputs what pipes read and no phase writes
 * @param signals markers, and files that phases open themselves
 */
record WatchedPaths(List<Input> inputs, Set<String> signals, Set<String> outputs) {
  record Input(String path, @Nullable Format format) {}

  static WatchedPaths of(List<Plan> plans) {
    WatchedPaths paths = new WatchedPaths(new ArrayList<>(), new HashSet<>(), new HashSet<>());
    Set<String> seen = new HashSet<>();
    List<Stage> stages = plans.stream().flatMap(plan -> plan.stages().stream()).toList();
    for (Stage stage : stages) {
      for (Dataset output : stage.outputs()) {
        if (output.location() instanceof Location.Files files) {
          paths.outputs.add(files.path());
        }
      }
    }
    for (Stage stage : stages) {
      paths.signals.addAll(stage.files());
      for (Dataset input : stage.inputs()) {
        if (input.location() instanceof Location.Files files) {
          files.paths().stream().filter(seen::add).forEach(path -> paths.add(path, files));
        }
      }
    }
    return paths;
  }

  private void add(String path, Location.Files files) {
    if (isOutput(path)) {
      return;
    }
    inputs.add(new Input(path, files.format()));
    if (files.marker() != null) {
      // The path may turn out to be a folder or a file.
      signals.add(PathNames.child(InputListing.globBase(path), files.marker()));
      signals.add(PathNames.child(PathNames.parent(path), files.marker()));
      if (Glob.isPattern(path)) {
        signals.add(PathNames.child(path, files.marker()));
      }
    }
  }

  List<String> names() {
    return inputs.stream().map(Input::path).toList();
  }

  boolean isOutput(String path) {
    for (int end = path.length(); end > 0; end = path.lastIndexOf('/', end - 1)) {
      if (outputs.contains(path.substring(0, end))) {
        return true;
      }
    }
    return false;
  }
}
