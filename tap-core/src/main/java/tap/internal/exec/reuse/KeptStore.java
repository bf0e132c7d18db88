package tap.internal.exec.reuse;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import tap.internal.exec.Job;
import tap.internal.exec.Keeping;
import tap.internal.fingerprint.Hash;
import tap.internal.storage.LocalStorage;

/** One job's use of its kept work, which ends with a new {@link Generation}. */
public final class KeptStore implements Closeable {
  // A late file for a recent period finds its work kept, and a long history adds no cost.
  private static final int GENERATIONS = 8;

  private final Keeping keeping;
  private final Job job;
  private final KeptFolder all;
  private final Path folder;
  private final Path scratch;
  private final AtomicLong room;
  private final Set<String> present = new HashSet<>();
  private final Set<String> needed = new LinkedHashSet<>();
  private final List<EntryWriter> writers = new ArrayList<>();

  /** {@code scratch} must be on the store's file system. */
  public KeptStore(Keeping keeping, Job job, Path scratch) throws IOException {
    this.keeping = keeping;
    this.job = job;
    this.scratch = Files.createDirectories(scratch);
    all = new KeptFolder(keeping.folder());
    folder = Files.createDirectories(all.of(Hash.of(Objects.requireNonNull(job.reuse()).job())));
    room = new AtomicLong(all.roomOnDisk(0));
    for (Path file : keeping.ignoreKept() ? List.<Path>of() : KeptFolder.files(folder)) {
      present.add(KeptFolder.hashOf(file));
    }
  }

  /** Whether there may be an entry with this key. */
  public boolean mayHave(String key) {
    return present.contains(key);
  }

  /** The span's entry, if it is whole and user code would get the same answers as it did then. */
  public @Nullable Entry find(Span span) {
    if (!mayHave(span.key())) {
      return null;
    }
    try {
      Entry entry = Entry.load(folder.resolve(span.key()));
      String answers =
          span.answers(entry.result().settingsRead(), entry.factsRead(), job.settings());
      return entry.key().equals(span.key()) && entry.answers().equals(answers) ? entry : null;
    } catch (IOException lostOrDamaged) {
      return null;
    }
  }

  /**
   * Says that an entry is part of the job as it is now, so that it stays. Where the cap leaves no
   * room for all of them, those that were named first stay.
   */
  public synchronized void need(String key) {
    needed.add(key);
  }

  /** Starts the span's entry. Writing it fails once the job has taken its share of the disk. */
  public synchronized EntryWriter create(Span span) {
    need(span.key());
    Path draft = scratch.resolve("draft-" + System.nanoTime() + "-" + writers.size());
    var writer = new EntryWriter(span, job.settings(), draft, folder.resolve(span.key()), room);
    writers.add(writer);
    return writer;
  }

  /** Gives up the entries that were named so far, when the job turns out not to need them. */
  public synchronized void forget() {
    needed.clear();
  }

  /** Replaces the period's generation, and removes what no recent generation needs. */
  @Override
  public synchronized void close() {
    try {
      for (EntryWriter writer : writers) {
        writer.close();
      }
      Generation latest = generation();
      latest.write();
      List<Generation> staying = new ArrayList<>(List.of(latest));
      for (Generation earlier : KeptFolder.generations(folder)) {
        // Nothing would tell when the inputs of a generation that names none are deleted.
        if (staying.size() < GENERATIONS
            && !earlier.file().equals(latest.file())
            && !earlier.inputs().isEmpty()) {
          staying.add(earlier);
        }
      }
      KeptFolder.retain(folder, staying);
    } catch (IOException cannotKeep) {
      // The job's output does not depend on it.
    }
  }

  private Generation generation() {
    Map<String, Long> sizes = new HashMap<>();
    long total = 0;
    for (Path file : KeptFolder.files(folder)) {
      long size = KeptFolder.sizeOf(file);
      sizes.merge(KeptFolder.hashOf(file), size, Long::sum);
      total += size;
    }
    long cap = Math.min(keeping.capBytes(), all.roomOnDisk(total));
    long bytes = KeptFolder.BLOCK;
    Set<String> keys = new HashSet<>();
    for (String key : needed) {
      Long size = sizes.get(key);
      if (size != null && bytes + size <= cap) {
        bytes += size;
        keys.add(key);
      }
    }
    Path file = folder.resolve(Hash.of(keeping.period()) + Generation.SUFFIX);
    long now = ChronoUnit.MICROS.between(Instant.EPOCH, Instant.now());
    return new Generation(file, now, bytes, keys, new InputFolders().describe(folder, inputs()));
  }

  private List<Path> inputs() {
    List<Path> files = new ArrayList<>();
    try {
      for (List<Job.Slice> file : Spans.files(job)) {
        files.add(LocalStorage.toPath(file.get(0).split().path()));
      }
      return files;
    } catch (IOException noFile) {
      return List.of();
    }
  }

  /** Gives a file a second name, or else copies it. */
  public static void link(Path file, Path name) throws IOException {
    try {
      Files.createLink(name, file);
    } catch (FileSystemException | UnsupportedOperationException cannotLink) {
      Files.copy(file, name);
    }
  }
}
