package tap.query;

import java.util.List;
import tap.Pipe;
import tap.format.text.TextFormat;

/** Lines of text: one field when read, fields with tabs between them when written. */
record TextLineTap(String path) implements QueryTap {
  @Override
  public Pipe<?> source(List<String> variables) {
    return Pipe.of(String.class).at(path).format(new TextFormat());
  }

  @Override
  public Pipe<?> sink(List<String> variables) {
    return Pipe.of(String.class).at(path).format(new TextFormat().withBarePartNames());
  }

  @Override
  public List<String> fieldNames() {
    return List.of("line");
  }
}
