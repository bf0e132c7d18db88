package tap.testing;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static tap.testing.TapAssertions.assertRows;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import tap.Phase;
import tap.Pipe;
import tap.format.ReadContext;
import tap.format.RecordReader;
import tap.format.Source;
import tap.format.Split;
import tap.internal.plan.Frozen;
import tap.type.RecordType;

/** The tests that every {@link Source} must pass. Extend it and say how to fill the store. */
@ExtendWith(WorkspaceExtension.class)
public abstract class SourceContract<T> {
  private static final long[] SPLIT_SIZES = {16, 1000, 1L << 40};

  /** For subclasses. */
  protected SourceContract() {}

  /** The type of the records. */
  protected abstract RecordType<T> type();

  /** A few different records. */
  protected abstract List<T> records();

  /** Makes the store hold exactly these records, and returns a source for it. */
  protected abstract Source<T> sourceHolding(List<T> records) throws Exception;

  @Test
  void splitsHoldEachRecordOnceWhateverTheirSize() throws Exception {
    assertTrue(records().size() > 1, "records() must give at least two records");
    Source<T> source = sourceHolding(records());
    source.check(type());
    for (long size : SPLIT_SIZES) {
      assertRows(read(source.splits(type(), size))).areAll(records());
    }
  }

  @Test
  void splitsHaveUniqueIdsThatStayTheSame() throws Exception {
    Source<T> source = sourceHolding(records());
    List<String> ids = ids(source);
    assertEquals(ids.size(), Set.copyOf(ids).size(), "ids must differ: " + ids);
    assertEquals(ids, ids(Frozen.of(source).thaw()));
  }

  @Test
  void aSplitCanBeReadAgainAndFromACopy() throws Exception {
    List<Split<T>> splits = sourceHolding(records()).splits(type(), SPLIT_SIZES[0]);
    List<T> first = read(splits);
    assertRows(read(splits)).areAllInOrder(first);
    assertRows(read(Frozen.of(new ArrayList<>(splits)).thaw())).areAllInOrder(first);
  }

  @Test
  void anEmptyStoreGivesNoRecords() throws Exception {
    assertRows(read(sourceHolding(List.of()).splits(type(), SPLIT_SIZES[0]))).areNone();
  }

  @Test
  void theVersionChangesWithTheRecordsOrIsAbsent() throws Exception {
    Source<T> source = sourceHolding(records().subList(0, 1));
    Optional<String> before = source.version();
    assertFalse(source.describe().isBlank(), "describe() must name the source");
    assertEquals(before, source.version(), "the version changed by itself");
    if (before.isPresent()) {
      assertNotEquals(before, sourceHolding(records().subList(1, 2)).version());
    }
  }

  @Test
  void aPipelineFollowsTheStore(Workspace workspace) throws Exception {
    for (List<T> records : List.of(records(), records().subList(0, 1))) {
      Pipe<T> copy = Pipe.of(type());
      new Phase().reads(Pipe.of(type()).source(sourceHolding(records))).writes(copy);
      assertRows(workspace.rows(copy)).areAll(records);
    }
  }

  private List<String> ids(Source<T> source) throws IOException {
    return source.splits(type(), SPLIT_SIZES[0]).stream().map(Split::id).toList();
  }

  private List<T> read(List<Split<T>> splits) throws IOException {
    List<T> rows = new ArrayList<>();
    for (Split<T> split : splits) {
      try (RecordReader<T> reader = split.open(ReadContext.STRICT)) {
        while (reader.next()) {
          rows.add(reader.record());
        }
      }
    }
    return rows;
  }
}
