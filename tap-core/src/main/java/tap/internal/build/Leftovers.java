package tap.internal.build;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import tap.internal.build.manifest.FileState;
import tap.internal.commit.Inspection;
import tap.internal.commit.OutputLocation;
import tap.internal.commit.Publisher;
import tap.internal.commit.Recovery;
import tap.internal.storage.PathNames;
import tap.spi.FileEntry;
import tap.spi.Lock;
import tap.spi.Storage;

/** Removes the intermediates that the pipeline no longer has a use for. */
final class Leftovers {
  /** Other dates' intermediates spare a backfill its early phases, and are kept up to this size. */
  private static final long OTHER_DATES_BYTES = 2L << 30;

  private static final String SUFFIX = ".tap";

  private final RunContext context;
  private final Storage storage;
  private final String folder;

  Leftovers(RunContext context) {
    this.context = context;
    this.storage = context.work().storage();
    this.folder = context.work().intermediates();
  }

  /**
   * Removes all but those in use, here or by a live run.
   *
   * @param grew whether this run has stored anything
   */
  void remove(List<OutputLocation> inUse, boolean grew) throws IOException {
    if (storage.stat(folder).isEmpty()) {
      return;
    }
    Set<String> used = new HashSet<>();
    Set<String> dated = new HashSet<>();
    for (OutputLocation place : inUse) {
      String name = PathNames.name(place.path());
      if (place.shape() == OutputLocation.Shape.INTERMEDIATE) {
        used.add(name);
        dated.add(name.substring(0, name.indexOf(Places.DATED) + 1));
      }
    }
    List<String> otherDates = new ArrayList<>();
    Map<String, Long> written = new HashMap<>();
    for (FileEntry entry : storage.list(folder)) {
      String meta = entry.name();
      written.put(meta, entry.modified());
      if (meta.startsWith("." + Places.prefix(context))
          && meta.endsWith(SUFFIX)
          && !used.contains(nameOf(entry))) {
        String name = nameOf(entry);
        int mark = name.indexOf(Places.DATED);
        if (mark >= 0 && dated.contains(name.substring(0, mark + 1))) {
          otherDates.add(name);
        } else {
          keepWithin(name, -1);
        }
      }
    }
    if (grew && !otherDates.isEmpty()) {
      otherDates.sort(
          Comparator.comparing((String name) -> written.getOrDefault(name, 0L)).reversed());
      long room = OTHER_DATES_BYTES;
      for (String name : otherDates) {
        room -= keepWithin(name, room);
      }
    }
  }

  private static String nameOf(FileEntry meta) {
    return meta.name().substring(1, meta.name().length() - SUFFIX.length());
  }

  /** Removes an intermediate unless it is whole and fits; returns the bytes that were kept. */
  private long keepWithin(String name, long room) throws IOException {
    String path = PathNames.child(folder, name);
    if (storage.stat(path).filter(FileEntry::link).isPresent()) {
      return 0;
    }
    OutputLocation place =
        OutputLocation.of(storage, path, path, OutputLocation.Shape.INTERMEDIATE, "");
    // The manifest of a sink's rows outlives them: it is what shows the sink to be up to date.
    boolean keepManifest = name.contains(Places.SINK);
    if (keepManifest && !place.isOccupied()) {
      return 0;
    }
    Optional<Lock> free = storage.tryLock(place.lock(), context.locks().holder());
    if (free.isEmpty()) {
      return 0;
    }
    Lock lock = free.get();
    try (lock) {
      Recovery.recover(List.of(place), context.events());
      Inspection found = Inspection.of(place);
      long bytes = found.files().stream().mapToLong(FileState::size).sum();
      if (found.condition() == Inspection.Condition.INTACT && bytes <= room) {
        return bytes;
      }
      Publisher.retire(place, keepManifest);
    }
    storage.deleteIfEmpty(place.meta());
    return 0;
  }
}
