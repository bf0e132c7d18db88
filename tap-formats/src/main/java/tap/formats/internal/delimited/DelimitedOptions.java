package tap.formats.internal.delimited;

import java.io.Serializable;
import tap.format.text.TextOptions;
import tap.formats.internal.nested.Nesting;
import tap.internal.format.Spelling;

/** The options of a {@link DelimitedFormat}, which explains them. Only a fresh copy is changed. */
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
  public String nullText = "";
  public Spelling spelling = Spelling.STANDARD;
  public TextOptions text = TextOptions.DEFAULT;
  public Nesting nesting = Nesting.DEFAULT;

  public DelimitedOptions(String extension, char delimiter, boolean guard) {
    this.extension = extension;
    this.delimiter = delimiter;
    this.guard = guard;
  }

  public DelimitedOptions copy() {
    try {
      return (DelimitedOptions) clone();
    } catch (CloneNotSupportedException e) {
      throw new AssertionError(e);
    }
  }
}
