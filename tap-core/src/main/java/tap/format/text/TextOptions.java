package tap.format.text;

import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import org.apache.commons.io.ByteOrderMark;
import tap.format.InputFile;

/**
 * What every text format lets its user set.
 *
 * @param charsetName the charset of the files
 * @param maxRecordBytes the longest record that is read or written, measured in UTF-8
 */
public record TextOptions(String charsetName, int maxRecordBytes) implements Serializable {

  /** UTF-8, and records of up to 16 MiB. */
  public static final TextOptions DEFAULT = new TextOptions("UTF-8", 16 << 20);

  public TextOptions {
    if (maxRecordBytes < 1 || maxRecordBytes > 1 << 30) {
      throw new IllegalArgumentException(
          "maxRecordBytes must be from 1 to " + (1 << 30) + ", not " + maxRecordBytes);
    }
  }

  /** These options with another charset. */
  public TextOptions withCharset(Charset charset) {
    return new TextOptions(charset.name(), maxRecordBytes);
  }

  /** These options for one file, whose byte order mark, if it has one, settles the charset. */
  public TextOptions forFile(InputFile file) throws IOException {
    byte[] start;
    try (InputStream in = file.open(0)) {
      start = in.readNBytes(4);
    }
    // The library's BOMInputStream would add 50 ms to a run. The mark of UTF-32LE starts as that of
    // UTF-16LE does.
    for (ByteOrderMark mark :
        List.of(
            ByteOrderMark.UTF_8,
            ByteOrderMark.UTF_32LE,
            ByteOrderMark.UTF_32BE,
            ByteOrderMark.UTF_16LE,
            ByteOrderMark.UTF_16BE)) {
      if (Arrays.equals(
          start, 0, Math.min(start.length, mark.length()), mark.getBytes(), 0, mark.length())) {
        return new TextOptions(mark.getCharsetName(), maxRecordBytes);
      }
    }
    return this;
  }

  /** These options with another limit. */
  public TextOptions withMaxRecordBytes(int bytes) {
    return new TextOptions(charsetName, bytes);
  }

  /** The charset of the files. */
  public Charset charset() {
    return Charset.forName(charsetName);
  }

  /** Only UTF-8 files can be split, or joined byte for byte. */
  public boolean isUtf8() {
    return charsetName.equals(StandardCharsets.UTF_8.name());
  }

  /** The reason to give for a record over the limit. */
  public String tooLong() {
    return "the record is longer than the limit of "
        + maxRecordBytes
        + " bytes. If that is intended, raise the format's maxRecordBytes(...)";
  }
}
