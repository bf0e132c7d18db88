package tap.internal.build;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import tap.internal.build.ModelPipeline.Kept;
import tap.internal.build.ModelPipeline.Output;
import tap.internal.build.ModelPipeline.Step;
import tap.internal.plan.Plan;
import tap.internal.storage.Storages;

/**
 * A project folder that a user keeps editing, and an oracle for which phases must run. The oracle
 * knows nothing of manifests: it remembers what each phase last saw, and what has been lost since.
 */
final class ModelProject {
  final ModelPipeline pipeline;
  final List<String> history = new ArrayList<>();

  /** Texts that the user put into outputs, which must never be destroyed. */
  final Set<String> precious = new HashSet<>();

  CrashingDisk disk = new CrashingDisk();
  String root;

  private final Random random;
  private final Map<String, String> lastSaw = new HashMap<>();
  private final Set<String> lost = new HashSet<>();

  /** Pipes whose phase gave the same rows from other input, so perhaps cut into other parts. */
  private final Set<String> recut = new HashSet<>();

  private Map<String, List<String>> lastRows = Map.of();

  ModelProject(String root, Random random, int phases) throws IOException {
    this.root = root;
    this.random = random;
    this.pipeline = new ModelPipeline(random, phases);
    for (String input : ModelPipeline.INPUTS) {
      write(root + "/" + input + "/a.txt", numbers(3));
      write(root + "/" + input + "/b.txt", numbers(2));
    }
  }

  Plan plan() {
    return Runs.plan(pipeline.declare(root));
  }

  Settings.Builder settings(CrashingDisk on) {
    return Settings.builder()
        .threads(1)
        .keepBytes(0)
        .workDir(root + "/work")
        .storages(Storages.standard().decorated(local -> on));
  }

  /** Makes one random change. */
  void edit() throws IOException {
    String input = root + "/" + pick(ModelPipeline.INPUTS);
    List<String> files = List.copyOf(disk.files(input).keySet());
    int kind = random.nextInt(16);
    if (kind < 7 && !files.isEmpty()) {
      editFile(kind, pick(files), input);
    } else if (kind < 8) {
      note("add a file to " + input);
      write(input + "/n" + history.size() + ".txt", numbers(random.nextInt(3)));
    } else if (kind < 10) {
      Step step = pick(pipeline.steps);
      note("edit " + step.name);
      step.add = kind == 8 ? random.nextInt(7) : step.add;
      step.modulus = kind == 9 ? 2 + random.nextInt(5) : step.modulus;
    } else if (kind < 12) {
      note("delete the work folder");
      disk.delete(root + "/work");
      pipeline.steps.stream()
          .flatMap(step -> step.outputs.stream())
          .filter(output -> output.kept() == Kept.INTERMEDIATE)
          .forEach(output -> lost.add(output.name()));
    } else if (kind < 15) {
      editOutput(pick(pipeline.named()));
    } else {
      note("copy the project");
      disk.rename(root, root + "c");
      root += "c";
      disk.recopy(root);
    }
  }

  private void editFile(int kind, String file, String folder) throws IOException {
    long modified = disk.stat(file).orElseThrow().modified();
    String text = new String(disk.readAll(file), UTF_8);
    note(
        List.of("rewrite", "touch", "back-date", "cp -p over", "restore", "delete", "rename")
                .get(kind)
            + " "
            + file);
    switch (kind) {
      case 0 -> write(file, numbers(1 + random.nextInt(3)));
      case 1 -> write(file, text);
      case 2 -> {
        write(file, numbers(2));
        disk.setModified(file, modified - 365L * 86_400_000_000_000L);
      }
      case 3, 4 -> {
        write(file, kind == 3 ? numbers(text.length() / 2) : text);
        disk.setModified(file, modified);
      }
      case 5 -> disk.delete(file);
      default -> disk.rename(file, folder + "/r" + history.size() + ".txt");
    }
  }

  private void editOutput(Output output) throws IOException {
    String path = root + "/" + output.path();
    List<String> parts =
        disk.files(path).keySet().stream().filter(file -> file.endsWith(".txt")).toList();
    if (parts.isEmpty() || lost.contains(output.name())) {
      return;
    }
    String mark = "the user's note " + history.size();
    int kind = random.nextInt(output.kept() == Kept.FILE ? 4 : 5);
    note(
        List.of("delete", "delete a part of", "edit", "damage the manifest of", "hide a file in")
                .get(kind)
            + " "
            + path);
    switch (kind) {
      case 0 -> {
        disk.files(path).values().forEach(bytes -> precious.remove(new String(bytes, UTF_8)));
        disk.delete(path);
      }
      case 1 -> disk.delete(pick(parts));
      case 2 -> write(pick(parts), mark);
      case 3 ->
          write(
              root + "/out/." + path.substring(path.lastIndexOf('/') + 1) + ".tap/manifest.json",
              "{\"version\": 1,");
      default -> write(path + "/.note" + history.size(), mark);
    }
    if (kind == 2 || kind == 4) {
      precious.add(mark);
    }
    if (kind != 4) {
      lost.add(output.name());
    }
  }

