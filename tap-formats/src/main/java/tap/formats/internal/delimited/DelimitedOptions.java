package tap.formats.internal.delimited;

import java.io.IOException;
import java.io.Serializable;
import java.util.List;
import tap.format.InputFile;
import tap.format.text.TextOptions;
import tap.formats.internal.nested.Nesting;
import tap.internal.format.Spelling;

/** The options of a {@code DelimitedFormat}, which explains them. Only a fresh copy is changed. */
public final class DelimitedOptions implements Serializable, Cloneable {
  private static final long serialVersionUID = 1;

  public final String extension;
  public char delimiter;
  public boolean delimiterNamed;
  public boolean guard;
  public boolean header = true;
  public boolean quoting = true;
  public boolean trim;
  public boolean keepEmptyRows;
  public int skipLines;
  public int footerLines;
  public boolean shortRows;
  public boolean quotingNamed;

  /** NUL if there is none. */
  public char escape;

  /** Whether Tap wrote the files. */
  public boolean ownFiles;

  @SuppressWarnings("serial")
  public List<String> nullTexts = List.of();

  public Spelling spelling = Spelling.STANDARD;
  public TextOptions text = TextOptions.DEFAULT;
  public Nesting nesting = Nesting.DEFAULT;

  public DelimitedOptions(String extension, char delimiter, boolean guard) {
    this.extension = extension;
    this.delimiter = delimiter;
    this.guard = guard;
  }

  /** These options with the charset that a file's byte order mark settles. */
  public DelimitedOptions forFile(InputFile file) throws IOException {
    DelimitedOptions copy = copy();
    copy.text = text.forFile(file);
    return copy;
  }

  /** Only in its own files does Tap know that an apostrophe is a guard. */
  String unguarded(String cell) {
    return guard && ownFiles ? FormulaGuard.remove(cell) : cell;
  }

  TableDialect dialect(char between, boolean spaced) {
    return new TableDialect(between, quoting, spaced && between != ' ', escape);
  }

  public DelimitedOptions copy() {
    try {
      return (DelimitedOptions) clone();
    } catch (CloneNotSupportedException e) {
      throw new AssertionError(e);
    }
  }
}
