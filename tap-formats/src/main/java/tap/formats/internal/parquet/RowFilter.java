package tap.formats.internal.parquet;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;
import tap.format.Constraint;
import tap.format.Pushdown;
import tap.internal.codec.gen.RecordBuilder;
import tap.type.RecordType;

/**
 * Drops rows of a batch by the values of a few columns, before the other columns are touched. The
 * steps after the reader test each record again, so a filter may keep any row that it likes.
 */
abstract class RowFilter {
  /** After so many rows, a filter that has kept most of them is given a rest. */
  private static final int TRIAL_ROWS = 4 * ChunkReader.BATCH;

  /** It is then tried again, since sorted rows pass in long runs. */
  private static final int RESTING_ROWS = 8 * TRIAL_ROWS;

  private int resting;
  private long seen;
  private long kept;

  /** The filters for a pushdown, of which those are left out that need a column not in a batch. */
  static List<RowFilter> of(Pushdown pushdown, RecordType<?> type, List<ColumnBatch> batches) {
    List<RowFilter> filters = new ArrayList<>();
    for (Pushdown.KeyFilter keys : pushdown.keyFilters()) {
      for (ColumnBatch batch : batches) {
        if (batch.target.name().equals(keys.field()) && batch.isWholeNumber()) {
          filters.add(new ByKey(batch, keys.mayMatch()));
        }
      }
    }
    for (ColumnBatch batch : batches) {
      List<Constraint> own = new ArrayList<>();
      for (Constraint constraint : pushdown.constraints()) {
        if (constraint.field().equals(batch.target.name())) {
          own.add(constraint);
        }
      }
      if (!own.isEmpty()) {
        filters.add(new ByConstraints(batch, own));
      }
    }
    for (Pushdown.Filter filter : pushdown.filters()) {
      List<ColumnBatch> own = new ArrayList<>();
      for (ColumnBatch batch : batches) {
        if (filter.fields().contains(batch.target.name())) {
          own.add(batch);
        }
      }
      if (type.isPlainClass() && !own.isEmpty() && own.size() == filter.fields().size()) {
        filters.add(new ByTest(type, own, filter.test()));
      }
    }
    return filters;
  }

  void startRowGroup() {
    resting = 0;
  }

  /**
   * Moves the rows to keep to the start of {@code selected}, and gives their number. It is negative
   * if a row has a fault that the steps must see: {@code selected} is then of no use.
   */
  final int apply(int[] selected, int count) throws IOException {
    if (resting > 0) {
      resting -= count;
      return count;
    }
    int left = select(selected, count);
    seen += count;
    kept += left < 0 ? count : left;
    if (seen >= TRIAL_ROWS) {
      resting = kept > seen - seen / 4 ? RESTING_ROWS : 0;
      seen = 0;
      kept = 0;
    }
    return left;
  }

  abstract int select(int[] selected, int count) throws IOException;

  /** Tests the stored numbers of a column. */
  private static final class ByKey extends RowFilter {
    private final ColumnBatch batch;
    private final LongPredicate mayMatch;

    ByKey(ColumnBatch batch, LongPredicate mayMatch) {
      this.batch = batch;
      this.mayMatch = mayMatch;
    }

    @Override
    int select(int[] selected, int count) throws IOException {
      batch.decode();
      return select(batch.chunk.values.numbers, batch.chunk.index, selected, count);
    }

    private int select(long[] keys, int[] index, int[] selected, int count) {
      int left = 0;
      for (int i = 0; i < count; i++) {
        int row = selected[i];
        selected[left] = row;
        left += index[row] < 0 || mayMatch.test(keys[index[row]]) ? 1 : 0;
      }
      return left;
    }
  }

  /** A test of one column, which runs once for each entry of a dictionary. */
  private abstract static class ByEntry extends RowFilter {
    private static final byte FAILS = 1;
    private static final byte PASSES = 2;

    private @Nullable PlainValues dictionary;
    private byte[] verdicts = {};

