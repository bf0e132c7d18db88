package tap.formats.internal.parquet;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tap.internal.codec.ByteSink;

/**
 * Collects the values of one column into compressed pages, which it holds until the row group ends.
 * A chunk starts with a dictionary, and goes on without one if that saves nothing or grows large.
 */
final class ChunkWriter {
  private static final int PAGE_BYTES = 1 << 20;
  private static final int PAGE_VALUES = 20_000;
  private static final int DICTIONARY_BYTES = 1 << 20;

  final LeafColumn column;
  private final int codec;
  private final RowSize rowSize;
  private final @Nullable ValueScales scales;

  /** The values of the page in the plain encoding; a byte each for booleans. */
  private ByteSink plain = new ByteSink(64);

  private int[] repetitions = new int[16];
  private int[] definitions = new int[16];
  private int[] indexes = new int[16];
  private int slots;
  private int present;

  private final List<byte[]> pages = new ArrayList<>();
  private ValueDictionary dictionary = new ValueDictionary();
  private Extremes extremes;
  private boolean indexing;
  private boolean anyIndexed;
  private long values;
  private long storedBytes;
  private long expandedBytes;

  ChunkWriter(LeafColumn column, int codec, RowSize rowSize) {
    this.column = column;
    this.codec = codec;
    this.rowSize = rowSize;
    scales = column.hasScales() ? new ValueScales() : null;
    extremes = new Extremes(column);
    indexing = column.stored() != PhysicalType.BOOLEAN;
  }

  /** About how much memory the chunk takes so far. */
  long bytes() {
    long held = storedBytes + plain.size() + slots + (scales == null ? 0 : scales.size());
    return held + (anyIndexed ? dictionary.entries.size() : 0);
  }

  void addNull(int repetition, int definition) throws IOException {
    addSlot(repetition, definition);
    extremes.addNull();
    if (scales != null) {
      scales.addNull();
    }
  }

  /** Adds a whole number, a boolean as 0 or 1, or the bits of a float or double. */
  void add(int repetition, long number) throws IOException {
    addSlot(repetition, column.maxDefinition());
    int start = plain.size();
    PlainValues.writeNumber(number, Math.max(1, column.width()), plain);
    indexes[present] = (int) number;
    if (isNew(start)) {
      extremes.add(number);
    }
  }

  void add(int repetition, byte[] value) throws IOException {
    rowSize.add(value.length);
    addSlot(repetition, column.maxDefinition());
    int start = plain.size();
    if (column.width() == 0) {
      PlainValues.writeNumber(value.length, Integer.BYTES, plain);
    }
    plain.write(value, 0, value.length);
    if (isNew(start)) {
      extremes.add(value);
    }
  }

  /** Notes the scale of the decimal that was just added. */
  void addScale(int scale) {
    if (scales != null) {
      scales.add(scale);
    }
  }

  /** Counts the value that was just appended, and tells whether the chunk may not have had it. */
  private boolean isNew(int start) {
    int known = dictionary.size();
    if (indexing) {
      indexes[present] = dictionary.numberOf(plain.array(), start, plain.size());
    }
    present++;
    return !indexing || dictionary.size() > known;
  }

  private void addSlot(int repetition, int definition) throws IOException {
    if (repetition == 0 && (slots >= PAGE_VALUES || plain.size() >= PAGE_BYTES)) {
      endPage();
    }
    if (slots == definitions.length) {
      repetitions = Arrays.copyOf(repetitions, 2 * slots);
      definitions = Arrays.copyOf(definitions, 2 * slots);
      indexes = Arrays.copyOf(indexes, 2 * slots);
    }
    repetitions[slots] = repetition;
    definitions[slots++] = definition;
  }

