package tap.internal.build.work;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import tap.internal.commit.Committer;
import tap.internal.commit.Inspection;
import tap.internal.commit.OutputLocation;
import tap.internal.plan.Plan;
import tap.internal.storage.PathNames;
import tap.spi.FileEntry;
import tap.spi.Lock;
import tap.spi.Storage;

/**
 * Removes the intermediates that the pipeline no longer has a use for.
 *
 * <p>Those of other periods spare a backfill its early phases, and are kept up to a size. Each
 * intermediate's folder holds a running count of its bytes, so that a run looks at the other
 * periods only when that size is passed.
 */
public final class Leftovers {
  private static final long OTHER_DATES_BYTES = 2L << 30;

  private final Storage storage;
  private final String folder;
  private final String prefix;
  private final String holder;
  private final Consumer<String> notices;

  /** Takes a pipeline's work folder, and the name under which its run takes locks. */
  public Leftovers(Plan plan, WorkFolder work, String holder, Consumer<String> notices) {
    this.storage = work.storage();
    this.folder = work.intermediates();
    this.prefix = OutputLocations.prefix(plan);
    this.holder = holder;
    this.notices = notices;
  }

  /** Counts the bytes that a run has stored in an output, if that is a dated intermediate. */
  public void count(OutputLocation output, long bytes) throws IOException {
    String dated = PathNames.parent(output.path());
    if (bytes > 0
        && output.shape() == OutputLocation.Shape.INTERMEDIATE
        && dated.endsWith(OutputLocations.DATED)) {
      setCount(dated, counted(dated) + bytes);
    }
  }

  /** Removes all but the intermediates in use, here or by a live run, and some of other periods. */
  public void remove(List<OutputLocation> inUse) throws IOException {
    if (storage.stat(folder).isEmpty()) {
      return;
    }
    Set<String> used = new HashSet<>();
    Set<String> usedFolders = new TreeSet<>();
    for (OutputLocation place : inUse) {
      used.add(place.path());
      String dated = PathNames.parent(place.path());
      if (place.shape() == OutputLocation.Shape.INTERMEDIATE
          && dated.endsWith(OutputLocations.DATED)) {
        usedFolders.add(dated);
      }
    }
    for (FileEntry entry : storage.list(storage.real(folder))) {
      String name = entry.name();
      String output = OutputLocation.outputOf(entry.path());
      if (output != null && name.startsWith("." + prefix) && !used.contains(output)) {
        keepWithin(output, -1);
      } else if (name.startsWith(prefix)
          && name.endsWith(OutputLocations.DATED)
          && entry.isFolder()
          && !entry.link()
          && !usedFolders.contains(entry.path())
          && (!name.contains(OutputLocations.SINK)
              || storage.stat(countOf(entry.path())).isPresent())) {
        sweep(Set.of(entry.path()), used, -1);
      }
    }
    long total = 0;
    for (String dated : usedFolders) {
      total += counted(dated);
    }
    if (total > OTHER_DATES_BYTES) {
      sweep(usedFolders, used, OTHER_DATES_BYTES / 4 * 3);
    }
  }

  /** Keeps the newest intermediates in some dated folders, up to a size, and counts them anew. */
  private void sweep(Set<String> folders, Set<String> used, long size) throws IOException {
    Map<String, Long> written = new HashMap<>();
    for (String dated : folders) {
      for (FileEntry entry :
          storage.stat(dated).isEmpty() ? List.<FileEntry>of() : storage.list(dated)) {
        String output = OutputLocation.outputOf(entry.path());
        if (output != null && !used.contains(output)) {
          written.put(output, storage.stat(output).map(FileEntry::modified).orElse(0L));
        }
      }
    }
    List<String> outputs = new ArrayList<>(written.keySet());
    outputs.sort(
        Comparator.comparing((String output) -> written.getOrDefault(output, 0L)).reversed());
    Map<String, Long> kept = new HashMap<>();
    long room = size;
    for (String output : outputs) {
      long bytes = keepWithin(output, room);
      room -= bytes;
      kept.merge(PathNames.parent(output), bytes, Long::sum);
    }
    for (String dated : folders) {
      if (size < 0) {
        storage.delete(countOf(dated));
        storage.deleteIfEmpty(dated);
      } else {
        setCount(dated, kept.getOrDefault(dated, 0L));
      }
    }
  }

  private static String countOf(String dated) {
    return PathNames.child(dated, "bytes");
  }

  private long counted(String dated) throws IOException {
    try {
      return Long.parseLong(new String(storage.readAll(countOf(dated)), UTF_8));
    } catch (NoSuchFileException nothingYet) {
      return 0;
    } catch (NumberFormatException cutShort) {
      return OTHER_DATES_BYTES + 1; // The sweep that this causes counts again.
    }
  }

  private void setCount(String dated, long bytes) throws IOException {
    try (OutputStream out = storage.create(countOf(dated))) {
      out.write(Long.toString(bytes).getBytes(UTF_8));
    }
  }

  /** Removes an intermediate unless it is whole and fits; returns the bytes that were kept. */
  private long keepWithin(String path, long room) throws IOException {
    if (storage.stat(path).filter(FileEntry::link).isPresent()) {
      return 0;
    }
    OutputLocation place =
        OutputLocation.of(storage, path, path, OutputLocation.Shape.INTERMEDIATE, null);
    // The manifest of a sink's rows outlives them: it is what shows the sink to be up to date.
    String dated = PathNames.name(PathNames.parent(path));
    boolean keepManifest = (dated + PathNames.name(path)).contains(OutputLocations.SINK);
    if (keepManifest && !place.isOccupied()) {
      return 0;
    }
    Optional<Lock> free = storage.tryLock(place.lock(), holder);
    if (free.isEmpty()) {
      return 0;
    }
    Lock lock = free.get();
    try (lock) {
      new Committer(List.of(place), notices).recover();
      Inspection found = Inspection.of(place);
      long bytes = found.bytes();
      if (found.condition() == Inspection.Condition.INTACT && bytes <= room) {
        return bytes;
      }
      Committer.retire(place, keepManifest);
    }
    storage.deleteIfEmpty(place.meta());
    return 0;
  }
}
