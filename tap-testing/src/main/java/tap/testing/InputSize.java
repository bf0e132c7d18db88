package tap.testing;

import java.io.IOException;
import java.io.UncheckedIOException;
import tap.internal.files.InputListing;
import tap.internal.plan.Dataset;
import tap.internal.plan.Location;
import tap.internal.plan.Plan;
import tap.internal.plan.Stage;
import tap.internal.storage.Storages;

/** Estimates how many bytes a plan reads. */
final class InputSize {
  private static final long BYTES_PER_VALUE = 16;

  private InputSize() {}

  static long of(Plan plan) {
    long bytes = 0;
    for (Stage stage : plan.stages()) {
      for (Dataset input : stage.inputs()) {
        if (input.location() instanceof Location.Values given) {
          bytes += BYTES_PER_VALUE * given.values().size();
        } else if (input.location() instanceof Location.Files files) {
          bytes += files.paths().stream().mapToLong(InputSize::of).sum();
        }
      }
    }
    return bytes;
  }

  private static long of(String path) {
    try {
      return InputListing.list(Storages.standard().of(path), path, true).bytes();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
