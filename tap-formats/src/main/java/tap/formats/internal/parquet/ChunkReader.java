package tap.formats.internal.parquet;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import tap.format.InputFile;

/**
 * Decodes the levels and stored values of one column, a batch at a time. A batch lies within one
 * page, and its places are called slots. Pages whose values are all skipped are never expanded.
 *
 * <p>A column outside any list has a slot for each row, and may be read with {@link #available},
 * {@link #decode} and {@link #skip}. Any column may be read value by value with {@link #take}.
 */
final class ChunkReader {
  static final int BATCH = 1024;

  static final int DATA_PAGE = 0;
  static final int DICTIONARY_PAGE = 2;
  private static final int DATA_PAGE_V2 = 3;

  /** The numbers from 0, to be read only. */
  static final int[] ALL_SLOTS = new int[BATCH];

  static {
    for (int i = 0; i < BATCH; i++) {
      ALL_SLOTS[i] = i;
    }
  }

  final LeafColumn column;

  /** The values that {@link #index} points into. */
  PlainValues values;

  /** For each slot, the position of its value among {@link #values}; negative for null. */
  int[] index = ALL_SLOTS;

  /** Whether any slot of the batch is null. */
  boolean hasNulls;

  private final InputFile file;
  private final boolean sealed;
  private final PageReader pages;
  private final PlainValues plain;
  private final RunDecoder repetitionRuns = new RunDecoder();
  private final RunDecoder definitionRuns = new RunDecoder();
  private final RunDecoder indexRuns = new RunDecoder();
  private final int[] repetitions;
  private final int[] definitions;
  private final int[] scales;
  private final int[] positions;
  private @Nullable PlainValues dictionary;
  private @Nullable RunDecoder scaleRuns;

  /** The header of the current page, until its content is needed. */
  private @Nullable ThriftStruct unopened;

  private ByteBuffer page = ByteBuffer.allocate(0);
  private long leftInChunk;
  private int leftInPage;
  private int skipped;
  private int slot;
  private int slots;

  ChunkReader(InputFile file, Footer footer, LeafColumn column, int maxPageBytes) {
    this.file = file;
    this.sealed = footer.sealed();
    this.column = column;
    long most = 1;
    for (Footer.RowGroup group : footer.rowGroups()) {
      most = Math.max(most, group.chunks().get(column.index()).values());
    }
    int capacity = (int) Math.min(BATCH, most);
    pages = new PageReader(file, column, maxPageBytes);
    plain = new PlainValues(column, capacity);
    values = plain;
    repetitions = new int[column.maxRepetition() > 0 ? capacity : 0];
    definitions = new int[column.maxDefinition() > 0 ? capacity : 0];
    scales = new int[column.hasScales() ? capacity : 0];
    positions = new int[capacity];
  }

  void start(Footer.RowGroup group) throws IOException {
    Footer.Chunk chunk = group.chunks().get(column.index());
    pages.start(chunk);
    leftInChunk = chunk.values();
    dictionary = null;
    scaleRuns = column.hasScales() ? ValueScales.read(file, chunk, pages) : null;
  }

  void checkFinished() throws IOException {
    if (leftInChunk > 0 || leftInPage > 0 || slot < slots) {
      throw new IOException("column " + column.name() + " has more values than rows");
    }
  }

  /** Whether {@link #values} is a dictionary, whose entries serve many batches. */
  boolean usesDictionary() {
    return values != plain;
  }

  /** The scale of the decimal in a slot. */
  int scale(int at) {
    return scaleRuns == null ? column.logical().scale() : ValueScales.scale(scales[at]);
  }

  /** How many slots the next batch may have; at least one. */
  int available() throws IOException {
    while (leftInPage == 0) {
      nextPage();
    }
    return Math.min(leftInPage, BATCH);
  }

  /** Passes over slots that are {@link #available}. */
  void skip(int count) throws IOException {
    leftInPage -= count;
    skipped += count;
    if (scaleRuns != null) {
      scaleRuns.read(scales, count);
    }
  }

  /** Makes slots that are {@link #available} the batch. */
  void decode(int count) throws IOException {
    if (unopened != null) {
      open(unopened);
      unopened = null;
    }
    for (; skipped > 0; skipped -= Math.min(skipped, BATCH)) {
      decodeNext(Math.min(skipped, BATCH));
    }
    decodeNext(count);
    leftInPage -= count;
    if (scaleRuns != null) {
      scaleRuns.read(scales, count);
    }
    if (sealed && leftInPage == 0 && page.hasRemaining()) {
      throw new IOException("a page is longer than its values");
    }
  }

  private void decodeNext(int count) throws IOException {
    if (column.maxRepetition() > 0) {
      repetitionRuns.read(repetitions, count);
    }
    int defined = column.maxDefinition();
    int present = count;
    if (defined > 0 && !definitionRuns.skipIfAll(defined, count)) {
      definitionRuns.read(definitions, count);
      present = countPresent(count, defined);
    }
    if (usesDictionary()) {
      indexRuns.read(positions, present);
      index = positions;
    } else {
      plain.read(page, present);
      index = ALL_SLOTS;
    }
    hasNulls = present < count;
    if (hasNulls) {
      spread(count, present, defined);
    }
  }

