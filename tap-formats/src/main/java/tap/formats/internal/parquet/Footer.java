package tap.formats.internal.parquet;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.lang.ref.SoftReference;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.zip.CRC32;
import org.jspecify.annotations.Nullable;
import tap.format.FormatException;
import tap.format.InputFile;
import tap.type.Kind;
import tap.type.RecordType;

/**
 * The end of a file: its schema, row groups and metadata, then their length and "PAR1".
 *
 * <p>Parquet has no checksum for the footer. Tap puts one just before it, followed by "TAP1", where
 * other readers do not look. Such a file is called sealed.
 */
record Footer(ParquetField root, List<RowGroup> rowGroups, boolean wrapped, boolean sealed) {
  static final String MAGIC = "PAR1";
  static final String SEAL = "TAP1";

  /** The bytes of a number and four letters, which both the seal and the file's end consist of. */
  private static final int TAIL = 8;

  private static final int REMEMBERED = 8;

  /** The footers parsed last, by their bytes, since each split of a file needs the same one. */
  private static final Deque<SoftReference<Parsed>> RECENT = new ArrayDeque<>();

  private record Parsed(byte[] bytes, long start, int maxDepth, Footer footer) {}

  /** Some rows, with a chunk for each column. */
  record RowGroup(long start, long rows, List<Chunk> chunks) {}

  /** The values of one column in one row group. */
  record Chunk(long start, long bytes, long values, int codec, @Nullable ThriftStruct statistics) {

    /** How many of the values are null; negative if that is not known. */
    long nulls() {
      return statistics == null || !statistics.has(3) ? -1 : statistics.number(3);
    }
  }

  static Footer read(InputFile file, ParquetOptions options) throws IOException {
    long size = file.size();
    String head = new String(bytes(file, 0, MAGIC.length()), ISO_8859_1);
    if (head.equals("PARE")) {
      throw new FormatException(
          file.path(), "", "the Parquet file is encrypted, which Tap does not read");
    }
    if (!MAGIC.startsWith(head)) {
      throw new FormatException(
          file.path(), "", "this is not a Parquet file. Name its format with pipe.format(...)");
    }
    byte[] tail = bytes(file, Math.max(0, size - TAIL), TAIL);
    if (size < TAIL + MAGIC.length() || !new String(tail, ISO_8859_1).endsWith(MAGIC)) {
      throw new FormatException(
          file.path(),
          "byte " + size,
          "the Parquet file is truncated: its footer is missing. Copy or write it again");
    }
    int length = littleEndian(tail).getInt();
    long start = size - TAIL - length;
    if (length <= 0 || start < MAGIC.length()) {
      throw damaged(file.path(), "", "its footer claims " + length + " bytes", null);
    }
    if (length > options.maxPageBytes()) {
      throw new FormatException(
          file.path(),
          "",
          "the footer takes " + length + " bytes. Raise ParquetFormat.maxRecordBytes");
    }
    int before = (int) Math.min(TAIL, start);
    byte[] bytes = bytes(file, start - before, before + length);
    try {
      return remembered(bytes, before, start, options.avro().maxDepth());
    } catch (FormatException e) {
      throw new FormatException(file.path(), "", e.reason(), e);
    } catch (IOException | RuntimeException | StackOverflowError e) {
      throw damaged(file.path(), "byte " + start, "its footer cannot be read", e);
    }
  }

  private static synchronized Footer remembered(byte[] bytes, int before, long start, int maxDepth)
      throws IOException {
    for (SoftReference<Parsed> recent : RECENT) {
      Parsed known = recent.get();
      if (known != null
          && known.start == start
          && known.maxDepth == maxDepth
          && Arrays.equals(known.bytes, bytes)) {
        return known.footer;
      }
    }
    Footer footer = parse(bytes, before, start, maxDepth);
    RECENT.addFirst(new SoftReference<>(new Parsed(bytes, start, maxDepth, footer)));
    if (RECENT.size() > REMEMBERED) {
      RECENT.removeLast();
    }
    return footer;
  }

