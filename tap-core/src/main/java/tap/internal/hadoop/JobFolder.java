package tap.internal.hadoop;

import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Serializable;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.nio.channels.Channels;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import tap.internal.exec.Job;
import tap.internal.exec.StageResult;
import tap.internal.exec.Workspace;
import tap.internal.storage.LocalStorage;
import tap.internal.storage.PathNames;
import tap.internal.storage.Storages;
import tap.spi.FileEntry;
import tap.spi.Storage;

/**
 * What passes between the client and the tasks of one job. An attempt writes only in its own
 * folder, and is committed by one rename of its receipt. The client takes the parts and counts of
 * just the attempts whose receipts it finds, so no retry can add or lose any.
 *
 * <pre>
 * job                  the cargo; once it is gone, the job is no longer wanted
 * attempts/ATTEMPT/N/  parts of output N
 * attempts/ATTEMPT/receipt
 * done/TASK            the receipt of the committed attempt
 * failed/ATTEMPT       why an attempt failed
 * </pre>
 */
record JobFolder(String path, Storages storages, Map<String, String> settings)
    implements Closeable {
  private static final String KEY = "tap.job.folder";

  private record Receipt(String attempt, StageResult result) implements Serializable {}

  static JobFolder newIn(String parent, Workspace workspace) throws IOException {
    Storages storages = workspace.storages();
    String path = PathNames.child(parent, "job-" + UUID.randomUUID());
    String absolute = storages.of(path).absolute(path);
    return new JobFolder(
        PathNames.root(absolute).isEmpty() ? "file:" + absolute : absolute,
        storages,
        workspace.settings());
  }

  /** The folder that a job's configuration names. */
  static String pathIn(Configuration conf) {
    return URLDecoder.decode(conf.get(KEY), StandardCharsets.UTF_8);
  }

  /** Encoded, since a configuration expands what looks like a variable. */
  void nameIn(Configuration conf) {
    conf.set(KEY, URLEncoder.encode(path, StandardCharsets.UTF_8));
  }

  private Storage storage() {
    return storages.of(path);
  }

  private String at(String name) {
    return PathNames.child(path, name);
  }

  String cargo() {
    return at("job");
  }

  /** Makes the folder, with a serialized cargo that is empty if the tasks get theirs in memory. */
  void create(byte[] cargo) throws IOException {
    storage().createFolder(at("done"));
    storage().createFolder(at("failed"));
    try (OutputStream out = createPrivate(cargo())) {
      out.write(cargo);
    }
  }

  private OutputStream createPrivate(String file) throws IOException {
    if (!storages.isLocal(file)) {
      return HadoopStorages.of(file, storages, settings).createPrivate(file);
    }
    Path local = LocalStorage.toPath(file);
    if (local.getFileSystem().supportedFileAttributeViews().contains("posix")) {
      storage().createFolder(path);
      Files.createFile(
          local,
          PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rw-------")));
    }
    return storage().create(file);
  }

  /** Copies a file to where the tasks can read it, and gives that path. */
  String upload(String file, String name) throws IOException {
    copy(storages.of(file), file, createPrivate(at(name)));
    return at(name);
  }

  /** Copies a file to a stream, and closes that. */
  static void copy(Storage storage, String file, OutputStream target) throws IOException {
    try (target;
        InputStream in = Channels.newInputStream(storage.read(file))) {
      new BufferedInputStream(in, 1 << 18).transferTo(target);
    }
  }

  boolean isWanted() throws IOException {
    return storage().stat(cargo()).isPresent();
  }

  /** The job with its outputs in an attempt's own folder. */
  Job redirect(Job job, TaskAttemptID attempt) {
    List<Job.Outlet> further = new ArrayList<>();
    for (Job.Outlet outlet : job.further()) {
      String folder = partsOf(attempt.toString(), further.size() + 1);
      further.add(new Job.Outlet(outlet.pipes(), outlet.files().in(folder)));
    }
    return new Job(
        job.name(),
        job.branches(),
        job.units(),
        job.shuffle(),
        job.output().in(partsOf(attempt.toString(), 0)),
        further,
        job.settings(),
        null);
  }

  private String partsOf(String attempt, int output) {
    return at("attempts/" + attempt + "/" + output);
  }

  private String receiptOf(TaskAttemptID attempt) {
    return at("attempts/" + attempt + "/receipt");
  }

  void recordResult(TaskAttemptID attempt, StageResult result) throws IOException {
    write(receiptOf(attempt), new Receipt(attempt.toString(), result));
  }

  void recordFailure(TaskAttemptID attempt, Failure failure) throws IOException {
    if (isWanted()) {
      write(receiptOf(attempt), failure);
      storage().rename(receiptOf(attempt), at("failed/" + attempt));
    }
  }

  private void write(String file, Serializable value) throws IOException {
    try (OutputStream out = storage().create(file)) {
      out.write(Serial.bytes(value));
    }
  }

  /** Makes an attempt the one that counts for its task. */
  void commit(TaskAttemptID attempt) throws IOException {
    storage().rename(receiptOf(attempt), at("done/" + attempt.getTaskID()));
  }

  /** Moves the committed parts to the job's outputs, and adds up their counts. */
  StageResult collect(Job job, int tasks) throws IOException {
    List<FileEntry> receipts = sorted("done");
    if (receipts.size() != tasks) {
      throw new IOException(
          "only " + receipts.size() + " of its " + tasks + " tasks left their results in " + path);
    }
    StageResult total = StageResult.NONE;
    for (FileEntry file : receipts) {
      Receipt receipt = (Receipt) Serial.read(storage().readAll(file.path()));
      for (FileEntry parts : storage().list(at("attempts/" + receipt.attempt))) {
        if (parts.isFolder()) {
          int output = Integer.parseInt(parts.name());
          move(
              parts, (output == 0 ? job.output() : job.further().get(output - 1).files()).folder());
        }
      }
      total = total.plus(receipt.result);
    }
    return total;
  }

  private void move(FileEntry folder, String target) throws IOException {
    Storage there = storages.of(target);
    boolean sameStorage =
        storages.isLocal(path)
            ? storages.isLocal(target)
            : PathNames.root(there.absolute(target)).equals(PathNames.root(path));
    there.createFolder(target);
    for (FileEntry child : storage().list(folder.path())) {
      String to = PathNames.child(target, child.name());
      if (child.isFolder()) {
        move(child, to);
      } else if (sameStorage) {
        storage().rename(child.path(), to);
      } else {
        copy(storage(), child.path(), there.create(to));
      }
    }
  }

  /** The last failure of the task that failed most often and never succeeded, if any left one. */
  Optional<Failure> failure() throws IOException {
    Map<String, List<String>> byTask = new TreeMap<>();
    for (FileEntry file : sorted("failed")) {
      String task = TaskAttemptID.forName(file.name()).getTaskID().toString();
      byTask.computeIfAbsent(task, unused -> new ArrayList<>()).add(file.path());
    }
    sorted("done").forEach(receipt -> byTask.remove(receipt.name()));
    List<String> worst =
        byTask.values().stream().max(Comparator.comparingInt(List::size)).orElse(List.of());
    return worst.isEmpty()
        ? Optional.empty()
        : Optional.of((Failure) Serial.read(storage().readAll(worst.get(worst.size() - 1))));
  }

  private List<FileEntry> sorted(String folder) throws IOException {
    return storage().list(at(folder)).stream()
        .sorted(Comparator.comparing(FileEntry::name))
        .toList();
  }

  /** Removes the folder. */
  @Override
  public void close() throws IOException {
    storage().delete(path);
  }
}
