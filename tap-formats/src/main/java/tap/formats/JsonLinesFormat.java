package tap.formats;

import java.io.IOException;
import java.util.List;
import tap.format.InputFile;
import tap.format.ReadContext;
import tap.formats.internal.json.JsonLayout;
import tap.formats.internal.json.JsonWriter;
import tap.formats.internal.nested.NodeReader;
import tap.formats.internal.nested.ValuePrinter;

/**
 * JSON with one value a line ({@code .jsonl}, {@code .ndjson}), which can be read in parallel. A
 * file that is one top-level array is read too, unless the records themselves are lists.
 */
public final class JsonLinesFormat extends ValueFormat {
  private static final long serialVersionUID = 1;

  /** UTF-8, with the default limits. */
  public JsonLinesFormat() {}

  @Override
  public List<String> extensions() {
    return List.of("jsonl", "ndjson");
  }

  @Override
  boolean isLines(InputFile file, boolean lists) throws IOException {
    return JsonLayout.of(file, text(), true, lists) == JsonLayout.LINES;
  }

  @Override
  boolean isWrapped(InputFile file, boolean lists) throws IOException {
    return JsonLayout.of(file, text(), true, lists) == JsonLayout.ARRAY;
  }

  @Override
  NodeReader values(InputFile file, long start, long end, boolean lists, ReadContext context)
      throws IOException {
    return JsonLayout.of(file, text(), true, lists)
        .open(file, start, end, text(), nesting(), context);
  }

  /** Not if the file is a single array of objects. */
  @Override
  boolean holdsLists(InputFile file) throws IOException {
    if (!isWrapped(file, false)) {
      return true;
    }
    try (NodeReader elements = values(file, 0, Long.MAX_VALUE, false, ReadContext.STRICT)) {
      return !isOneListOfMaps(elements);
    }
  }

  @Override
  ValuePrinter syntax() {
    return new JsonWriter(nesting());
  }
}
