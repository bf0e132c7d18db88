package tap.format;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.channels.SeekableByteChannel;
import java.util.Optional;

/** The content of one file, wherever it is stored, with any gzip layer already taken off. */
public interface InputFile {

  /** The path, for messages. */
  String path();

  /** The content's length in bytes. Under gzip, finding it takes a pass over the file. */
  long size() throws IOException;

  /** An unbuffered stream from {@code offset} to the end. Several may be open at once. */
  InputStream open(long offset) throws IOException;

  /**
   * Reads a range into an array, and fetches no other bytes. Any thread may call this.
   *
   * @return the number of bytes, which is less than {@code length} only at the end of the file
   */
  default int read(long offset, byte[] target, int from, int length) throws IOException {
    try (InputStream in = open(offset)) {
      return in.readNBytes(target, from, length);
    }
  }

  /** Whether each read waits for a request, so that it pays to make several at once. */
  default boolean isRemote() {
    return false;
  }

  /**
   * A text that is the same only for the same content, if the storage can tell. What a format
   * learns from a pass over a file, it may then share between the file's splits.
   */
  default Optional<String> version() {
    return Optional.empty();
  }

  /** A read-only channel, for formats that jump about in a file. */
  default SeekableByteChannel channel() throws IOException {
    return new ReopeningChannel(this);
  }

  /** A file in memory, to test a format with. */
  static InputFile of(String path, byte[] content) {
    return new InputFile() {
      @Override
      public String path() {
        return path;
      }

      @Override
      public long size() {
        return content.length;
      }

      @Override
      public InputStream open(long offset) {
        int from = (int) Math.min(offset, content.length);
        return new ByteArrayInputStream(content, from, content.length - from);
      }
    };
  }
}
