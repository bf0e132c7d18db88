package tap.formats.parquet;

import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.SeekableByteChannel;
import java.util.Objects;
import java.util.zip.CRC32;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.column.Encoding;
import org.apache.parquet.column.page.DataPage;
import org.apache.parquet.column.page.DataPageV1;
import org.apache.parquet.column.page.DataPageV2;
import org.apache.parquet.column.page.DictionaryPage;
import org.apache.parquet.column.page.PageReader;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.DictionaryPageHeader;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.Util;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.jspecify.annotations.Nullable;
import tap.format.FormatException;

/** The pages of one column chunk, read one at a time so that a row group need not fit in memory. */
final class Pages implements PageReader {
  private final ColumnChunkMetaData chunk;
  private final InputStream in;
  private final int maxBytes;
  private @Nullable PageHeader ahead;

  Pages(SeekableByteChannel file, ColumnChunkMetaData chunk, int maxBytes) {
    this.chunk = chunk;
    this.in = new BufferedInputStream(new View(file, chunk.getStartingPos()), 512);
    this.maxBytes = maxBytes;
  }

  @Override
  public long getTotalValueCount() {
    return chunk.getValueCount();
  }

  @Override
  public @Nullable DictionaryPage readDictionaryPage() {
    try {
      PageHeader header = Util.readPageHeader(in);
      if (header.getType() != PageType.DICTIONARY_PAGE) {
        ahead = header;
        return null;
      }
      DictionaryPageHeader dictionary = header.getDictionary_page_header();
      if (dictionary.getNum_values() > header.getUncompressed_page_size()) {
        throw new IOException("a dictionary claims " + dictionary.getNum_values() + " values");
      }
      return new DictionaryPage(
          expanded(header), dictionary.getNum_values(), encoding(dictionary.getEncoding()));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  @Override
  public DataPage readPage() {
    try {
      PageHeader header = ahead != null ? ahead : Util.readPageHeader(in);
      ahead = null;
      while (header.getType() == PageType.INDEX_PAGE || isEmpty(header)) {
        stored(header);
        header = Util.readPageHeader(in);
      }
      return header.getType() == PageType.DATA_PAGE_V2 ? version2(header) : version1(header);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static boolean isEmpty(PageHeader header) {
    return (header.isSetData_page_header() && header.getData_page_header().getNum_values() == 0)
        || (header.isSetData_page_header_v2()
            && header.getData_page_header_v2().getNum_values() == 0);
  }

  private DataPage version1(PageHeader header) throws IOException {
    DataPageHeader page = header.getData_page_header();
    return new DataPageV1(
        expanded(header),
        page.getNum_values(),
        header.getUncompressed_page_size(),
        null,
        encoding(page.getRepetition_level_encoding()),
        encoding(page.getDefinition_level_encoding()),
        encoding(page.getEncoding()));
  }

  /** The levels come first and are never compressed. */
  private DataPage version2(PageHeader header) throws IOException {
    DataPageHeaderV2 page = header.getData_page_header_v2();
    byte[] bytes = stored(header);
    int repetition = page.getRepetition_levels_byte_length();
    int levels = repetition + page.getDefinition_levels_byte_length();
    Objects.checkFromToIndex(repetition, levels, bytes.length);
    CompressionCodecName codec =
        page.isIs_compressed() ? chunk.getCodec() : CompressionCodecName.UNCOMPRESSED;
    return DataPageV2.uncompressed(
        page.getNum_rows(),
        page.getNum_nulls(),
        page.getNum_values(),
        BytesInput.from(bytes, 0, repetition),
        BytesInput.from(bytes, repetition, levels - repetition),
        encoding(page.getEncoding()),
        BytesInput.from(
            PageCodecs.expand(codec, bytes, levels, header.getUncompressed_page_size() - levels)),
        null);
  }

  private BytesInput expanded(PageHeader header) throws IOException {
    return BytesInput.from(
        PageCodecs.expand(chunk.getCodec(), stored(header), 0, header.getUncompressed_page_size()));
  }

  private byte[] stored(PageHeader header) throws IOException {
    int size = Math.max(header.getCompressed_page_size(), header.getUncompressed_page_size());
    if (size > maxBytes) {
      throw new FormatException(
          "a page of column "
              + chunk.getPath().toDotString()
              + " claims "
              + size
              + " bytes. If the file is not damaged, raise ParquetFormat.maxRecordBytes");
    }
    byte[] bytes = in.readNBytes(header.getCompressed_page_size());
    if (bytes.length < header.getCompressed_page_size()) {
      throw new EOFException("a page runs past the end of the file");
    }
    if (header.isSetCrc()) {
      CRC32 checksum = new CRC32();
      checksum.update(bytes);
      if ((int) checksum.getValue() != header.getCrc()) {
        throw new IOException("the checksum of a page is wrong");
      }
    }
    return bytes;
  }

  private static Encoding encoding(org.apache.parquet.format.Encoding stored) {
    return Encoding.valueOf(stored.name());
  }

  /** A stream with a position of its own over a channel that all columns share. */
  private static final class View extends InputStream {
    private final SeekableByteChannel file;
    private long position;

    View(SeekableByteChannel file, long position) {
      this.file = file;
      this.position = position;
    }

    @Override
    public int read(byte[] bytes, int offset, int length) throws IOException {
      int count = file.position(position).read(ByteBuffer.wrap(bytes, offset, length));
      position += Math.max(count, 0);
      return count;
    }

    @Override
    public int read() throws IOException {
      byte[] one = new byte[1];
      return readNBytes(one, 0, 1) == 0 ? -1 : one[0] & 0xFF;
    }
  }
}
