package tap.formats.internal.delimited;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How one delimited file is laid out.
 *
 * @param firstRow the offset after the header
 * @param width the cells in a row, or ANY_WIDTH
 * @param named the cells that every row must have: those up to the last that has a name
 * @param gaps the columns that have no name, and must be empty since their values would be lost
 * @param columns for each field of a record, or for a single value, its column or {@code
 *     FieldNames.ABSENT}
 * @param titleLines the lines with text that were found above the header
 */
public record TableLayout(
    TableDialect dialect,
    @Nullable HeaderRow header,
    long firstRow,
    int width,
    int named,
    List<Integer> gaps,
    List<Integer> columns,
    int titleLines) {
  static final int ANY_WIDTH = -1;
}
