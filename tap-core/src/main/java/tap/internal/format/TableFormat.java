package tap.internal.format;

import tap.format.Format;

/** The options of delimited text, for code that finds the TSV format as a service. */
public interface TableFormat extends Format {

  /** This format with another delimiter. */
  TableFormat delimiter(char delimiter);

  /** This format without a header row. */
  TableFormat withoutHeader();

  /** This format with quotes as plain text. */
  TableFormat withoutQuoting();
}
