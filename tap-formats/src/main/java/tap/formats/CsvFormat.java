package tap.formats;

import tap.formats.internal.delimited.DelimitedOptions;

/**
 * Comma-separated values ({@code .csv}), as in RFC 4180. Text that a spreadsheet would run as a
 * formula is written behind an apostrophe, unless {@link #raw()}. The apostrophe is taken off again
 * only in files that a manifest shows to be Tap's own.
 */
public final class CsvFormat extends DelimitedFormat {
  private static final long serialVersionUID = 1;

  /** UTF-8, with a header. */
  public CsvFormat() {
    super(new DelimitedOptions("csv", ',', true));
  }
}
