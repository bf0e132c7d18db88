package tap;

import java.io.IOException;
import tap.internal.declare.PipeSpec;
import tap.internal.declare.Surroundings;
import tap.internal.launch.RunSurroundings;
import tap.internal.plan.Location;
import tap.internal.storage.Storages;
import tap.internal.time.TimePath;
import tap.type.RecordType;

/** The surroundings of a pipe outside any run: paths mean what they say, and a date is any date. */
final class AsDeclared implements Surroundings {
  @Override
  public Location locate(PipeSpec pipe) {
    return pipe.location();
  }

  @Override
  public RecordType<?> typeOf(Location.Files files, boolean generic) throws IOException {
    TimePath dated = TimePath.of(files.path());
    return RunSurroundings.typeOf(
        dated == null ? files.path() : dated.asGlob(),
        files.format(),
        generic,
        Storages.standard());
  }
}
