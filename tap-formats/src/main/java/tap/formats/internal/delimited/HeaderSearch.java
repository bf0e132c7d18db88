package tap.formats.internal.delimited;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.avro.generic.GenericRecord;
import org.jspecify.annotations.Nullable;
import tap.format.FormatException;
import tap.format.InputFile;
import tap.internal.format.BadValue;
import tap.internal.format.FieldDefaults;
import tap.internal.format.FieldNames;
import tap.internal.type.Projection;
import tap.type.Field;
import tap.type.Kind;
import tap.type.RecordType;

/**
 * Finds the header of a delimited file, and the columns of a type's fields. It departs from the
 * options only on evidence: a row that names every field, or all but some that have defaults.
 */
public final class HeaderSearch {
  /** How many rows are looked at, in turn, until the header is among them. */
  private static final int[] ROWS_SEARCHED = {1, 30, 1_000};

  /** A row that may be the header, the rows above it, and how it fills the fields. */
  private record Candidate(
      HeaderRow header, List<HeaderRow> above, FieldNames match, List<Integer> columns) {
    long found() {
      return columns.stream().filter(column -> column != FieldNames.ABSENT).count();
    }
  }

  private final DelimitedOptions options;
  private final FileTop top;
  private final DelimiterChoice choice;

  public HeaderSearch(InputFile file, DelimitedOptions options) throws IOException {
    this.options = options;
    this.top = new FileTop(file, options);
    this.choice = new DelimiterChoice(top);
  }

  /** Where the rows start, and which column holds each field of a type. */
  public TableLayout tableFor(RecordType<?> type) throws IOException {
    boolean list = type.kind().hasElements();
    boolean hasFields = type.kind() == Kind.RECORD && !type.fields().isEmpty();
    int fields = type.kind() == Kind.RECORD ? type.fields().size() : 1;
    List<Integer> byPosition = IntStream.range(0, fields).boxed().toList();
    Candidate found = options.header && hasFields ? findFields(type, true) : null;
    if (found != null) {
      return tableUnder(found, type);
    }
    HeaderRow header = !options.header ? null : hasFields ? choice.firstHeader() : firstHeader();
    if (header == null) {
      return withoutHeader(list ? TableLayout.ANY_WIDTH : fields, byPosition);
    }
    if (hasFields) {
      throw missingColumns(type, header);
    }
    if (type.kind() != Kind.RECORD && !list && header.named() > 1) {
      throw top.problem(
          header,
          "the header has the columns "
              + FieldNames.list(header.names())
              + ", but a "
              + type
              + " is one column. Read the file with a record class, as lists, or with TextFormat");
    }
    return widened(header, 0)
        .table(
            byPosition,
            list ? columnsWithValues(header) : header.named(),
            top.notes(),
            header.named());
  }

  private TableLayout withoutHeader(int width, List<Integer> columns) {
    char own = top.delimiters().charAt(0);
    return new TableLayout(
        options.dialect(own, options.trim),
        null,
        top.offset(),
        width,
        width,
        List.of(),
        columns,
        0);
  }

  /** The first row that names the most fields, under any delimiter. */
  private @Nullable Candidate findFields(RecordType<?> type, boolean withDefaults)
      throws IOException {
    FieldDefaults defaults = new FieldDefaults(type);
    Candidate best = null;
    for (int most : ROWS_SEARCHED) {
      for (char delimiter : top.delimiters().toCharArray()) {
        List<HeaderRow> rows = top.rows(delimiter, most);
        for (int i = 0; i < rows.size(); i++) {
          Candidate next =
              rows.get(i).isUndivided(top.delimiters())
                  ? null
                  : candidate(type, rows.get(i), rows.subList(0, i));
          if (next != null && next.found() == type.fields().size()) {
            return next;
          }
          if (next != null
              && withDefaults
              && next.match.bound() > (best == null ? 0 : best.match.bound())
              && missing(type, next, defaults).isEmpty()) {
            best = next;
          }
        }
      }
      // One name alone may be a title.
      if (most > 1 ? best != null || !withDefaults : best != null && best.match.bound() > 1) {
        return best;
      }
    }
    return null;
  }

  private TableLayout tableUnder(Candidate found, RecordType<?> type) throws IOException {
    HeaderRow header = found.header;
    refuseDataAbove(header, found.above);
    int named = Math.max(header.named(), Collections.max(found.columns) + 1);
    // If the type came from this row, values under a blank name show that it is a title.
    RecordType<?> declared = Projection.declared(type);
    boolean generic = declared.isTuple() || declared.javaClass() == GenericRecord.class;
    boolean whole =
        generic && IntStream.range(0, named).allMatch(i -> found.match.fieldOf(i) != null);
    return widened(header, found.above.size())
        .table(
            found.columns,
            named,
            top.notes() + found.above.size(),
            whole ? 0 : header.names().size());
  }

