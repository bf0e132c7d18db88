package tap.internal.remote;

import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.nio.channels.Channels;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import tap.internal.exec.Job;
import tap.internal.exec.StageResult;
import tap.internal.files.PartFiles;
import tap.internal.fingerprint.outside.Agents;
import tap.internal.plan.ImplicitSetting;
import tap.internal.storage.PathNames;
import tap.internal.storage.Storages;
import tap.spi.FileEntry;
import tap.spi.Storage;

/**
 * Where the attempts at a job's tasks write. Each attempt has a folder of its own for each output,
 * and the client takes the parts of just one attempt for each task, so no retry can add or lose
 * any.
 *
 * <pre>
 * ROOT/open               once this is gone, the job is no longer wanted
 * ROOT/attempts/ATTEMPT/  the parts that the attempt wrote
 * </pre>
 *
 * @param roots one for the main output and one for each further one. A root lies beside its
 *     output's staged parts if tasks can reach those, so that no part passes through the client
 */
public record JobFolder(List<String> roots, Storages storages) implements Closeable, Serializable {

  /**
   * Makes the folder of a new job.
   *
   * @param forLocalOutputs where tasks write what belongs on the client's disk; null if they can
   *     reach that disk
   */
  public static JobFolder create(Job job, Storages storages, @Nullable String forLocalOutputs)
      throws IOException {
    List<String> roots = new ArrayList<>();
    for (PartFiles<?> output : outputsOf(job)) {
      String parent =
          forLocalOutputs != null && storages.isLocal(output.folder())
              ? forLocalOutputs
              : PathNames.parent(output.folder());
      String root =
          storages.of(parent).absolute(PathNames.child(parent, "job-" + UUID.randomUUID()));
      roots.add(PathNames.root(root).isEmpty() ? "file:" + root : root);
    }
    for (String root : roots) {
      storages.of(root).create(marker(root)).close();
    }
    return new JobFolder(roots, storages);
  }

  private static List<PartFiles<?>> outputsOf(Job job) {
    List<PartFiles<?>> outputs = new ArrayList<>(List.of(job.output()));
    job.further().forEach(outlet -> outputs.add(outlet.files()));
    return outputs;
  }

  private static String marker(String root) {
    return PathNames.child(root, "open");
  }

  /** The main output's root, in which an engine may keep further files. */
  public String path() {
    return roots.get(0);
  }

  /** Whether the client still waits for the job. */
  public boolean isWanted() throws IOException {
    return storages.of(path()).stat(marker(path())).isPresent();
  }

  /** Refuses, in a task, to write to a disk that is not the one that the client sees. */
  public void checkReachable() throws IOException {
    for (String root : roots) {
      if (storages.of(root).stat(marker(root)).isEmpty()) {
        throw InputRoutes.unreachable(
            outputOf(root),
            ". An output with no path lies in the work folder, which --work-dir moves");
      }
    }
  }

  /** The output {@code X} whose folder {@code .X.tap} holds a root. */
  private static String outputOf(String root) {
    return root.replaceFirst("^file:", "").replaceFirst("(.*/)\\.([^/]+)\\.tap/.*", "$1$2");
  }

  /** The job with its outputs in an attempt's own folders. */
  public Job redirect(Job job, String attempt) {
    List<Job.Outlet> further = new ArrayList<>();
    for (Job.Outlet outlet : job.further()) {
      String folder = partsOf(attempt, further.size() + 1);
      further.add(new Job.Outlet(outlet.pipes(), outlet.files().in(folder)));
    }
    return new Job(
        job.name(),
        job.branches(),
        job.units(),
        job.shuffle(),
        job.output().in(partsOf(attempt, 0)),
        further,
        job.settings(),
        null);
  }

  private String partsOf(String attempt, int output) {
    return PathNames.child(roots.get(output), "attempts/" + attempt);
  }

  /** Moves the parts of the attempts that count to the job's outputs, and adds up their results. */
  public StageResult collect(Job job, List<Receipt> receipts) throws IOException {
    List<PartFiles<?>> outputs = outputsOf(job);
    for (int output = 0; output < outputs.size(); output++) {
      Map<String, String> moves = new LinkedHashMap<>();
      String target = outputs.get(output).folder();
      for (Receipt receipt : receipts) {
        for (String part : receipt.parts().get(output)) {
          moves.put(
              PathNames.child(partsOf(receipt.attempt(), output), part),
              PathNames.child(target, part));
        }
      }
      move(moves, roots.get(output), target);
    }
    StageResult total = StageResult.NONE;
    for (Receipt receipt : receipts) {
      total = total.plus(receipt.result());
    }
    return total;
  }

  private void move(Map<String, String> files, String root, String target) throws IOException {
    Storage there = storages.of(target);
    for (String folder : files.values().stream().map(PathNames::parent).distinct().toList()) {
      there.createFolder(folder);
    }
    if (storages.isLocal(root) == storages.isLocal(target)) {
      there.renameAll(files);
    } else {
      for (Map.Entry<String, String> file : files.entrySet()) {
        copy(storages.of(root), file.getKey(), there.create(file.getValue()));
      }
    }
  }

  /** What a task tells the client of an attempt that has closed its parts. */
  public Receipt receipt(String attempt, StageResult result) throws IOException {
    List<List<String>> parts = new ArrayList<>();
    for (int output = 0; output < roots.size(); output++) {
      String folder = partsOf(attempt, output);
      List<String> names = new ArrayList<>();
      if (storages.of(folder).stat(folder).isPresent()) {
        addFiles(folder, "", names);
      }
      parts.add(names);
    }
    Set<String> agents = new HashSet<>();
    Agents.ofThisJvm().keySet().forEach(agent -> agents.add(ImplicitSetting.AGENT + agent));
    return new Receipt(
        attempt, parts, result.plus(new StageResult(Map.of(), 0, 0, agents, Map.of())));
  }

  private void addFiles(String folder, String prefix, List<String> names) throws IOException {
    for (FileEntry child : storages.of(folder).list(folder)) {
      if (child.isFolder()) {
        addFiles(child.path(), prefix + child.name() + "/", names);
      } else {
        names.add(prefix + child.name());
      }
    }
  }

  /** Copies a file to a stream, and closes that. */
  public static void copy(Storage storage, String file, OutputStream target) throws IOException {
    try (target;
        InputStream in = Channels.newInputStream(storage.read(file))) {
      new BufferedInputStream(in, 1 << 18).transferTo(target);
    }
  }

  /** Removes the folder, with the parts of all other attempts. */
  @Override
  public void close() throws IOException {
    for (String root : roots) {
      storages.of(root).delete(root);
    }
  }
}