  private int countPresent(int count, int defined) throws IOException {
    int present = 0;
    for (int i = 0; i < count; i++) {
      if (definitions[i] > defined) {
        throw new IOException("a definition level is too high");
      }
      present += definitions[i] == defined ? 1 : 0;
    }
    return present;
  }

  /** Moves the positions of the values to their slots, between the nulls. */
  private void spread(int count, int present, int defined) {
    int[] dense = index;
    int next = present;
    for (int i = count - 1; i >= 0; i--) {
      positions[i] = definitions[i] == defined ? dense[--next] : -1;
    }
    index = positions;
  }

  private void nextPage() throws IOException {
    if (leftInChunk == 0) {
      throw new IOException("column " + column.name() + " has too few values");
    }
    ThriftStruct header = pages.nextHeader();
    int type = header.integer(1);
    if (type == DICTIONARY_PAGE) {
      readDictionary(header);
    } else if (type == DATA_PAGE || type == DATA_PAGE_V2) {
      leftInPage = header.struct(type == DATA_PAGE ? 5 : 8).integer(1);
      if (leftInPage < 0 || leftInPage > leftInChunk) {
        throw new IOException("a page claims " + leftInPage + " values");
      }
      leftInChunk -= leftInPage;
      skipped = 0;
      unopened = header;
    } else if (header.has(5) || header.has(7) || header.has(8)) {
      throw new IOException("a page has the unknown type " + type);
    }
  }

  @SuppressWarnings("ByteBufferBackingArray") // Every page wraps a whole array.
  private void readDictionary(ThriftStruct header) throws IOException {
    int count = header.struct(7).integer(1);
    ByteBuffer content = pages.content(header, 0);
    if (dictionary != null || count > content.remaining()) {
      throw new IOException("a dictionary claims " + count + " values");
    }
    dictionary = new PlainValues(column, count);
    dictionary.read(
        column.stored().isBytes()
            ? Footer.littleEndian(Arrays.copyOf(content.array(), content.limit()))
            : content,
        count);
  }

  private void open(ThriftStruct header) throws IOException {
    int repetitionBits = RunDecoder.bitsFor(column.maxRepetition());
    int definitionBits = RunDecoder.bitsFor(column.maxDefinition());
    if (header.integer(1) == DATA_PAGE) {
      ThriftStruct data = header.struct(5);
      page = pages.content(header, 0);
      openLevels(repetitionRuns, repetitionBits, data.integer(4), data.integer(1));
      openLevels(definitionRuns, definitionBits, data.integer(3), data.integer(1));
      openValues(data.integer(2), data.integer(1));
    } else {
      ThriftStruct data = header.struct(8);
      boolean compressed = !data.has(7) || data.flag(7);
      page =
          pages.content(header, compressed ? data.integer(6) + data.integer(5) : header.integer(2));
      repetitionRuns.reset(page, data.integer(6), repetitionBits);
      definitionRuns.reset(page, data.integer(5), definitionBits);
      openValues(data.integer(4), data.integer(1));
    }
  }

  private void openLevels(RunDecoder runs, int bits, int encoding, int count) throws IOException {
    if (bits > 0) {
      ByteBuffer levels =
          encoding == PageEncodings.BIT_PACKED && !sealed
              ? new PageEncodings(page, column, pages, count).levelsToRuns(bits)
              : page;
      runs.reset(levels, levels.getInt(), bits);
    }
  }

  private void openValues(int encoding, int count) throws IOException {
    if (encoding == PageEncodings.RLE_DICTIONARY || encoding == PageEncodings.PLAIN_DICTIONARY) {
      if (dictionary == null) {
        throw new IOException("a page refers to a dictionary that is missing");
      }
      values = dictionary;
      int bits = page.hasRemaining() ? page.get() : 0; // A page of nulls may have no more.
      indexRuns.reset(page, page.remaining(), bits);
    } else if (encoding != PageEncodings.PLAIN && sealed) {
      throw new IOException("a page has an encoding that Tap does not write");
    } else if (column.stored() == PhysicalType.BOOLEAN) {
      values = new PlainValues(column, 2);
      values.numbers[1] = 1;
      if (encoding == PageEncodings.RLE) {
        indexRuns.reset(page, page.hasRemaining() ? page.getInt() : 0, 1);
      } else {
        indexRuns.resetToBits(page);
      }
    } else {
      values = plain;
      if (encoding != PageEncodings.PLAIN && page.hasRemaining()) {
        page = new PageEncodings(page, column, pages, count).toPlain(encoding);
      }
    }
  }

  /** The slot of the next value, which is not yet taken. */
  private int peek() throws IOException {
    if (slot == slots) {
      slots = available();
      slot = 0;
      decode(slots);
    }
    return slot;
  }

  /** The slot of the next value. It stays valid until this reader is used again. */
  int take() throws IOException {
    peek();
    return slot++;
  }

  /** Whether the optional and repeated fields above the next value are present down to a level. */
  boolean isDefined(int level) throws IOException {
    int at = peek();
    return index[at] >= 0 || definitions[at] >= level;
  }

  /** Whether there is a next value, and it continues the list at this level or one inside it. */
  boolean repeats(int level) throws IOException {
    if (column.maxRepetition() == 0 || (slot == slots && leftInPage == 0 && leftInChunk == 0)) {
      return false;
    }
    return repetitions[peek()] >= level;
  }

  /** Passes over the values of one row. */
  void skipRow() throws IOException {
    do {
      take();
    } while (repeats(1));
  }
}
