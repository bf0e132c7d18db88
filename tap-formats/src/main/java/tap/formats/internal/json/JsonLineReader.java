package tap.formats.internal.json;

import java.io.IOException;
import org.jspecify.annotations.Nullable;
import tap.format.text.LineReader;
import tap.formats.internal.nested.NestedValue;
import tap.formats.internal.nested.Nesting;
import tap.formats.internal.nested.NodeReader;
import tap.internal.format.BadValue;

/** One JSON value on each line that is not blank. */
record JsonLineReader(LineReader lines, Nesting nesting) implements NodeReader {

  @Override
  public @Nullable NestedValue next() throws IOException, BadValue {
    while (lines.next()) {
      if (!lines.record().isBlank()) {
        return JsonText.parse(lines.record(), nesting);
      }
    }
    return null;
  }

  @Override
  public String raw() {
    return lines.record();
  }

  @Override
  public String position() {
    return lines.position();
  }

  @Override
  public void close() throws IOException {
    lines.close();
  }
}
