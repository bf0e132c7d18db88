package tap.internal.report;

import java.io.IOException;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tap.format.RecordReader;
import tap.type.Field;
import tap.type.RecordType;

/** The first rows of a dataset as a table, for {@code --show}. */
public final class Preview {
  private static final int ROWS = 20;
  private static final int LONGEST_CELL = 60;

  private Preview() {}

  /** Reads as many records as it shows, and one more to learn whether there are others. */
  public static String of(RecordType<?> type, RecordReader<?> records) throws IOException {
    List<Field> fields = type.fields();
    List<String> names =
        fields.isEmpty() ? List.of("value") : fields.stream().map(Field::name).toList();
    Table table = new Table("L".repeat(names.size()));
    table.add(names.toArray(new String[0]));
    int rows = 0;
    for (; rows < ROWS && records.next(); rows++) {
      Object record = records.record();
      String[] cells = new String[names.size()];
      for (int i = 0; i < cells.length; i++) {
        cells[i] = cell(fields.isEmpty() || record == null ? record : fields.get(i).get(record));
      }
      table.add(cells);
    }
    boolean more = rows == ROWS && records.next();
    return table + (more ? "The first " : "") + Words.count(rows, "row") + "\n";
  }

  private static String cell(@Nullable Object value) {
    if (value instanceof BigDecimal decimal && Math.abs(decimal.scale()) < LONGEST_CELL) {
      return decimal.toPlainString();
    }
    String listed = Arrays.deepToString(new @Nullable Object[] {value});
    return Words.shorten(Words.line(listed.substring(1, listed.length() - 1)), LONGEST_CELL);
  }
}
