package tap.formats.internal.parquet;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tap.format.FormatException;
import tap.format.InputFile;
import tap.format.Pushdown;
import tap.format.ReadContext;
import tap.format.RecordReader;
import tap.internal.codec.gen.RecordBuilder;
import tap.type.Field;
import tap.type.RecordType;

/**
 * The records of the row groups that start in a byte range.
 *
 * <p>Scalar fields of the record itself are decoded a {@link ColumnBatch} at a time: first those
 * that a filter needs, then the others for the rows that are left. Nested fields are read row by
 * row, so that only one large value is held at a time.
 */
public final class RowReader<T> implements RecordReader<T> {
  private final String path;
  private final Iterator<Footer.RowGroup> groups;
  private final long start;
  private final long end;
  private final ReadContext context;
  private final Pushdown pushdown;
  private final FieldReaders readers;

  private final FieldReader records;

  /** The same reader if the records are the rows, and not the values of their one column. */
  private final @Nullable GroupReader rows;

  private final List<ColumnBatch> batches = new ArrayList<>();
  private final List<FieldReader> nested = new ArrayList<>();
  private final List<Field> nestedTargets = new ArrayList<>();
  private final List<ChunkReader> nestedColumns = new ArrayList<>();
  private final List<ChunkReader> columns = new ArrayList<>();
  private final List<Field> unread = new ArrayList<>();
  private final List<RowFilter> filters;

  /** Null unless the batches hold all that a record needs. */
  private final @Nullable RecordBuilder builder;

  private final @Nullable Object[] arrays;
  private final int[] selected = new int[ChunkReader.BATCH];

  /** How many rows of the file come before the batch. */
  private long rowsBefore;

  private long leftInGroup;
  private int batchRows;
  private int selectedCount;
  private int nextSelected;
  private int row = -1;

  /** How many rows of the batch the nested columns have passed. */
  private int nestedRow;

  /** The builder, if every selected row of this batch fits. */
  private @Nullable RecordBuilder batchBuilder;

  private @Nullable Object record;
  private long rowsSkipped;
  private long groupsSkipped;

  /** Reads the footer, and resolves the file's fields against the type. */
  public RowReader(
      InputFile file,
      long start,
      long end,
      RecordType<T> type,
      ReadContext context,
      ParquetOptions options)
      throws IOException {
    Footer footer = Footer.read(file, options);
    this.readers = new FieldReaders(file, footer, type, options);
    this.path = file.path();
    this.groups = footer.rowGroups().iterator();
    this.start = start;
    this.end = end;
    this.context = context;
    this.pushdown = context.pushdown();

    this.records = readers.records();
    boolean flat = false;
    rows = records instanceof GroupReader group && group.field.path().isEmpty() ? group : null;
    if (rows != null) {
      divide(rows);
      flat = nested.isEmpty() && rows.type.isPlainClass() && hasNoDefaults(rows);
    } else {
      nestedColumns.addAll(records.columns);
    }
    columns.addAll(nestedColumns);
    filters = RowFilter.of(pushdown, records.type, batches);
    builder = flat ? builder(records.type, batches) : null;
    arrays = new Object[records.type.fields().size()];
  }

  /** The names of the fields of a file's rows. */
  public static List<String> columnNames(InputFile file, ParquetOptions options)
      throws IOException {
    return Footer.read(file, options).records(RecordType.any()).childNames();
  }

  private void divide(GroupReader group) {
    for (int i = 0; i < group.readers.size(); i++) {
      Field target = requireNonNull(group.targets.get(i));
      FieldReader reader = group.readers.get(i);
      if (!pushdown.needs(target)) {
        unread.add(target);
      } else if (reader instanceof LeafReader leaf && leaf.isShared) {
        batches.add(new ColumnBatch(leaf, target, group.type.isPlainClass()));
        columns.add(leaf.chunk);
      } else {
        nested.add(reader);
        nestedTargets.add(target);
        nestedColumns.addAll(reader.columns);
      }
    }
  }

  private static boolean hasNoDefaults(GroupReader group) {
    for (Object value : group.binding.newValues()) {
      if (value != null) {
        return false;
      }
    }
    return true;
  }

  static RecordBuilder builder(RecordType<?> type, List<ColumnBatch> batches) {
    BitSet filled = new BitSet();
    for (ColumnBatch batch : batches) {
      filled.set(batch.target.index());
    }
    return RecordBuilder.of(type.javaClass(), filled);
  }

  @Override
  public boolean next() throws IOException {
    RecordBuilder quick = batchBuilder;
    if (quick == null || nextSelected == selectedCount) {
      return nextSlowly();
    }
    try {
      row = selected[nextSelected];
      record = quick.build(arrays, row);
      nextSelected++;
      return true;
    } catch (RuntimeException refusedByConstructor) {
      return nextSlowly();
    }
  }

