package tap.format;

import java.io.Closeable;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import tap.type.RecordType;

/**
 * A {@link Source} at one moment, such as a table as one transaction sees it. It stays in the
 * process that called {@code run}, where several threads may use it; its splits may travel.
 *
 * @param <T> the type of the records
 */
public interface SourceSnapshot<T> extends Closeable {
  /** As {@link Source#version}, for the pinned records. */
  Optional<String> version() throws IOException;

  /** As {@link Source#splits}, for the pinned records. */
  List<Split<T>> splits(RecordType<T> type, long splitBytes) throws IOException;

  /** Lets go of the records. No split is opened afterwards. */
  @Override
  default void close() throws IOException {}
}
