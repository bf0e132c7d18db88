package tap.internal.storage;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.ClosedChannelException;

/** A file's stream whose errors name the file, as the system's own, such as a full disk, do not. */
final class NamedOutput extends OutputStream {
  private final OutputStream out;
  private final String path;

  NamedOutput(OutputStream out, String path) {
    this.out = out;
    this.path = path;
  }

  @Override
  public void write(int b) throws IOException {
    write(new byte[] {(byte) b}, 0, 1);
  }

  @Override
  public void write(byte[] bytes, int from, int length) throws IOException {
    try {
      out.write(bytes, from, length);
    } catch (IOException e) {
      throw named(e);
    }
  }

  @Override
  public void close() throws IOException {
    try {
      out.close();
    } catch (IOException e) {
      throw named(e);
    }
  }

  private IOException named(IOException failure) {
    return failure instanceof ClosedChannelException
        ? failure
        : new IOException("Cannot write " + path + ": " + failure.getMessage());
  }
}
