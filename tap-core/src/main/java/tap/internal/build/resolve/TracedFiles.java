package tap.internal.build.resolve;

import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import tap.internal.files.Glob;
import tap.internal.fingerprint.Fingerprint;
import tap.internal.fingerprint.StaticField;
import tap.internal.fingerprint.analysis.ProcessState;
import tap.internal.fingerprint.code.FileStamps;
import tap.internal.plan.Dataset;
import tap.internal.plan.Location;
import tap.internal.plan.Plan;
import tap.internal.plan.Stage;
import tap.internal.plan.Step;

/**
 * Decides which of the paths found in a phase's code become its dependencies, and refuses a phase
 * that would read another's output before it is written.
 */
final class TracedFiles {
  /** A larger folder is listed only if the user declares it. */
  private static final int MOST_FILES = 10_000;

  private static final List<String> DEVICES = List.of("/dev", "/proc", "/sys");

  private final Plan plan;
  private final String workFolder;
  private @Nullable Map<Path, Stage> writers;

  TracedFiles(Plan plan, String workFolder) {
    this.plan = plan;
    this.workFolder = workFolder;
  }

  /** Returns a stage's fingerprint with only those files left that can be tracked. */
  Fingerprint check(Stage stage, Fingerprint code) throws IOException {
    for (StaticField field : code.statics()) {
      for (String path : field.loadedFrom()) {
        Stage writer = writerOf(path);
        if (writer == null) {
          ProcessState.dependsOn(path);
        } else if (!field.is(StaticField.Trait.LAZY)) {
          throw new IOException(
              ("The static field %s is filled from %s when its class is loaded, which may be before"
                      + " %s writes it. Read the file in the setup() of %s.")
                  .formatted(field.name(), path, writer.name(), stage.name()));
        }
      }
    }
    Fingerprint checked = code;
    for (String path : code.files().keySet()) {
      Stage writer = writerOf(path);
      if (writer != null && !writer.equals(stage) && !runsAfter(stage, writer)) {
        throw new IOException(
            "%s reads %s, which %s writes. Put them in order with dependsOn(\"%s\")."
                .formatted(stage.name(), path, writer.name(), path));
      } else if (stage.equals(writer) || (writer == null && !canTrack(path))) {
        checked = checked.notTracking(path);
      } else if (writer == null) {
        ProcessState.dependsOn(path);
      }
    }
    for (String path : stage.files()) {
      if (writerOf(path) == null && !holdsOutputs(path)) {
        ProcessState.dependsOn(local(path));
      }
    }
    return checked;
  }

  private boolean canTrack(String path) {
    for (String device : DEVICES) {
      if (absolute(path).startsWith(device) && !absolute(path).startsWith("/dev/shm")) {
        return false;
      }
    }
    File file = new File(path);
    if (Glob.isPattern(path) || holdsOutputs(path)) {
      return false;
    }
    return file.isDirectory()
        ? FileStamps.list(file, "", MOST_FILES, new ArrayList<>())
        : !file.exists() || (file.isFile() && file.canRead());
  }

  private boolean holdsOutputs(String folder) {
    Path parent = absolute(folder);
    for (Path output : writers().keySet()) {
      if (output.startsWith(parent)) {
        return true;
      }
    }
    return absolute(workFolder).startsWith(parent);
  }

  /** The stage whose output a path is, or lies in. */
  private @Nullable Stage writerOf(String path) {
    for (Path each = absolute(path); each != null; each = each.getParent()) {
      Stage writer = writers().get(each);
      if (writer != null) {
        return writer;
      }
    }
    return null;
  }

  private Map<Path, Stage> writers() {
    if (writers == null) {
      writers = new TreeMap<>();
      for (Stage stage : plan.stages()) {
        for (Dataset output : stage.outputs()) {
          if (output.location() instanceof Location.Files files) {
            writers.put(absolute(files.path()), stage);
          }
        }
      }
    }
    return writers;
  }

  private boolean runsAfter(Stage later, Stage earlier) {
    Map<Dataset, Stage> producers = new HashMap<>();
    for (Stage stage : plan.stages()) {
      stage.outputs().forEach(output -> producers.put(output, stage));
    }
    Set<Stage> seen = new HashSet<>();
    Deque<Stage> pending = new ArrayDeque<>(List.of(later));
    for (Stage stage = pending.poll(); stage != null; stage = pending.poll()) {
      List<Dataset> needs = new ArrayList<>(stage.inputs());
      for (Step step : stage.steps()) {
        needs.addAll(step.after());
      }
      for (Dataset need : needs) {
        Stage producer = producers.get(need);
        if (producer != null && seen.add(producer)) {
          pending.add(producer);
        }
      }
    }
    return seen.contains(earlier);
  }

  private static String local(String path) {
    return path.startsWith("file:") ? path.substring("file:".length()) : path;
  }

  private static Path absolute(String path) {
    return Path.of(local(path)).toAbsolutePath().normalize();
  }
}
