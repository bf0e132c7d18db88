package tap;

import java.io.IOException;
import tap.internal.declare.PipeSpec;
import tap.internal.declare.Surroundings;
import tap.internal.files.FileSource;
import tap.internal.files.InputListing;
import tap.internal.plan.Location;
import tap.internal.storage.Storages;
import tap.type.RecordType;

/** The surroundings of a pipe outside any run: paths mean what they say. */
final class AsDeclared implements Surroundings {
  @Override
  public Location locate(PipeSpec pipe) {
    return pipe.location();
  }

  @Override
  public RecordType<?> typeOf(Location.Files files) throws IOException {
    Storages storages = Storages.standard();
    InputListing listing = InputListing.list(storages.of(files.path()), files.path(), false);
    return new FileSource<>(listing, files.format(), storages).recordType();
  }
}
