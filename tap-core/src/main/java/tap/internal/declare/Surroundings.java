package tap.internal.declare;

import java.io.IOException;
import tap.internal.plan.Location;
import tap.type.RecordType;

/** What planning needs to know about the run. */
public interface Surroundings {
  /**
   * Where a pipe is in this run: its declared location, with dates filled in or replaced by a test.
   *
   * @throws IllegalArgumentException if the declared location is a mistake
   */
  Location locate(PipeSpec pipe);

  /**
   * The type that existing files declare in their header, for a pipe that has no other; if {@code
   * generic}, as Avro's generic records.
   */
  RecordType<?> typeOf(Location.Files files, boolean generic) throws IOException;
}
