package tap.testing;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static tap.testing.TapAssertions.assertRows;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import tap.Phase;
import tap.Pipe;
import tap.format.Constraint;
import tap.format.FormatException;
import tap.format.Pushdown;
import tap.format.ReadContext;
import tap.format.RecordReader;
import tap.format.Source;
import tap.format.SourceSnapshot;
import tap.format.Split;
import tap.internal.plan.Frozen;
import tap.type.Field;
import tap.type.RecordType;
import tap.type.Row;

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

  /** Whether a snapshot goes on giving its records after the store has changed. */
  protected boolean pinsRecords() {
    return false;
  }

  /** What a source's readers give for an offer, to test how much of it they take up. */
  public static <T> List<T> read(Source<T> source, RecordType<T> type, Pushdown offer)
      throws IOException {
    try (SourceSnapshot<T> snapshot = source.openSnapshot()) {
      return read(snapshot.splits(type, SPLIT_SIZES[1]), offer);
    }
  }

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
  void aSnapshotHoldsEachRecordOnceAndItsSplitsCanTravel() throws Exception {
    try (SourceSnapshot<T> snapshot = sourceHolding(records()).openSnapshot()) {
      for (long size : SPLIT_SIZES) {
        List<Split<T>> splits = new ArrayList<>(snapshot.splits(type(), size));
        assertRows(read(Frozen.of(splits).thaw())).areAll(records());
      }
    }
  }

  @Test
  void aSnapshotDoesNotFollowTheStore() throws Exception {
    try (SourceSnapshot<T> snapshot = sourceHolding(records()).openSnapshot()) {
      Optional<String> version = snapshot.version();
      var unused = sourceHolding(records().subList(0, 1));
      assertEquals(version, snapshot.version(), "the snapshot's version changed");
      if (pinsRecords()) {
        assertRows(read(snapshot.splits(type(), SPLIT_SIZES[0]))).areAll(records());
      }
    }
  }

  @Test
  void aSplitWithTheSameIdAndVersionHasTheSameRecords() throws Exception {
    Map<List<String>, List<T>> known = new HashMap<>();
    for (int i = 0; i < 2; i++) {
      try (SourceSnapshot<T> snapshot = sourceHolding(records().subList(i, i + 1)).openSnapshot()) {
        for (Split<T> split : snapshot.splits(type(), SPLIT_SIZES[0])) {
          if (split.contentVersion().isPresent()) {
            List<T> rows = read(List.of(split));
            List<String> key = List.of(split.id(), split.contentVersion().get());
            assertRows(rows).areAllInOrder(known.computeIfAbsent(key, unused -> rows));
          }
        }
      }
    }
  }

  @Test
  void readersLeaveOutOnlyWhatTheyAreOffered() throws Exception {
    Source<T> source = sourceHolding(records());
    for (Field field : type().fields()) {
      Object constant = field.get(records().get(0));
      if (constant != null && field.type().kind().isScalar()) {
        for (Constraint.Sign sign : Constraint.Sign.values()) {
          Constraint constraint = new Constraint(field.name(), sign, List.of(constant));
          Pushdown offer = Pushdown.NONE.withFields(List.of(field.name())).with(constraint);
          assertRows(wanted(read(source, type(), offer), field, constraint))
              .areAll(wanted(records(), field, constraint));
        }
      }
    }
  }

  /** The values of a field in the records that pass a constraint. */
  private List<Row> wanted(List<T> records, Field field, Constraint constraint) {
    return records.stream()
        .filter(record -> constraint.allows(field.type(), field.get(record)))
        .map(record -> Row.of(new Object[] {field.get(record)}))
        .toList();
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
    return read(splits, Pushdown.NONE);
  }

  private static <T> List<T> read(List<Split<T>> splits, Pushdown offer) throws IOException {
    ReadContext context =
        new ReadContext() {
          @Override
          public Pushdown pushdown() {
            return offer;
          }

          @Override
          public void count(String name, long n) {}

          @Override
          public void reject(FormatException problem, String rawText) throws FormatException {
            throw problem;
          }
        };
    List<T> rows = new ArrayList<>();
    for (Split<T> split : splits) {
      try (RecordReader<T> reader = split.open(context)) {
        while (reader.next()) {
          rows.add(reader.record());
        }
      }
    }
    return rows;
  }
}