  private boolean nextSlowly() throws IOException {
    while (true) {
      try {
        while (nextSelected == selectedCount) {
          if (!nextBatch()) {
            return false;
          }
        }
        row = selected[nextSelected++];
        record = assemble();
      } catch (UncheckedIOException e) {
        throw e.getCause();
      } catch (FormatException e) {
        throw new FormatException(path, position(), e.reason(), e);
      } catch (IOException | RuntimeException e) {
        throw Footer.damaged(path, position(), "a page cannot be read", e);
      }
      if (!(record instanceof Misfit misfit)) {
        return true;
      }
      context.reject(new FormatException(path, position(), misfit.describe()), misfit.text());
    }
  }

  /** The current row, built field by field, or a {@link Misfit}. */
  private @Nullable Object assemble() throws IOException {
    skipNestedTo(row);
    nestedRow++;
    readers.rowSize.startRow();
    if (rows == null) {
      return records.read();
    }
    @Nullable Object[] values = rows.binding.newValues();
    for (Field field : unread) {
      values[field.index()] = Pushdown.blank(field);
    }
    for (ColumnBatch batch : batches) {
      values[batch.target.index()] = batch.reader.get(row);
    }
    for (int i = 0; i < nested.size(); i++) {
      values[nestedTargets.get(i).index()] = nested.get(i).read();
    }
    return rows.create(values);
  }

  private void skipNestedTo(int target) throws IOException {
    for (; nestedRow < target && !nestedColumns.isEmpty(); nestedRow++) {
      for (ChunkReader column : nestedColumns) {
        column.skipRow();
      }
    }
  }

  private boolean nextBatch() throws IOException {
    skipNestedTo(batchRows);
    rowsBefore += batchRows;
    batchRows = 0;
    nestedRow = 0;
    row = 0;
    if (leftInGroup == 0 && !nextGroup()) {
      return false;
    }
    batchRows = (int) Math.min(leftInGroup, ChunkReader.BATCH);
    for (ColumnBatch batch : batches) {
      batchRows = Math.min(batchRows, batch.chunk.available());
    }
    leftInGroup -= batchRows;
    for (ColumnBatch batch : batches) {
      batch.start(batchRows);
    }
    batchBuilder = builder;
    selectedCount = select();
    nextSelected = 0;
    rowsSkipped += batchRows - selectedCount;
    for (ColumnBatch batch : batches) {
      if (selectedCount == 0) {
        batch.skipIfUnused();
      } else if (batchBuilder != null && batch.fill(selected, selectedCount)) {
        arrays[batch.target.index()] = batch.array();
      } else {
        batchBuilder = null;
        batch.decode();
      }
    }
    return true;
  }

  /** Puts the rows of the batch that may be wanted in {@link #selected}, and counts them. */
  private int select() throws IOException {
    System.arraycopy(ChunkReader.ALL_SLOTS, 0, selected, 0, batchRows);
    int count = batchRows;
    for (int i = 0; i < filters.size() && count > 0; i++) {
      count = filters.get(i).apply(selected, count);
    }
    if (count >= 0) {
      return count;
    }
    batchBuilder = null; // The batches are filled for fewer rows.
    System.arraycopy(ChunkReader.ALL_SLOTS, 0, selected, 0, batchRows);
    return batchRows;
  }

  private boolean nextGroup() throws IOException {
    for (ChunkReader column : columns) {
      column.checkFinished();
    }
    while (groups.hasNext()) {
      Footer.RowGroup group = groups.next();
      if (group.start() < start || group.start() >= end) {
        rowsBefore += group.rows();
      } else if (Statistics.excludes(group, pushdown.constraints(), batches)) {
        rowsBefore += group.rows();
        rowsSkipped += group.rows();
        groupsSkipped++;
      } else {
        for (ChunkReader column : columns) {
          column.start(group);
        }
        for (RowFilter filter : filters) {
          filter.startRowGroup();
        }
        leftInGroup = group.rows();
        if (rows != null) {
          rows.uncounted += group.rows();
        }
        return true;
      }
    }
    return false;
  }

  @Override
  @SuppressWarnings({"unchecked", "NullAway"}) // Null only for a nullable type.
  public T record() {
    return (T) record;
  }

  @Override
  public String position() {
    return "row " + (rowsBefore + Math.max(row, 0) + 1);
  }

  @Override
  public void close() {
    readers.countMissing(context);
    if (rowsSkipped > 0) {
      context.count(Pushdown.RECORDS_SKIPPED, rowsSkipped);
    }
    if (groupsSkipped > 0) {
      context.count(Pushdown.ROW_GROUPS_SKIPPED, groupsSkipped);
    }
    rowsSkipped = 0;
    groupsSkipped = 0;
  }
}