    /** Whether a row is wanted; null if it has a fault. */
    abstract @Nullable Boolean test(int row) throws IOException;

    final int selectByEntry(ChunkReader chunk, int[] selected, int count) throws IOException {
      if (dictionary != chunk.values) {
        dictionary = chunk.values;
        verdicts = new byte[1 + dictionary.capacity()]; // The first is for null.
      }
      int[] index = chunk.index;
      for (int i = 0; (i = nextUntested(verdicts, index, selected, i, count)) < count; i++) {
        Boolean wanted = test(selected[i]);
        if (wanted == null) {
          return -1;
        }
        verdicts[1 + index[selected[i]]] = wanted ? PASSES : FAILS;
      }
      return keepPassing(verdicts, index, selected, count);
    }

    private static int nextUntested(
        byte[] verdicts, int[] index, int[] selected, int from, int count) {
      int i = from;
      while (i < count && verdicts[1 + index[selected[i]]] != 0) {
        i++;
      }
      return i;
    }

    private static int keepPassing(byte[] verdicts, int[] index, int[] selected, int count) {
      int left = 0;
      for (int i = 0; i < count; i++) {
        int row = selected[i];
        selected[left] = row;
        left += verdicts[1 + index[row]] - FAILS;
      }
      return left;
    }
  }

  /** Applies the constraints on a column, where a dictionary makes that cheap. */
  private static final class ByConstraints extends ByEntry {
    private final ColumnBatch batch;
    private final List<Constraint> constraints;

    ByConstraints(ColumnBatch batch, List<Constraint> constraints) {
      this.batch = batch;
      this.constraints = constraints;
    }

    @Override
    int select(int[] selected, int count) throws IOException {
      batch.decode();
      return batch.chunk.usesDictionary() ? selectByEntry(batch.chunk, selected, count) : count;
    }

    @Override
    @Nullable Boolean test(int row) throws IOException {
      Object value = batch.reader.get(row);
      if (value instanceof Misfit) {
        return null;
      }
      for (Constraint constraint : constraints) {
        if (!constraint.allows(batch.target.type(), value)) {
          return false;
        }
      }
      return true;
    }
  }

  /** Runs the user's test on records that have only its fields. */
  private static final class ByTest extends ByEntry {
    private final List<ColumnBatch> batches;
    private final Pushdown.Test test;
    private final RecordBuilder builder;
    private final @Nullable Object[] arrays;

    ByTest(RecordType<?> type, List<ColumnBatch> batches, Pushdown.Test test) {
      this.batches = batches;
      this.test = test;
      builder = RowReader.builder(type, batches);
      arrays = new Object[type.fields().size()];
    }

    @Override
    int select(int[] selected, int count) throws IOException {
      for (ColumnBatch batch : batches) {
        batch.decode();
        arrays[batch.target.index()] = batch.array();
      }
      ChunkReader first = batches.get(0).chunk;
      if (batches.size() == 1 && first.usesDictionary() && !first.column.hasScales()) {
        return selectByEntry(first, selected, count);
      }
      for (ColumnBatch batch : batches) {
        if (!batch.fill(selected, count)) {
          return -1;
        }
      }
      try {
        return selectByRow(selected, count);
      } catch (RuntimeException | AssertionError | StackOverflowError leftToTheSteps) {
        return -1;
      }
    }

    private int selectByRow(int[] selected, int count) {
      int left = 0;
      for (int i = 0; i < count; i++) {
        int row = selected[i];
        selected[left] = row;
        left += test.passes(builder.build(arrays, row)) ? 1 : 0;
      }
      return left;
    }

    @Override
    @Nullable Boolean test(int row) throws IOException {
      if (!batches.get(0).fill(row)) {
        return null;
      }
      try {
        return test.passes(builder.build(arrays, row));
      } catch (RuntimeException | AssertionError | StackOverflowError leftToTheSteps) {
        return null;
      }
    }
  }
}
