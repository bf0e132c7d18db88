package tap.formats.internal.delimited;

/**
 * What decides where the rows and cells of one delimited file end.
 *
 * @param quoting whether a quote at the start of a cell opens quoted text
 * @param spaced whether spaces before a cell are padding, as in {@code a, b, "c"}
 */
record Dialect(char delimiter, boolean quoting, boolean spaced) {}
