package tap.format;

import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import java.util.Optional;
import tap.type.RecordType;

/** An input that can be read in parallel, such as a set of files or a table. */
public interface Source<T> extends Serializable {

  /** A short, stable name for messages and manifests. It must hold no secret. */
  String describe();

  /**
   * Whether writing a sink may change this source's records. A pipeline that has both reads the
   * source after that write, unless the write is itself made from it.
   */
  default boolean readsFrom(Sink<?> sink) {
    return describe().equals(sink.targetName());
  }

  /**
   * Refuses a type that this source cannot give. Called before any data is read.
   *
   * @throws IllegalArgumentException with the cause and the fix
   */
  default void check(RecordType<T> type) {}

  /**
   * A text that changes whenever the records may have. A source that cannot say gives none, and is
   * read again on every run.
   */
  Optional<String> version();

  /**
   * Cuts the input into pieces of about {@code splitBytes} that hold each record once, in input
   * order. The cuts depend on the input alone, never on the machine.
   */
  List<Split<T>> splits(RecordType<T> type, long splitBytes) throws IOException;

  /**
   * Pins the records as they are now. A run takes one snapshot, asks only that for its version and
   * splits, and closes it at the end, so all phases read the same records. The default asks this
   * source for its version once, and pins nothing else.
   */
  default SourceSnapshot<T> openSnapshot() throws IOException {
    Optional<String> version = version();
    return new SourceSnapshot<>() {
      @Override
      public Optional<String> version() {
        return version;
      }

      @Override
      public List<Split<T>> splits(RecordType<T> type, long splitBytes) throws IOException {
        return Source.this.splits(type, splitBytes);
      }
    };
  }
}
