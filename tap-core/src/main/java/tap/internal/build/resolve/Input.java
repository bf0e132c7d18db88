package tap.internal.build.resolve;

import java.io.IOException;
import java.util.Optional;
import tap.internal.build.manifest.InputState;

/** One input of a phase, as it is in this run. */
public sealed interface Input permits FileInput, VersionedInput {

  /** Returns how the input differs from what an earlier build read, if it does. */
  Optional<Reason> changeSince(InputState earlier) throws IOException;

  /** Returns what to store for an input that has no {@linkplain #changeSince change}. */
  InputState confirm(InputState earlier);
}
