package tap.internal.cli.watch;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tap.format.Format;
import tap.internal.files.InputListing;
import tap.internal.storage.Storages;
import tap.spi.FileEntry;
import tap.spi.Storage;

/** Follows input files from look to look, and says when an update is due and what it may read. */
final class InputWatch {
  /** A file that has not changed for this long is finished. */
  static final Duration STILL = Duration.ofMillis(200);

  /** The same for text whose last line has no end, as its writer may be between two writes. */
  static final Duration STILL_IN_MID_LINE = Duration.ofMillis(600);

  /** The same once a counted file has grown: that is a live log, whose writer flushes in blocks. */
  static final Duration LOG_STILL_IN_MID_LINE = Duration.ofSeconds(3);

  /** The whole lines of a file that keeps growing wait no longer than this. */
  static final Duration PATIENCE = Duration.ofSeconds(2);

  /** At the start, files this old are taken as finished. It allows for a file server's clock. */
  private static final Duration OLD = Duration.ofMinutes(1);

  /**
   * A file since it last changed.
   *
   * @param entry null once it is gone
   * @param since when it became so
   * @param whole the bytes in whole lines, or {@link LineEnds#NOT_LINES}
   * @param isLog whether it has grown since an update read it
   */
  private record State(@Nullable FileEntry entry, Duration since, long whole, boolean isLog) {
    /** Whether what can be read of it is worth an update. */
    boolean isSettled(Duration now) {
      return isLog ? now.minus(since).compareTo(STILL) >= 0 : isFinished(now);
    }

    boolean isFinished(Duration now) {
      boolean midLine = entry != null && whole != LineEnds.NOT_LINES && whole < entry.size();
      Duration lastLine = isLog ? LOG_STILL_IN_MID_LINE : STILL_IN_MID_LINE;
      return now.minus(since).compareTo(midLine ? lastLine : STILL) >= 0;
    }
  }

  private final Storages storages;
  private Map<String, State> states = new HashMap<>();
  private Map<String, FileEntry> updated = Map.of();
  private Map<String, FileEntry> offered = Map.of();
  private Set<String> unlistable = Set.of();
  private Snapshot snapshot = new Snapshot();
  private boolean hasUpdated;
  private boolean listsObjectStore;
  private @Nullable Duration waitingSince;

  InputWatch(Storages storages) {
    this.storages = storages;
  }

  /** Looks at the files, at a time on a steady clock, and returns whether to update now. */
  boolean look(WatchedPaths paths, Duration now) {
    snapshot = new Snapshot();
    Map<String, State> found = new HashMap<>();
    Set<String> failed = new HashSet<>();
    for (WatchedPaths.Input input : paths.inputs()) {
      for (FileEntry file : list(input.path(), paths, failed)) {
        found.put(file.path(), state(file, input.format(), now));
      }
    }
    Set<String> inputs = Set.copyOf(found.keySet());
    for (String signal : paths.signals()) {
      for (FileEntry file : list(signal, null, new HashSet<>())) {
        found.putIfAbsent(file.path(), state(file, null, now));
      }
    }
    for (String path : updated.keySet()) {
      State last = states.get(path);
      found.putIfAbsent(
          path, last != null && last.entry() == null ? last : new State(null, now, 0, false));
    }
    states = found;
    boolean newFailure = !failed.equals(unlistable);
    unlistable = failed;
    return decide(inputs, now) || newFailure;
  }

  boolean listsObjectStore() {
    return listsObjectStore;
  }

  /** What the last look found. An update is taken to have read it. */
  Snapshot take() {
    updated = offered;
    hasUpdated = true;
    waitingSince = null;
    return snapshot;
  }

  private boolean decide(Set<String> inputs, Duration now) {
    offered = new HashMap<>();
    boolean finishedChange = false;
    boolean unfinished = false;
    for (Map.Entry<String, State> file : states.entrySet()) {
      String path = file.getKey();
      State state = file.getValue();
      boolean finished = state.isFinished(now);
      FileEntry shown =
          finished || !inputs.contains(path)
              ? state.entry()
              : readablePart(state, updated.containsKey(path));
      if (shown != null) {
        offered.put(path, shown);
      }
      if (shown != null && inputs.contains(path)) {
        snapshot.files.put(path, shown);
      } else if (inputs.contains(path)) {
        snapshot.withheld.add(path);
      }
      boolean settled = state.isSettled(now);
      unfinished |= !settled;
      finishedChange |= settled && !Objects.equals(shown, updated.get(path));
    }
    if (hasUpdated && offered.equals(updated)) {
      waitingSince = null;
      return false;
    }
    waitingSince = waitingSince == null ? now : waitingSince;
    return !unfinished
        || (hasUpdated && finishedChange)
        || now.minus(waitingSince).compareTo(PATIENCE) >= 0;
  }

  /** A file that has counted before is never withheld, which would take its records away. */
  private static @Nullable FileEntry readablePart(State state, boolean counted) {
    FileEntry file = state.entry();
    if (file == null || (state.whole() <= 0 && !counted)) {
      return null;
    }
    long size = state.whole() == LineEnds.NOT_LINES ? file.size() : state.whole();
    return new FileEntry(
        file.path(), file.kind(), file.link(), size, file.modified(), file.changed(), file.inode());
  }

  private State state(FileEntry file, @Nullable Format format, Duration now) {
    State last = states.get(file.path());
    if (last != null && file.equals(last.entry())) {
      return last;
    }
    long age = System.currentTimeMillis() - file.modified() / 1_000_000;
    if (!file.version().isEmpty() || (!hasUpdated && last == null && age > OLD.toMillis())) {
      return new State(file, now.minus(OLD), file.size(), false);
    }
    FileEntry read = updated.get(file.path());
    boolean grew = read != null && read.inode() == file.inode() && read.size() < file.size();
    return new State(file, now, LineEnds.wholeBytes(storages.of(file.path()), file, format), grew);
  }

  /** A path that cannot be listed is left for the update to report. */
  private List<FileEntry> list(String path, @Nullable WatchedPaths recorded, Set<String> failed) {
    try {
      Storage storage = storages.of(path);
      listsObjectStore |= storage.isObjectStore();
      return InputListing.list(
              recorded == null ? storage : snapshot.recording(storage, recorded), path, true)
          .files();
    } catch (IOException | UncheckedIOException e) {
      failed.add(path);
      return List.of();
    }
  }
}
