package tap.format;

/**
 * A record that could not be read.
 *
 * @param path its file
 * @param position where it is in the file, such as "line 12"
 * @param reason what is wrong, with the field and value
 * @param text the record as the file has it
 */
public record Rejected(String path, String position, String reason, String text) {}
