package tap.formats;

import java.io.Serializable;
import tap.format.text.TextOptions;

/** The options of a {@link DelimitedFormat}, which explains them. Only a fresh copy is changed. */
final class DelimitedOptions implements Serializable, Cloneable {
  private static final long serialVersionUID = 1;

  final String extension;
  char delimiter;
  boolean delimiterNamed;
  boolean guard;
  boolean header = true;
  boolean quoting = true;
  boolean trim;
  boolean keepEmptyRows;
  int skipLines;
  String nullText = "";
  Spelling spelling = Spelling.STANDARD;
  TextOptions text = TextOptions.DEFAULT;
  Nesting nesting = Nesting.DEFAULT;

  DelimitedOptions(String extension, char delimiter, boolean guard) {
    this.extension = extension;
    this.delimiter = delimiter;
    this.guard = guard;
  }

  DelimitedOptions copy() {
    try {
      return (DelimitedOptions) clone();
    } catch (CloneNotSupportedException e) {
      throw new AssertionError(e);
    }
  }
}
