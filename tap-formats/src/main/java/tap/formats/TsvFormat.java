package tap.formats;

import tap.formats.internal.delimited.DelimitedOptions;

/** Tab-separated values ({@code .tsv}), quoted as spreadsheets quote them. */
public final class TsvFormat extends DelimitedFormat {
  private static final long serialVersionUID = 1;

  /** UTF-8, with a header. */
  public TsvFormat() {
    super(new DelimitedOptions("tsv", '\t', false));
  }
}
