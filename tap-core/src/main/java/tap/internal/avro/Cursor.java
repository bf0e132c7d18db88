package tap.internal.avro;

import java.io.BufferedInputStream;
import java.io.Closeable;
import java.io.EOFException;
import java.io.IOException;
import tap.format.FormatException;
import tap.format.InputFile;

/** Reads a container's framing, knows its position, and takes an early end for an error. */
final class Cursor implements Closeable {
  private final String path;
  private final BufferedInputStream in;
  private long position;

  Cursor(InputFile file, long position, int buffer) throws IOException {
    this.path = file.path();
    this.in = new BufferedInputStream(file.open(position), buffer);
    this.position = position;
  }

  String path() {
    return path;
  }

  long position() {
    return position;
  }

  boolean atEnd() throws IOException {
    in.mark(1);
    boolean end = in.read() < 0;
    in.reset();
    return end;
  }

  long readLong() throws IOException {
    long zigzag = 0;
    for (int shift = 0; shift < 64; shift += 7) {
      int next = in.read();
      if (next < 0) {
        throw truncated();
      }
      position++;
      zigzag |= (long) (next & 0x7F) << shift;
      if (next < 0x80) {
        return (zigzag >>> 1) ^ -(zigzag & 1);
      }
    }
    throw damaged(position, "a number has more than ten bytes");
  }

  /** Memory grows with the bytes that are there, not with the length that the file claims. */
  byte[] readUpTo(int length) throws IOException {
    byte[] bytes = in.readNBytes(length);
    position += bytes.length;
    return bytes;
  }

  byte[] read(int length) throws IOException {
    byte[] bytes = readUpTo(length);
    if (bytes.length < length) {
      throw truncated();
    }
    return bytes;
  }

  void read(byte[] target, int length) throws IOException {
    int count = in.readNBytes(target, 0, length);
    position += count;
    if (count < length) {
      throw truncated();
    }
  }

  void skip(long count) throws IOException {
    try {
      in.skipNBytes(count);
    } catch (EOFException e) {
      throw truncated();
    }
    position += count;
  }

  private FormatException truncated() {
    return new FormatException(
        path,
        "byte " + position,
        "the Avro file is truncated: it ends inside a header or block. Copy or write it again");
  }

  FormatException damaged(long at, String why) {
    return new FormatException(
        path, "byte " + at, "the Avro file is damaged: " + why + ". Copy or write it again");
  }

  @Override
  public void close() throws IOException {
    in.close();
  }
}
