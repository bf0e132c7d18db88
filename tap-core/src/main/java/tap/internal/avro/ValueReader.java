package tap.internal.avro;

import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Decodes the values of one schema as one type. */
interface ValueReader {
  @Nullable Object read(BlockInput in) throws IOException;
}
