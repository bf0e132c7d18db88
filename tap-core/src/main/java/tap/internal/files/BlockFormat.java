package tap.internal.files;

import java.io.DataInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tap.format.Format;
import tap.format.InputFile;
import tap.format.ReadContext;
import tap.format.RecordReader;
import tap.format.RecordWriter;
import tap.format.WriteContext;
import tap.internal.codec.ByteSink;
import tap.internal.codec.ByteSource;
import tap.internal.codec.Codec;
import tap.internal.format.Compression;
import tap.type.RecordType;

/**
 * The format of what only Tap reads: intermediates, and the records between two jobs of a stage. It
 * holds records as the shuffle encodes them, so it needs no schema and loads no library.
 *
 * <p>A file is a series of blocks. Each is two ints, its number of records and of bytes, and then
 * those bytes. Files outlast a run, so a change of the encoding needs a new results version.
 */
public final class BlockFormat implements Format {
  /** This format, for a folder of parts. */
  public static final FormatChoice PARTS =
      new FormatChoice(new BlockFormat(), Compression.NONE, false, false);

  private static final long serialVersionUID = 1;
  private static final int HEADER = 8;
  private static final int BLOCK_BYTES = 1 << 17;

  private BlockFormat() {}

  @Override
  public List<String> extensions() {
    return List.of("blocks");
  }

  @Override
  public boolean hasField(InputFile file, String name) {
    return true;
  }

  @Override
  public List<Long> cuts(InputFile file, RecordType<?> type, long splitBytes) throws IOException {
    List<Long> cuts = new ArrayList<>();
    byte[] header = new byte[HEADER];
    long last = 0;
    for (long at = 0; file.read(at, header, 0, HEADER) == HEADER; ) {
      if (at - last >= splitBytes) {
        cuts.add(at);
        last = at;
      }
      at += HEADER + Integer.toUnsignedLong(ByteBuffer.wrap(header).getInt(4));
    }
    return cuts;
  }

  @Override
  public <T> RecordReader<T> reader(
      InputFile file, long start, long end, RecordType<T> type, ReadContext context)
      throws IOException {
    long length = Math.min(end, file.size()) - start;
    return new Reader<>(new DataInputStream(file.open(start)), length, Codec.of(type));
  }

  @Override
  public <T> RecordWriter<T> writer(OutputStream out, RecordType<T> type, WriteContext context) {
    return new Writer<>(out, Codec.of(type));
  }

  private static final class Reader<T> implements RecordReader<T> {
    private final DataInputStream in;
    private final Codec<T> codec;
    private final ByteSource source = new ByteSource();
    private byte[] block = new byte[0];
    private long bytesLeft;
    private int recordsLeft;
    private long number;
    private @Nullable T record;

    Reader(DataInputStream in, long length, Codec<T> codec) {
      this.in = in;
      this.bytesLeft = length;
      this.codec = codec;
    }

    @Override
    public boolean next() throws IOException {
      if (recordsLeft == 0 && !nextBlock()) {
        return false;
      }
      recordsLeft--;
      number++;
      record = codec.read(source);
      return true;
    }

    private boolean nextBlock() throws IOException {
      if (bytesLeft <= 0) {
        return false;
      }
      byte[] header = new byte[HEADER];
      in.readFully(header);
      recordsLeft = ByteBuffer.wrap(header).getInt(0);
      int length = ByteBuffer.wrap(header).getInt(4);
      block = block.length < length ? new byte[length + length / 16] : block;
      in.readFully(block, 0, length);
      source.reset(block, 0, length);
      bytesLeft -= HEADER + length;
      return true;
    }

    @Override
    @SuppressWarnings("NullAway") // Null only where the record type allows it.
    public T record() {
      return record;
    }

    @Override
    public String position() {
      return "record " + number;
    }

    @Override
    public void close() throws IOException {
      in.close();
    }
  }

  private static final class Writer<T> implements RecordWriter<T> {
    private final OutputStream out;
    private final Codec<T> codec;
    private final ByteSink block = new ByteSink(256);
    private int records;

    Writer(OutputStream out, Codec<T> codec) {
      this.out = out;
      this.codec = codec;
      block.truncate(HEADER);
    }

    @Override
    public void write(T record) throws IOException {
      codec.write(record, block);
      // Records of no fields take no bytes, so their number ends a block too.
      if (++records == BLOCK_BYTES || block.size() >= BLOCK_BYTES) {
        flush();
      }
    }

    private void flush() throws IOException {
      ByteBuffer.wrap(block.array()).putInt(records).putInt(block.size() - HEADER);
      out.write(block.array(), 0, block.size());
      block.truncate(HEADER);
      records = 0;
    }

    @Override
    public void close() throws IOException {
      try (out) {
        if (records > 0) {
          flush();
        }
      }
    }
  }
}
