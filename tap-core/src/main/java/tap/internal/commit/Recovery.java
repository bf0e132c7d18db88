package tap.internal.commit;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tap.internal.build.manifest.Manifest;
import tap.internal.storage.PathNames;
import tap.spi.FileEntry;
import tap.spi.Storage;

/** Finishes or undoes what a stopped run was publishing. */
final class Recovery {
  private Recovery() {}

  /** Brings a phase's outputs to a published state, and removes dead staging. Needs their locks. */
  static void recover(List<OutputLocation> outputs, Consumer<String> notices) throws IOException {
    boolean settled = true;
    for (OutputLocation place : outputs) {
      place.storage().abortUploads(place.meta());
      settled = settled && isSettled(place);
    }
    if (settled) {
      return;
    }
    List<Swap> swaps = new ArrayList<>();
    List<OutputLocation> abandoned = new ArrayList<>();
    for (OutputLocation place : outputs) {
      if (place.exists(place.journal())) {
        Manifest journal = place.readOrNull(place.journal());
        if (journal == null) {
          // Nothing is known of the output now, which is just what a damaged manifest says.
          Periods.forgetGrain(place);
          place.storage().rename(place.journal(), place.manifest());
        } else if (isCommitted(place, journal, outputs)) {
          // The journal may be a killed process's, and not yet on the disk.
          place.storage().sync(place.meta());
          swaps.add(new Swap(place, journal, notices));
        } else {
          abandoned.add(place);
        }
      }
    }
    for (OutputLocation place : abandoned) {
      place.storage().delete(place.journal());
      place.storage().sync(place.meta());
    }
    for (Swap swap : swaps) {
      swap.exchange();
    }
    for (Swap swap : swaps) {
      swap.complete(false);
    }
    for (OutputLocation place : outputs) {
      removeStaging(place, notices);
      Periods.index(place);
    }
  }

  /** Tells the usual case from one listing. That of a dated share grows with its periods. */
  private static boolean isSettled(OutputLocation place) throws IOException {
    if (place.period() != null) {
      return false;
    }
    for (FileEntry entry : place.storage().list(place.meta())) {
      if (!entry.path().equals(place.lock()) && !entry.path().equals(place.manifest())) {
        return false;
      }
    }
    return true;
  }

  /** Returns how an output will look once it is recovered, and changes nothing. */
  static Inspection preview(OutputLocation place, List<OutputLocation> outputs) throws IOException {
    Manifest journal = place.readOrNull(place.journal());
    return journal != null
            && place.of(journal).periodLabel().equals(place.periodLabel())
            && isCommitted(place, journal, outputs)
        ? Inspection.intact(journal)
        : Inspection.of(place);
  }

  private static boolean isCommitted(
      OutputLocation place, Manifest journal, List<OutputLocation> outputs) throws IOException {
    Swap swap = new Swap(place, journal, notice -> {});
    for (OutputLocation other : outputs) {
      OutputLocation sibling =
          other.shape() == OutputLocation.Shape.PARTITIONED ? other.of(journal) : other;
      if (!isOf(journal, sibling.readOrNull(sibling.journal()))
          && !isOf(journal, sibling.readOrNull(sibling.manifest()))) {
        return swap.hasBegun() && swap.isPossible();
      }
    }
    return swap.isPossible();
  }

  private static boolean isOf(Manifest journal, @Nullable Manifest other) {
    return other != null && other.build().id().equals(journal.build().id());
  }

  private static void removeStaging(OutputLocation place, Consumer<String> notices)
      throws IOException {
    Storage storage = place.storage();
    List<FileEntry> dead = new ArrayList<>();
    boolean isIndexed = Periods.isIndexed(place);
    if (isIndexed && place.exists(place.draft())) {
      storage.delete(place.draft());
    }
    for (FileEntry entry : isIndexed ? List.<FileEntry>of() : storage.list(place.meta())) {
      if (entry.path().equals(place.draft())) {
        storage.delete(entry.path());
      } else if (entry.name().startsWith(OutputLocation.STAGING)) {
        dead.add(entry);
      }
    }
    FileEntry root =
        place.shape() == OutputLocation.Shape.INTERMEDIATE
            ? null
            : storage.stat(place.stagingRoot()).orElse(null);
    if (root != null && root.isFolder() && !root.link()) {
      dead.addAll(storage.list(root.path()));
    }
    for (FileEntry entry : dead) {
      Staging staging = new Staging(place, entry.path());
      if (!entry.link() && (place.exists(staging.previous()) || place.exists(staging.offline()))) {
        // Its journal is lost, so nothing says which of these bytes are Tap's.
        String aside = Salvage.asideOf(place, entry.name());
        Salvage.move(storage, entry.path(), PathNames.parent(aside), entry.name());
        notices.accept("The previous " + place.label() + " is moved aside to " + aside);
      } else {
        staging.discard();
      }
    }
    if (root != null) {
      storage.deleteIfEmpty(root.path());
    }
  }
}
