package tap.formats;

import java.io.IOException;
import java.util.List;
import tap.format.InputFile;
import tap.format.ReadContext;

/**
 * Clojure's EDN ({@code .edn}): a series of values, or one vector of them, written one a line. A
 * file is never split, because a value may span lines and nothing marks where one starts.
 */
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
    return new EdnReader(new ValueCursor(file, text()), nesting(), !lists);
  }

  /** Not if the file is a single vector of maps. */
  @Override
  boolean holdsLists(InputFile file) throws IOException {
    try (EdnReader elements = new EdnReader(new ValueCursor(file, text()), nesting(), true)) {
      return !elements.startsWithList() || !isOneListOfMaps(elements);
    }
  }

  @Override
  ValueWriter syntax() {
    return new EdnWriter(nesting());
  }
}
