package tap.internal.avro;

import java.io.EOFException;
import java.io.IOException;
import java.util.HexFormat;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;
import tap.format.FormatException;
import tap.format.ReadContext;
import tap.format.RecordReader;
import tap.type.RecordType;
import tap.type.TypeException;

/** The records of a range of blocks. Every byte of a block must belong to one of its records. */
final class AvroReader<T> implements RecordReader<T> {
  private final String path;
  private final Blocks blocks;
  private final ValueReader values;
  private final ReadContext context;
  private final Input in;
  private long index;
  private @Nullable Object record;

  AvroReader(
      String path, Blocks blocks, RecordType<T> type, ReadContext context, AvroOptions options)
      throws FormatException {
    String missing = blocks.header().codec.missingLibrary();
    if (missing != null) {
      throw new FormatException(path, "", missing);
    }
    this.path = path;
    this.blocks = blocks;
    this.context = context;
    this.in = new Input(options.maxDepth());
    try {
      this.values = ValueReaders.of(blocks.header().schema, type);
    } catch (BadValue | TypeException | AvroRuntimeException e) {
      throw new FormatException(path, "", BadValue.of(e).describe(), e);
    }
  }

  @Override
  public boolean next() throws IOException {
    do {
      while (index == blocks.count) {
        if (in.position() != blocks.length) {
          throw blocks.damaged("a block has bytes after its last record");
        }
        if (!blocks.next()) {
          return false;
        }
        blocks.expand();
        in.reset(blocks.bytes, 0, blocks.length);
        index = 0;
      }
      index++;
    } while (!decode());
    return true;
  }

  /** False if the record was rejected. */
  private boolean decode() throws IOException {
    int start = in.position();
    String problem;
    String text;
    try {
      try {
        in.startRecord();
        record = values.read(in);
        return true;
      } catch (RuntimeException e) {
        problem = BadValue.of(e).describe();
        text = stepOver(start);
      }
    } catch (FormatException e) {
      throw new FormatException(path, position(), e.reason(), e);
    } catch (IOException | AvroRuntimeException e) {
      throw blocks.damaged(
          e instanceof EOFException
              ? "a block ends inside its record " + index
              : String.valueOf(e.getMessage()));
    } catch (StackOverflowError e) {
      throw new FormatException(
          path, position(), "a record is nested too deeply for this thread's stack. Raise -Xss");
    }
    context.reject(new FormatException(path, position(), problem), text);
    return false;
  }

  /** Moves behind the record that starts at a position, and returns it as text. */
  private String stepOver(int start) throws IOException {
    Schema schema = blocks.header().schema;
    in.rewind(start);
    in.skip(schema);
    int end = in.position();
    in.rewind(start);
    try {
      return String.valueOf(ValueReaders.of(schema, RecordType.ofSchema(schema)).read(in));
    } catch (RuntimeException e) {
      return HexFormat.of().formatHex(blocks.bytes, start, end);
    } finally {
      in.rewind(end);
    }
  }

  @Override
  @SuppressWarnings({"unchecked", "NullAway"}) // Null only for a nullable type.
  public T record() {
    return (T) record;
  }

  @Override
  public String position() {
    return "record " + index + " of the block at byte " + blocks.start;
  }

  @Override
  public void close() throws IOException {
    blocks.close();
  }
}
