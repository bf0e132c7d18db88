package tap.formats;

import tap.formats.internal.delimited.DelimitedOptions;

/**
 * Comma-separated values ({@code .csv}), as in RFC 4180. Text that a spreadsheet would run as a
 * formula is written behind an apostrophe and read back without it, unless {@link #raw()}.
 */
public final class CsvFormat extends DelimitedFormat {
  private static final long serialVersionUID = 1;

  /** UTF-8, with a header. */
  public CsvFormat() {
    super(new DelimitedOptions("csv", ',', true));
  }
}