  private void endPage() throws IOException {
    ByteSink page = new ByteSink(64);
    if (column.maxRepetition() > 0) {
      RunEncoder.writeWithLength(repetitions, slots, bitsFor(column.maxRepetition()), page);
    }
    if (column.maxDefinition() > 0) {
      RunEncoder.writeWithLength(definitions, slots, bitsFor(column.maxDefinition()), page);
    }
    int bits = Math.max(1, bitsFor(Math.max(0, dictionary.size() - 1)));
    if (!anyIndexed && dictionary.entries.size() + (long) present * bits / 8 >= plain.size()) {
      indexing = false;
    }
    if (indexing) {
      page.writeByte(bits);
      RunEncoder.write(indexes, present, bits, page);
    } else if (column.stored() == PhysicalType.BOOLEAN) {
      RunEncoder.packBits(indexes, 0, present, (present + 7) / 8 * 8, 1, page);
    } else {
      page.write(plain.array(), 0, plain.size());
    }
    ThriftWriter details =
        new ThriftWriter()
            .integer(1, slots)
            .integer(2, indexing ? PageEncodings.PLAIN_DICTIONARY : PageEncodings.PLAIN)
            .integer(3, PageEncodings.RLE)
            .integer(4, PageEncodings.RLE);
    pages.add(compress(ChunkReader.DATA_PAGE, details, page));
    anyIndexed |= indexing;
    indexing &= dictionary.entries.size() < DICTIONARY_BYTES;
    if (!anyIndexed) {
      dictionary = new ValueDictionary();
    }
    values += slots;
    slots = 0;
    present = 0;
    plain = plain.size() > 2 * PAGE_BYTES ? new ByteSink(64) : plain;
    plain.clear();
  }

  private static int bitsFor(int greatest) {
    return RunDecoder.bitsFor(greatest);
  }

  /** A page with its header. */
  private byte[] compress(int type, ThriftWriter details, ByteSink content) throws IOException {
    byte[] stored = PageCodecs.compress(codec, content.toByteArray());
    ByteSink page = new ByteSink(stored.length + 64);
    new ThriftWriter()
        .integer(1, type)
        .integer(2, content.size())
        .integer(3, stored.length)
        .integer(4, Footer.checksum(stored, 0, stored.length))
        .struct(type == ChunkReader.DATA_PAGE ? 5 : 7, details)
        .appendTo(page);
    expandedBytes += page.size() + content.size();
    page.write(stored, 0, stored.length);
    storedBytes += page.size();
    return page.toByteArray();
  }

  /** The bytes of a chunk, and what the footer says of it. */
  record Finished(List<byte[]> parts, long expandedBytes, ThriftWriter description) {}

  /** Ends the chunk, which is to be written at an offset of the file, and starts the next. */
  Finished finish(long offset) throws IOException {
    endPage();
    List<byte[]> parts = new ArrayList<>();
    if (anyIndexed) {
      ThriftWriter details =
          new ThriftWriter()
              .integer(1, dictionary.size())
              .integer(2, PageEncodings.PLAIN_DICTIONARY);
      parts.add(compress(ChunkReader.DICTIONARY_PAGE, details, dictionary.entries));
    }
    ThriftWriter metadata = describe(offset, anyIndexed ? parts.get(0).length : 0);
    parts.addAll(pages);
    if (scales != null) {
      ByteSink after = new ByteSink(64);
      scales.moveTo(after);
      parts.add(after.toByteArray());
    }
    Finished finished =
        new Finished(parts, expandedBytes, new ThriftWriter().number(2, 0).struct(3, metadata));
    pages.clear();
    dictionary = new ValueDictionary();
    extremes = new Extremes(column);
    indexing = column.stored() != PhysicalType.BOOLEAN;
    anyIndexed = false;
    values = 0;
    storedBytes = 0;
    expandedBytes = 0;
    return finished;
  }

  private ThriftWriter describe(long offset, int dictionaryBytes) {
    int[] encodings = {PageEncodings.PLAIN, PageEncodings.RLE, PageEncodings.PLAIN_DICTIONARY};
    ThriftWriter metadata =
        new ThriftWriter()
            .integer(1, column.stored().id())
            .integers(2, Arrays.copyOf(encodings, anyIndexed ? 3 : 2))
            .texts(3, column.path())
            .integer(4, codec)
            .number(5, values)
            .number(6, expandedBytes)
            .number(7, storedBytes)
            .number(9, offset + dictionaryBytes);
    if (anyIndexed) {
      metadata.number(11, offset);
    }
    return metadata.struct(12, extremes.toThrift());
  }
}
