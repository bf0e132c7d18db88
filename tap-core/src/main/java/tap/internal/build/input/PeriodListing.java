package tap.internal.build.input;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tap.TimePeriod;
import tap.internal.build.manifest.FileState;
import tap.internal.build.manifest.Manifest;
import tap.internal.build.resolve.ListedFiles;
import tap.internal.commit.Periods;
import tap.internal.files.InputListing;
import tap.internal.storage.PathNames;
import tap.spi.FileEntry;
import tap.spi.Storage;

/**
 * Lists the parts of some periods of a shared output, oldest period first, from their manifests. A
 * period with no manifest gives no files.
 *
 * @param own the manifest of the run's own period, which may not be stored yet
 * @param lenient whether parts may be missing, as on a dry run, which has not rebuilt them
 */
record PeriodListing(String path, List<TimePeriod> periods, @Nullable Manifest own, boolean lenient)
    implements ListedFiles.Lister {
  @Override
  public InputListing list(Storage storage) throws IOException {
    List<FileEntry> files = new ArrayList<>();
    for (TimePeriod period : periods) {
      Manifest manifest =
          own != null && own.isOf(period)
              ? own
              : Periods.manifest(storage, path, period.toString()).orElse(null);
      for (FileState part : manifest == null ? List.<FileState>of() : manifest.files()) {
        Optional<FileEntry> file = storage.stat(PathNames.child(path, part.name()));
        if (file.isPresent()) {
          files.add(file.get());
        } else if (!lenient) {
          throw new FileNotFoundException(
              "The period "
                  + period
                  + " of "
                  + path
                  + " lacks its file "
                  + part.name()
                  + ". Run that period again.");
        }
      }
    }
    return new InputListing(path, path, List.copyOf(files));
  }
}
