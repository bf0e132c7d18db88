package tap.formats.internal.delimited;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import tap.format.FormatException;
import tap.format.InputFile;
import tap.internal.format.BadValue;
import tap.internal.format.FieldNames;
import tap.internal.type.RowModel;
import tap.type.RecordType;

/** Finds the type of tables that are read without a class: a string for each column of any file. */
public final class TableColumns {
  private TableColumns() {}

  /** The type of the files' rows. A column is null in the files that lack it. */
  public static RecordType<?> typeOf(List<InputFile> files, DelimitedOptions options)
      throws IOException {
    List<String> names = new ArrayList<>();
    Set<String> optional = new LinkedHashSet<>();
    for (InputFile file : files) {
      RecordType<?> earlier = type(names, List.of());
      List<String> own = new HeaderSearch(file, options.forFile(file)).columnNames(earlier);
      if (names.isEmpty() || own.isEmpty()) {
        names.addAll(own);
        continue;
      }
      FieldNames match;
      try {
        match = FieldNames.of(earlier, own);
      } catch (BadValue ambiguous) {
        throw new FormatException(file.path(), "", ambiguous.reason(), ambiguous);
      }
      if (match.bound() == 0) {
        throw new FormatException(
            file.path(),
            "",
            "it has the columns "
                + FieldNames.list(own)
                + ", and none of those in the files before it: "
                + FieldNames.list(names)
                + ". Read them separately. If the files have no header, use withoutHeader()");
      }
      earlier.fields().stream()
          .filter(field -> match.fit(field) == null)
          .forEach(field -> optional.add(field.name()));
      names.addAll(match.unbound());
      optional.addAll(match.unbound());
    }
    return type(names, List.copyOf(optional));
  }

  private static RecordType<?> type(List<String> names, List<String> optional) {
    return RecordType.ofModel(
        RowModel.of(
            names, Collections.nCopies(names.size(), RecordType.of(String.class)), optional));
  }
}
