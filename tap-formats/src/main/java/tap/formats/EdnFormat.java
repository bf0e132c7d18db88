package tap.formats;

import java.io.IOException;
import java.util.List;
import tap.format.InputFile;
import tap.format.ReadContext;
import tap.formats.internal.edn.EdnReader;
import tap.formats.internal.edn.EdnWriter;
import tap.formats.internal.nested.NodeReader;
import tap.formats.internal.nested.ValueCursor;
import tap.formats.internal.nested.ValuePrinter;

/** Clojure's EDN ({@code .edn}): a series of values, or one vector of them, written one a line. */
public final class EdnFormat extends ValueFormat {
  private static final long serialVersionUID = 1;

  /** UTF-8, with the default limits. */
  public EdnFormat() {}

  @Override
  public List<String> extensions() {
    return List.of("edn");
  }

  @Override
  NodeReader values(InputFile file, long start, long end, boolean lists, ReadContext context)
      throws IOException {
    int opening = start == 0 ? ValueCursor.END : opening(file);
    EdnReader reader = new EdnReader(new ValueCursor(file, start, text()), end, nesting(), !lists);
    return start == 0 ? reader : reader.resumingAfter(opening);
  }

  @Override
  boolean isWrapped(InputFile file, boolean lists) throws IOException {
    return !lists && opening(file) != ValueCursor.END;
  }

  private int opening(InputFile file) throws IOException {
    try (EdnReader reader = fromTop(file)) {
      return reader.opening();
    }
  }

  private EdnReader fromTop(InputFile file) throws IOException {
    return new EdnReader(new ValueCursor(file, 0, text()), Long.MAX_VALUE, nesting(), true);
  }

  /** Not if the file is a single vector of maps. */
  @Override
  boolean holdsLists(InputFile file) throws IOException {
    try (EdnReader elements = fromTop(file)) {
      return elements.opening() == ValueCursor.END || !isOneListOfMaps(elements);
    }
  }

  @Override
  ValuePrinter syntax() {
    return new EdnWriter(nesting());
  }
}