  /** The rows of every pipe, as a run from nothing would give them. */
  Map<String, List<String>> expectedRows() {
    Map<String, List<String>> inputs = new HashMap<>();
    for (String input : ModelPipeline.INPUTS) {
      inputs.put(input, lines(disk, root + "/" + input));
    }
    return pipeline.rows(inputs);
  }

  /** The phases that a run must run now. */
  Set<String> needed() {
    return closure(false);
  }

  /**
   * The phases that a run may run now. Once an output's old files are gone, only equal bytes can
   * show that it has the same rows, so the readers of one that is cut differently may run too.
   */
  Set<String> allowed() {
    return closure(true);
  }

  private Set<String> closure(boolean generous) {
    Map<String, List<String>> rows = expectedRows();
    Set<String> runs = new TreeSet<>();
    Set<String> moved = new HashSet<>();
    for (int before = -1; before != runs.size() + moved.size(); ) {
      before = runs.size() + moved.size();
      for (Step step : pipeline.steps) {
        boolean changed = !sees(step, rows).equals(lastSaw.get(step.name));
        boolean run = changed || step.needs().stream().anyMatch(moved::contains);
        for (Output output : step.outputs) {
          run |=
              lost.contains(output.name())
                  && (output.kept() != Kept.INTERMEDIATE
                      || pipeline.readers(output).stream().anyMatch(r -> runs.contains(r.name)));
        }
        if (run) {
          runs.add(step.name);
          for (Output output : step.outputs) {
            boolean other =
                changed
                    || recut.contains(output.name())
                    || step.needs().stream().anyMatch(recut::contains)
                    || step.needs().stream().anyMatch(moved::contains);
            if (generous
                && other
                && !step.distinct
                && output.kept() != Kept.FILE
                && lost.contains(output.name())) {
              moved.add(output.name());
            }
          }
        }
      }
    }
    return runs;
  }

  /** Takes note of a run that completed. */
  void completed(List<String> ran) {
    Map<String, List<String>> rows = expectedRows();
    for (Step step : pipeline.steps) {
      boolean changed = !sees(step, rows).equals(lastSaw.put(step.name, sees(step, rows)));
      for (Output output : step.outputs) {
        String name = output.name();
        if (!rows.get(name).equals(lastRows.get(name))) {
          recut.remove(name);
        } else if (ran.contains(step.name) && changed) {
          recut.add(name);
        }
        if (step.needs().stream().anyMatch(recut::contains)) {
          recut.add(name);
        }
        if (ran.contains(step.name)) {
          lost.remove(name);
        }
      }
    }
    lastRows = rows;
    note("run " + ran);
  }

  private String sees(Step step, Map<String, List<String>> rows) {
    StringBuilder text = new StringBuilder(step.add + " " + step.modulus);
    for (String pipe : step.needs()) {
      text.append(rows.get(pipe));
      disk.files(root + "/" + pipe)
          .forEach(
              (file, bytes) ->
                  text.append(file.substring(root.length()))
                      .append(disk.stat(file).orElseThrow().modified())
                      .append(new String(bytes, UTF_8)));
    }
    return text.toString();
  }

  /** The lines of each named output that exists. */
  Map<String, List<String>> outputs(CrashingDisk on) {
    Map<String, List<String>> outputs = new TreeMap<>();
    for (Output output : pipeline.named()) {
      if (on.stat(root + "/" + output.path()).isPresent()) {
        outputs.put(output.name(), lines(on, root + "/" + output.path()));
      }
    }
    return outputs;
  }

  private static List<String> lines(CrashingDisk on, String path) {
    List<String> lines = new ArrayList<>();
    on.files(path)
        .forEach(
            (file, bytes) -> {
              if (file.endsWith(".txt")) {
                lines.addAll(new String(bytes, UTF_8).lines().toList());
              }
            });
    return lines;
  }

  private String numbers(int count) {
    StringBuilder text = new StringBuilder();
    random.ints(count, 0, 10).forEach(n -> text.append(n).append('\n'));
    return text.toString();
  }

  private void write(String path, String text) throws IOException {
    try (OutputStream out = disk.create(path)) {
      out.write(text.getBytes(UTF_8));
    }
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private void note(String what) {
    history.add(what.replace(root, ""));
  }
}
