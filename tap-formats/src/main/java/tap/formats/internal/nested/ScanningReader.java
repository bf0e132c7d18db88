package tap.formats.internal.nested;

import java.io.IOException;
import tap.format.FormatException;

/** Values that may span lines, read byte by byte up to one of the file's {@link ValueCuts}. */
public abstract class ScanningReader implements NodeReader {
  protected final ValueCursor cursor;
  protected final Nesting nesting;
  private final long end;
  private final String syntax;

  protected ScanningReader(ValueCursor cursor, long end, Nesting nesting, String syntax) {
    this.cursor = cursor;
    this.end = end;
    this.nesting = nesting;
    this.syntax = syntax;
  }

  protected final boolean atCut() {
    return cursor.offset() >= end;
  }

  /** Moves past a byte that must be there. */
  protected final int take() throws IOException {
    int b = cursor.take();
    if (b == ValueCursor.END) {
      throw cutOff();
    }
    return b;
  }

  /** Moves past the rest of a string and its closing quote. */
  protected final void takeString() throws IOException {
    for (int b = take(); b != '"'; b = take()) {
      if (b == '\\') {
        take();
      }
    }
  }

  protected final FormatException cutOff() {
    return cursor.problem(
        "the file ends inside "
            + syntax
            + " value: it is truncated, or a bracket or quote is not closed");
  }

  @Override
  public final String raw() {
    return cursor.raw();
  }

  @Override
  public final String position() {
    return cursor.position();
  }

  @Override
  public final void close() throws IOException {
    cursor.close();
  }
}
