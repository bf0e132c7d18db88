package tap.internal.hadoop;

import java.io.IOException;
import java.io.OutputStream;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import tap.internal.exec.Job;
import tap.internal.exec.StageResult;
import tap.internal.remote.JobFolder;
import tap.internal.remote.Receipt;
import tap.internal.remote.RemoteFailure;
import tap.internal.remote.Serial;
import tap.internal.storage.PathNames;
import tap.spi.FileEntry;
import tap.spi.Storage;

/**
 * What the attempts of a job tell its client, as files in the job's folder. An attempt is committed
 * by one rename of its receipt.
 *
 * <pre>
 * receipts/ATTEMPT  what an attempt wrote and counted
 * done/TASK         the receipt of the committed attempt
 * failed/ATTEMPT    why an attempt failed
 * </pre>
 */
record Receipts(JobFolder folder) {
  private Storage storage() {
    return folder.storages().of(folder.path());
  }

  private String at(String name) {
    return PathNames.child(folder.path(), name);
  }

  void recordResult(TaskAttemptID attempt, StageResult result) throws IOException {
    write(attempt, folder.receipt(attempt.toString(), result));
  }

  void recordFailure(TaskAttemptID attempt, RemoteFailure failure) throws IOException {
    if (folder.isWanted()) {
      write(attempt, failure);
      file(attempt, "failed", attempt.toString());
    }
  }

  /** Makes an attempt the one that counts for its task. */
  void commit(TaskAttemptID attempt) throws IOException {
    file(attempt, "done", attempt.getTaskID().toString());
  }

  private void write(TaskAttemptID attempt, Serializable value) throws IOException {
    try (OutputStream out = storage().create(at("receipts/" + attempt))) {
      out.write(Serial.bytes(value));
    }
  }

  private void file(TaskAttemptID attempt, String under, String name) throws IOException {
    storage().createFolder(at(under));
    storage().rename(at("receipts/" + attempt), at(under + "/" + name));
  }

  /** Moves the committed parts to the job's outputs, and adds up their counts. */
  StageResult collect(Job job, int tasks) throws IOException {
    List<Receipt> receipts = new ArrayList<>();
    for (FileEntry file : sorted("done")) {
      receipts.add((Receipt) Serial.read(storage().readAll(file.path())));
    }
    if (receipts.size() != tasks) {
      throw new IOException(
          "only "
              + receipts.size()
              + " of its "
              + tasks
              + " tasks left their results in "
              + folder.path());
    }
    return folder.collect(job, receipts);
  }

  /** The last failure of the task that failed most often and never succeeded, if any left one. */
  Optional<RemoteFailure> failure() throws IOException {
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
        : Optional.of((RemoteFailure) Serial.read(storage().readAll(worst.get(worst.size() - 1))));
  }

  private List<FileEntry> sorted(String name) throws IOException {
    return storage().stat(at(name)).isEmpty()
        ? List.of()
        : storage().list(at(name)).stream().sorted(Comparator.comparing(FileEntry::name)).toList();
  }
}
