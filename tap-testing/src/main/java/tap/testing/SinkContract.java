package tap.testing;

import static org.junit.jupiter.api.Assertions.assertThrows;
import static tap.testing.TapAssertions.assertRows;
import static tap.testing.TapAssertions.assertRun;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import tap.MapFunction;
import tap.Phase;
import tap.Pipe;
import tap.TapException;
import tap.format.Sink;
import tap.type.RecordType;

/**
 * The tests that every {@link Sink} must pass. Extend it and say how to empty and read the store.
 */
@ExtendWith(WorkspaceExtension.class)
public abstract class SinkContract<T> {
  /** For subclasses. */
  protected SinkContract() {}

  /** The type of the records. */
  protected abstract RecordType<T> type();

  /** A few records with different keys. */
  protected abstract List<T> records();

  /** Empties the store, and returns a sink for it. */
  protected abstract Sink<T> emptySink() throws Exception;

  /** What the store holds now, read without the sink. */
  protected abstract List<T> stored() throws Exception;

  @Test
  void everyRowArrives(Workspace workspace) throws Exception {
    workspace.tap().splitSize(1).produces(output(records())).run();
    assertRows(stored()).areAll(records());
  }

  @Test
  void anEmptyResultIsValid(Workspace workspace) throws Exception {
    assertRun(workspace.run(output(List.of()))).ran("write");
    assertRows(stored()).areNone();
  }

  @Test
  void writingAgainDoesNoHarm(Workspace workspace) throws Exception {
    Pipe<T> output = output(records());
    workspace.run(output);
    assertRun(workspace.tap().force().produces(output).run()).ran("write");
    assertRows(stored()).areAll(records());
  }

  @Test
  void anEmptiedStoreIsWrittenAgain(Workspace workspace) throws Exception {
    workspace.run(output(records()));
    workspace.run(output(records()));
    assertRows(stored()).areAll(records());
  }

  @Test
  void aDryRunWritesNothing(Workspace workspace) throws Exception {
    assertRun(workspace.tap().dryRun(true).produces(output(records())).run()).wouldRun("write");
    assertRows(stored()).areNone();
  }

  @Test
  void aFailedPhaseWritesNothing(Workspace workspace) throws Exception {
    Pipe<T> output = Pipe.of(type()).sink(emptySink());
    MapFunction<T, T> failing =
        (record, context) -> {
          context.write(record);
          throw new IllegalStateException("on purpose");
        };
    new Phase().reads(Pipe.from(type(), records())).map(failing).writes(output);
    assertThrows(TapException.class, () -> workspace.run(output));
    assertRows(stored()).areNone();
  }

  /** A pipeline that writes these records to the store, which is emptied now. */
  private Pipe<T> output(List<T> records) throws Exception {
    Pipe<T> output = Pipe.of(type()).sink(emptySink());
    new Phase().named("write").reads(Pipe.from(type(), records)).writes(output);
    return output;
  }
}
