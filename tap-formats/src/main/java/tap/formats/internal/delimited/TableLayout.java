package tap.formats.internal.delimited;

import java.util.List;

/**
 * How one delimited file is laid out.
 *
 * @param firstRow the offset after the header
 * @param width the cells in a row, or ANY_WIDTH
 * @param named the cells up to the last that has a name; those after it must be empty
 * @param gaps other columns that have no name and must be empty
 * @param columns for each field of a record, or for a single value, its column
 * @param titleLines the lines with text that were found above the header
 */
public record TableLayout(
    Dialect dialect,
    long firstRow,
    int width,
    int named,
    List<Integer> gaps,
    List<Integer> columns,
    int titleLines) {
  static final int ANY_WIDTH = -1;
}
