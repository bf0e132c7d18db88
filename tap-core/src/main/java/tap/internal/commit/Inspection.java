package tap.internal.commit;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import org.jspecify.annotations.Nullable;
import tap.internal.build.manifest.FileState;
import tap.internal.build.manifest.Manifest;
import tap.internal.build.manifest.ManifestException;
import tap.internal.storage.PathNames;
import tap.spi.FileEntry;

/**
 * An output held against its manifest.
 *
 * @param condition the verdict
 * @param detail for an altered output, what happened to which part
 * @param manifest null if it was never built or the manifest is damaged
 * @param files the files of an intact output as they are now, which after a copy is not as stored
 */
public record Inspection(
    Condition condition, String detail, @Nullable Manifest manifest, List<FileState> files) {

  private static final int NAMES_SHOWN = 5;

  /** The verdicts. */
  public enum Condition {
    NEVER_BUILT,
    DAMAGED,
    MISSING,
    ALTERED,
    INTACT
  }

  /** Returns the verdict on an output whose files are known to be those of a manifest. */
  public static Inspection intact(Manifest manifest) {
    return new Inspection(Condition.INTACT, "", manifest, manifest.files());
  }

  /**
   * Looks at an output, and changes nothing. Once an output has several periods, only the files
   * that this period's manifest names are looked at.
   *
   * @throws IOException if it holds files that Tap did not write, or a newer Tap wrote its manifest
   */
  public static Inspection of(OutputLocation place) throws IOException {
    Manifest manifest;
    try {
      manifest = place.read(place.manifest()).orElse(null);
    } catch (ManifestException e) {
      if (e.isNewer()) {
        throw e;
      }
      return new Inspection(Condition.DAMAGED, "", null, List.of());
    }
    Tree tree = Periods.isIndexed(place) ? named(place, manifest) : withoutOtherPeriods(place);
    boolean complete = tree.takeMarker() || place.shape() == OutputLocation.Shape.FILE;
    Map<String, FileEntry> unexplained = tree.files();
    if (place.shape() == OutputLocation.Shape.FILE && !tree.folders().isEmpty()) {
      unexplained.putAll(tree.hidden());
    }
    if (manifest == null) {
      refuse(place, unexplained);
      return new Inspection(Condition.NEVER_BUILT, "", null, List.of());
    }
    if (unexplained.isEmpty() && tree.folders().isEmpty()) {
      return new Inspection(Condition.MISSING, "", manifest, List.of());
    }
    return compare(place, manifest, unexplained, complete);
  }

  private static Tree named(OutputLocation place, @Nullable Manifest manifest) throws IOException {
    List<String> names = new ArrayList<>(List.of(OutputLocation.SUCCESS));
    for (FileState file : manifest == null ? List.<FileState>of() : manifest.files()) {
      names.add(file.name());
    }
    return Tree.of(place.storage(), place.path(), names);
  }

  private static Tree withoutOtherPeriods(OutputLocation place) throws IOException {
    Tree tree = Tree.at(place.storage(), place.path());
    Set<String> others = Periods.labels(place);
    others.remove(place.periodLabel());
    for (String name : List.copyOf(tree.files().keySet())) {
      if (PeriodFiles.belongsTo(others, name)) {
        tree.files().remove(name);
      }
    }
    return tree;
  }

  private static Inspection compare(
      OutputLocation place, Manifest manifest, Map<String, FileEntry> unexplained, boolean complete)
      throws IOException {
    List<String> changes = new ArrayList<>();
    List<FileState> files = new ArrayList<>();
    for (FileState written : manifest.files()) {
      FileEntry now = unexplained.remove(written.name());
      if (now == null) {
        changes.add(shown(place, written.name()) + " was deleted");
      } else if (!place.digests().isAsWritten(written, now)) {
        changes.add(0, shown(place, written.name()) + " was edited");
      } else {
        files.add(
            written.isUntouched(now)
                ? written
                : FileState.of(written.name(), now, written.digest()));
      }
    }
    if (!complete) {
      boolean edited = unexplained.remove(OutputLocation.SUCCESS) != null;
      changes.add(shown(place, OutputLocation.SUCCESS) + (edited ? " was edited" : " was deleted"));
    }
    refuse(place, unexplained);
    for (String name : unexplained.keySet()) {
      changes.add(shown(place, name) + " was added");
    }
    SortedSet<String> overlapping = Periods.overlapping(place);
    if (!overlapping.isEmpty()) {
      changes.add(place.label() + " also holds the rows of " + Periods.describe(overlapping));
    } else if (!place.of(manifest).coversTheSameTimeAs(place)) {
      changes.add(place.label() + " was built in another time zone");
    }
    return changes.isEmpty()
        ? new Inspection(Condition.INTACT, "", manifest, files)
        : new Inspection(Condition.ALTERED, changes.get(0), manifest, List.of());
  }

  /**
   * Refuses a path that holds files although Tap has never been there. This needs no lock, so the
   * refusal leaves no trace.
   */
  public static void refuseIfUnknown(OutputLocation place) throws IOException {
    if (!place.exists(place.meta())) {
      Tree tree = Tree.at(place.storage(), place.path());
      tree.takeMarker();
      // Another run makes its folder before it publishes, so look for that last.
      if (!tree.files().isEmpty() && !place.exists(place.meta())) {
        refuse(place, tree.files());
      }
    }
  }

  private static void refuse(OutputLocation place, Map<String, FileEntry> foreign)
      throws IOException {
    if (foreign.isEmpty() || place.shape() == OutputLocation.Shape.INTERMEDIATE) {
      return;
    }
    if (foreign.containsKey("")) {
      throw new IOException(
          "The output "
              + place.label()
              + " is a file that Tap did not write. Move or delete it, or choose another path.");
    }
    List<String> names = new ArrayList<>(foreign.keySet());
    int more = names.size() - NAMES_SHOWN;
    throw new IOException(
        "The output "
            + place.label()
            + " holds files that Tap did not write: "
            + String.join(", ", names.subList(0, Math.min(names.size(), NAMES_SHOWN)))
            + (more > 0 ? " and " + more + " more" : "")
            + ". Move or delete them, or choose another path.");
  }

  private static String shown(OutputLocation place, String name) {
    return PathNames.child(place.label(), name);
  }

  /** Returns the size of an intact output, and else 0. */
  public long bytes() {
    long bytes = 0;
    for (FileState file : files) {
      bytes += file.size();
    }
    return bytes;
  }

  /** Returns whether the output is whole and was written by this build. */
  public boolean holds(String buildId) {
    return condition == Condition.INTACT
        && manifest != null
        && manifest.build().id().equals(buildId);
  }
}
