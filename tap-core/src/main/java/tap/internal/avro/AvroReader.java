package tap.internal.avro;

import java.io.IOException;
import java.util.function.Supplier;
import tap.format.FormatException;
import tap.format.ReadContext;
import tap.format.RecordReader;
import tap.type.RecordType;

/** The records of a range of blocks. Every byte of a block must belong to one of its records. */
final class AvroReader<T> implements RecordReader<T> {
  private final Supplier<String> where = this::position;
  private final Blocks blocks;
  private final DatumDecoder decoder;
  private final ReadContext context;
  private long index;

  AvroReader(
      String path, Blocks blocks, RecordType<T> type, ReadContext context, AvroOptions options)
      throws FormatException {
    String missing = blocks.header().codec.missingLibrary();
    if (missing != null) {
      throw new FormatException(path, "", missing);
    }
    this.blocks = blocks;
    this.context = context;
    this.decoder = new DatumDecoder(path, blocks.header(), type, options, context.pushdown());
  }

  @Override
  public boolean next() throws IOException {
    do {
      while (index == blocks.count) {
        if (!decoder.atEnd()) {
          throw blocks.damaged("a block has bytes after its last record");
        }
        if (!blocks.next()) {
          decoder.countMissing(context);
          return false;
        }
        blocks.expand();
        decoder.reset(blocks.bytes, blocks.length);
        index = 0;
      }
      index++;
    } while (!decoder.decode(where, context));
    return true;
  }

  @Override
  @SuppressWarnings({"unchecked", "NullAway"}) // Null only for a nullable type.
  public T record() {
    return (T) decoder.value();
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
