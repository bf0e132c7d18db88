package tap.testing;

import static org.junit.jupiter.api.Assertions.assertThrows;
import static tap.testing.TapAssertions.assertRows;
import static tap.testing.TapAssertions.assertRun;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import tap.MapFunction;
import tap.Phase;
import tap.Pipe;
import tap.TapException;
import tap.format.Sink;
import tap.format.StagedRows;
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

  /** Whether a write that fails leaves the store as it was. */
  protected boolean isAtomic() {
    return false;
  }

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

  @Test
  void aWriteThatHaltsAtAnyRowIsMadeWholeByTheNext(Workspace workspace) throws Exception {
    for (int readable = 0; readable < records().size(); readable++) {
      Sink<T> sink = emptySink();
      StagedRows<T> halting = staged(readable, workspace);
      assertThrows(IOException.class, () -> sink.write(halting));
      if (isAtomic()) {
        assertRows(stored()).areNone();
      }
      sink.write(staged(records().size(), workspace));
      assertRows(stored()).areAll(records());
    }
  }

  /** Runs with different work folders share no lock. One of them may fail, but not both. */
  @Test
  void overlappingWritesDoubleNothing(Workspace workspace) throws Exception {
    Sink<T> sink = emptySink();
    Callable<Boolean> write =
        () -> {
          sink.write(staged(records().size(), workspace));
          return true;
        };
    ExecutorService threads = Executors.newFixedThreadPool(2);
    try {
      List<Future<Boolean>> both = threads.invokeAll(List.of(write, write));
      try {
        both.get(0).get();
      } catch (ExecutionException refused) {
        both.get(1).get();
      }
    } finally {
      threads.shutdown();
    }
    assertRows(stored()).areAll(records());
  }

  private StagedRows<T> staged(int readable, Workspace workspace) throws IOException {
    Path scratch = Files.createTempDirectory(workspace.path(""), "scratch");
    return new RowsInMemory<>(type(), records(), readable, scratch);
  }

  /** A pipeline that writes these records to the store, which is emptied now. */
  private Pipe<T> output(List<T> records) throws Exception {
    Pipe<T> output = Pipe.of(type()).sink(emptySink());
    new Phase().named("write").reads(Pipe.from(type(), records)).writes(output);
    return output;
  }
}
