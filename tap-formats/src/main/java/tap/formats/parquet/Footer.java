package tap.formats.parquet;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Util;
import org.apache.parquet.format.converter.ParquetMetadataConverter;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ParquetMetadata;
import org.apache.parquet.schema.MessageType;
import org.jspecify.annotations.Nullable;
import tap.format.FormatException;
import tap.format.InputFile;

/** The end of a file: its schema, row groups and metadata, then their length and "PAR1". */
record Footer(
    MessageType schema,
    List<BlockMetaData> rowGroups,
    Map<String, String> hints,
    @Nullable String createdBy) {
  static final String MAGIC = "PAR1";
  static final int TAIL = 8;

  static Footer read(InputFile file, ParquetOptions options) throws IOException {
    long size = file.size();
    String head = new String(bytes(file, 0, MAGIC.length()), StandardCharsets.ISO_8859_1);
    if (head.equals("PARE")) {
      throw new FormatException(
          file.path(), "", "the Parquet file is encrypted, which Tap does not read");
    }
    if (!MAGIC.startsWith(head)) {
      throw new FormatException(
          file.path(), "", "this is not a Parquet file. Name its format with pipe.format(...)");
    }
    byte[] tail = bytes(file, Math.max(0, size - TAIL), TAIL);
    if (size < TAIL + MAGIC.length()
        || !new String(tail, StandardCharsets.ISO_8859_1).endsWith(MAGIC)) {
      throw new FormatException(
          file.path(),
          "byte " + size,
          "the Parquet file is truncated: its footer is missing. Copy or write it again");
    }
    int length = ByteBuffer.wrap(tail).order(ByteOrder.LITTLE_ENDIAN).getInt();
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
    byte[] bytes = bytes(file, start, length);
    try {
      FileMetaData raw = Util.readFileMetaData(new ByteArrayInputStream(bytes), length);
      if (depth(raw.getSchema()) > options.avro().maxDepth()) {
        throw new FormatException(
            file.path(),
            "",
            "columns are nested more than "
                + options.avro().maxDepth()
                + " deep. The limit is ParquetFormat.maxDepth");
      }
      return of(new ParquetMetadataConverter().fromParquetMetadata(raw), start);
    } catch (FormatException e) {
      throw e;
    } catch (IOException | RuntimeException | StackOverflowError e) {
      throw damaged(file.path(), "byte " + start, "its footer cannot be read", e);
    }
  }

  private static Footer of(ParquetMetadata metadata, long footerStart) throws IOException {
    List<BlockMetaData> rowGroups =
        metadata.getBlocks().stream().filter(group -> group.getRowCount() != 0).toList();
    for (BlockMetaData group : rowGroups) {
      if (group.getRowCount() < 0
          || group.getStartingPos() < 0
          || group.getStartingPos() >= footerStart) {
        throw new IOException("a row group lies outside the file");
      }
    }
    var about = metadata.getFileMetaData();
    return new Footer(
        about.getSchema(), rowGroups, about.getKeyValueMetaData(), about.getCreatedBy());
  }

  /** The schema is a tree in preorder. */
  private static int depth(List<SchemaElement> schema) {
    Deque<Integer> childrenLeft = new ArrayDeque<>();
    int deepest = 0;
    for (SchemaElement element : schema) {
      while (!childrenLeft.isEmpty() && childrenLeft.getFirst() <= 0) {
        childrenLeft.removeFirst();
      }
      deepest = Math.max(deepest, childrenLeft.size());
      if (!childrenLeft.isEmpty()) {
        childrenLeft.addFirst(childrenLeft.removeFirst() - 1);
      }
      childrenLeft.addFirst(element.getNum_children());
    }
    return deepest;
  }

  private static byte[] bytes(InputFile file, long offset, int length) throws IOException {
    try (InputStream in = file.open(offset)) {
      return in.readNBytes(length);
    }
  }

  static FormatException damaged(
      String path, String position, String why, @Nullable Throwable cause) {
    String detail =
        cause == null || cause.getMessage() == null
            ? ""
            : " (" + FormatException.quote(cause.getMessage()) + ")";
    return new FormatException(
        path,
        position,
        "the Parquet file is damaged: " + why + detail + ". Copy or write it again",
        cause);
  }
}
