package tap.internal.commit;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tap.internal.build.manifest.Manifest;
import tap.internal.build.manifest.ManifestException;
import tap.internal.storage.PathNames;
import tap.spi.FileEntry;
import tap.spi.Storage;

/** Finishes or undoes what a stopped run was publishing. */
public final class Recovery {
  private Recovery() {}

  /** Brings a phase's outputs to a published state, and removes dead staging. Needs their locks. */
  public static void recover(List<OutputLocation> outputs, Consumer<String> notices)
      throws IOException {
    List<Swap> swaps = new ArrayList<>();
    List<OutputLocation> abandoned = new ArrayList<>();
    for (OutputLocation place : outputs) {
      if (place.exists(place.journal())) {
        Manifest journal = readOrNull(place, place.journal());
        if (journal == null) {
          // Nothing is known of the output now, which is just what a damaged manifest says.
          place.storage().rename(place.journal(), place.manifest());
        } else if (isCommitted(place, journal, outputs)) {
          // The journal may be a killed process's, and not yet on the disk.
          place.storage().sync(place.meta());
          swaps.add(new Swap(place, journal));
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
      swap.complete(false, notices);
    }
    for (OutputLocation place : outputs) {
      removeStaging(place, notices);
    }
  }

  /** Returns how an output will look once it is recovered, and changes nothing. */
  public static Inspection preview(OutputLocation place, List<OutputLocation> outputs)
      throws IOException {
    Manifest journal = readOrNull(place, place.journal());
    return journal != null
            && journal.period().equals(place.period())
            && isCommitted(place, journal, outputs)
        ? Inspection.intact(journal)
        : Inspection.of(place);
  }

  private static boolean isCommitted(
      OutputLocation place, Manifest journal, List<OutputLocation> outputs) throws IOException {
    for (OutputLocation other : outputs) {
      OutputLocation sibling =
          other.shape() == OutputLocation.Shape.PARTITIONED
              ? other.during(journal.period())
              : other;
      if (!isOf(journal, readOrNull(sibling, sibling.journal()))
          && !isOf(journal, readOrNull(sibling, sibling.manifest()))) {
        return new Swap(place, journal).hasBegun();
      }
    }
    return true;
  }

  private static boolean isOf(Manifest journal, @Nullable Manifest other) {
    return other != null && other.build().id().equals(journal.build().id());
  }

  private static @Nullable Manifest readOrNull(OutputLocation place, String file)
      throws IOException {
    try {
      Optional<Manifest> manifest = place.read(file);
      return manifest.orElse(null);
    } catch (ManifestException e) {
      if (e.isNewer()) {
        throw e;
      }
      return null;
    }
  }

  private static void removeStaging(OutputLocation place, Consumer<String> notices)
      throws IOException {
    Storage storage = place.storage();
    for (FileEntry entry : storage.list(place.meta())) {
      if (entry.path().equals(place.draft())) {
        storage.delete(entry.path());
      } else if (entry.name().startsWith(OutputLocation.STAGING)) {
        Staging dead = new Staging(place, entry.name().substring(OutputLocation.STAGING.length()));
        if (!entry.link() && (place.exists(dead.previous()) || place.exists(dead.offline()))) {
          // Its journal is lost, so nothing says which of these bytes are Tap's.
          String aside = Salvage.asideOf(place, entry.name());
          Salvage.move(storage, entry.path(), PathNames.parent(aside), entry.name());
          notices.accept("The previous " + place.label() + " is moved aside to " + aside);
        } else {
          dead.discard();
        }
      }
    }
  }
}