  /**
   * Some banks end each row but the header with a delimiter. In a single row, that could as well be
   * a value that lacks its quotes, so the first several must agree.
   */
  private HeaderRow widened(HeaderRow header, int above) throws IOException {
    int width = header.names().size();
    for (int most : new int[] {2, ROWS_SEARCHED[1]}) {
      List<HeaderRow> rows =
          top.rows(header.dialect().delimiter(), above + 1 + most).stream()
              .filter(row -> row.start() > header.start())
              .toList();
      // The last rows of a short file may be its footer.
      long fitting =
          rows.stream()
              .takeWhile(row -> row.names().size() == width + 1 && row.named() <= width)
              .count();
      if (fitting < 2
          || rows.stream()
              .anyMatch(row -> row.names().size() == width && !row.raw().equals(header.raw()))) {
        return header;
      }
    }
    return header.withEmptyColumn();
  }

  /** A row as full as the header may be data, which is never dropped on a guess. */
  private void refuseDataAbove(HeaderRow header, List<HeaderRow> above) throws IOException {
    if (above.stream().anyMatch(row -> row.filled() >= header.filled() && !row.isNote())) {
      throw top.problem(
          header,
          "this looks like the header, but rows come before it. "
              + HeaderRow.TITLE_ADVICE
              + ". If the file has no header, use withoutHeader()");
    }
  }

  /** Null if the row has two names for a field, and may be something other than the header. */
  private @Nullable Candidate candidate(RecordType<?> type, HeaderRow header, List<HeaderRow> above)
      throws IOException {
    try {
      List<String> names = new ArrayList<>(header.allNamed());
      FieldNames match = FieldNames.of(type, names);
      // A second column of one name is passed over only if the first is too.
      boolean repeated = false;
      for (int i = 0; i < names.size(); i++) {
        String own = header.names().get(i);
        if (match.fieldOf(i) == null && !own.isEmpty() && !own.equals(names.get(i))) {
          names.set(i, own);
          repeated = true;
        }
      }
      match = repeated ? FieldNames.of(type, names) : match;
      return new Candidate(
          header,
          above,
          match,
          Arrays.stream(match.positions()).limit(type.fields().size()).boxed().toList());
    } catch (BadValue ambiguous) {
      if (above.isEmpty()) {
        throw top.problem(header, ambiguous.reason());
      }
      return null;
    }
  }

  /** The fields that have neither a column nor a default. */
  private static List<Field> missing(RecordType<?> type, Candidate row, FieldDefaults defaults) {
    return type.fields().stream()
        .filter(
            field -> row.columns.get(field.index()) == FieldNames.ABSENT && !defaults.has(field))
        .toList();
  }

  private FormatException missingColumns(RecordType<?> type, HeaderRow header) throws IOException {
    Candidate row = requireNonNull(candidate(type, header, List.of()));
    FieldDefaults defaults = new FieldDefaults(type);
    List<Field> required = missing(type, row, defaults);
    List<Field> fields = required.isEmpty() ? type.fields() : required;
    List<String> missing = fields.stream().map(Field::name).toList();
    String advice =
        row.found() > 0
            ? defaults.advice(fields.get(0), FieldNames.nearest(fields.get(0), row.match.unbound()))
            : "If the file has no header, use withoutHeader(); if it has another delimiter, delimiter(...). "
                + HeaderRow.TITLE_ADVICE;
    return top.problem(
        header,
        "missing column: the header has none for "
            + (missing.size() == 1 ? "field " : "fields ")
            + String.join(", ", missing)
            + " of "
            + type
            + ". It has "
            + FieldNames.list(header.names())
            + ". "
            + advice);
  }

  /** The first row, as the header of a reader that has no field to look for. */
  private @Nullable HeaderRow firstHeader() throws IOException {
    HeaderRow header = choice.firstHeader();
    if (header != null && top.headerMayBeNote()) {
      throw top.problem(
          header,
          "this line starts with #, but has as many cells as the rows below, so it may be a note or the header. "
              + HeaderRow.TITLE_ADVICE);
    }
    return header;
  }

  /**
   * The named columns, and one more if the first rows have values there. After more, the row is a
   * title.
   */
  private int columnsWithValues(HeaderRow header) throws IOException {
    int named = header.named();
    boolean more =
        named > 1
            && header.names().size() == named + 1
            && top.rows(header.dialect().delimiter(), ROWS_SEARCHED[2]).stream()
                .anyMatch(row -> row.named() == named + 1);
    return more ? named + 1 : named;
  }

  /**
   * The names of the columns, for a reader without a class.
   *
   * @param earlier the type of the files before this one, whose names may show the header under a
   *     title
   */
  public List<String> columnNames(RecordType<?> earlier) throws IOException {
    Candidate known = earlier.fields().isEmpty() ? null : findFields(earlier, false);
    HeaderRow header = known != null ? known.header : firstHeader();
    if (header == null) {
      return List.of();
    }
    if (known == null && header.names().size() == 1) {
      choice.refuseTitleOverOtherDelimiter(header);
    }
    return header.allNamed().subList(0, columnsWithValues(header));
  }

  public boolean hasColumn(String name) throws IOException {
    HeaderRow header = choice.firstHeader();
    return header != null && FieldNames.includes(header.names(), name);
  }
}