  private static Footer parse(byte[] bytes, int before, long start, int maxDepth)
      throws IOException {
    ByteBuffer in = littleEndian(bytes).position(before);
    boolean named = before == TAIL && new String(bytes, 4, 4, ISO_8859_1).equals(SEAL);
    boolean sealed = before == TAIL && in.getInt(0) == checksum(bytes, before, in.remaining());
    if (named && !sealed) {
      throw new IOException("the checksum is wrong");
    }
    ThriftStruct raw = ThriftStruct.read(in);
    Map<String, String> metadata = new HashMap<>();
    for (ThriftStruct entry : raw.list(5, ThriftStruct.class)) {
      metadata.put(entry.text(1), entry.has(2) ? entry.text(2) : "");
    }
    ParquetSchemaParser schema =
        new ParquetSchemaParser(raw.list(2, ThriftStruct.class), metadata, sealed, maxDepth);
    List<RowGroup> groups = new ArrayList<>();
    long rows = 0;
    for (ThriftStruct group : raw.list(4, ThriftStruct.class)) {
      if (group.number(3) != 0) {
        groups.add(rowGroup(group, schema.columns, start));
        rows += group.number(3);
      }
    }
    if (rows < raw.number(3)) {
      throw new IOException("its row groups have " + rows + " of " + raw.number(3) + " rows");
    }
    return new Footer(schema.root, groups, metadata.containsKey(Hints.WRAPPED), sealed);
  }

  private static RowGroup rowGroup(ThriftStruct group, List<LeafColumn> columns, long end)
      throws IOException {
    long rows = group.number(3);
    List<ThriftStruct> raw = group.list(1, ThriftStruct.class);
    if (rows < 0 || raw.size() != columns.size()) {
      throw new IOException("a row group does not match the schema");
    }
    List<Chunk> chunks = new ArrayList<>();
    for (LeafColumn column : columns) {
      ThriftStruct chunk = raw.get(column.index()).struct(3);
      long data = chunk.number(9);
      long dictionary = chunk.has(11) ? chunk.number(11) : 0;
      long start = dictionary > 0 && dictionary < data ? dictionary : data;
      long values = chunk.number(5);
      List<byte[]> path = chunk.list(3, byte[].class);
      if (start < MAGIC.length()
          || start >= end
          || chunk.integer(1) != column.stored().id()
          || (column.maxRepetition() == 0 ? values != rows : values < rows)
          || !new String(path.get(path.size() - 1), UTF_8)
              .equals(column.path().get(column.path().size() - 1))) {
        throw new IOException("a chunk of column " + column.name() + " does not match the schema");
      }
      ThriftStruct statistics = chunk.has(12) ? chunk.struct(12) : null;
      chunks.add(new Chunk(start, chunk.number(7), values, chunk.integer(4), statistics));
    }
    return new RowGroup(chunks.get(0).start, rows, chunks);
  }

  /** The field whose values are the records, for a reader of a type. */
  ParquetField records(RecordType<?> wanted) {
    Kind kind = wanted.kind();
    boolean value = kind != Kind.RECORD && kind != Kind.ANY && kind != Kind.UNION;
    return root.children().size() == 1 && (value || wrapped) ? root.item() : root;
  }

  static ByteBuffer littleEndian(byte[] bytes) {
    return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
  }

  static int checksum(byte[] bytes, int offset, int length) {
    CRC32 checksum = new CRC32();
    checksum.update(bytes, offset, length);
    return (int) checksum.getValue();
  }

  static byte[] bytes(InputFile file, long offset, int length) throws IOException {
    byte[] bytes = new byte[length];
    int count = file.read(offset, bytes, 0, length);
    return count == length ? bytes : Arrays.copyOf(bytes, count);
  }

  static FormatException damaged(
      String path, String position, String why, @Nullable Throwable cause) {
    // What the JDK says of an index or a cast would mean nothing to the user.
    String told = cause instanceof IOException ? cause.getMessage() : null;
    String detail = told == null ? "" : " (" + FormatException.quote(told) + ")";
    return new FormatException(
        path,
        position,
        "the Parquet file is damaged: " + why + detail + ". Copy or write it again",
        cause);
  }
}
