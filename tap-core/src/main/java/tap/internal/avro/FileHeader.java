package tap.internal.avro;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.apache.avro.Schema;
import org.apache.avro.file.DataFileConstants;
import org.jspecify.annotations.Nullable;
import tap.format.FormatException;
import tap.format.InputFile;
import tap.internal.type.avro.SchemaParser;

/** The start of a container file: its schema, codec and sync marker. */
final class FileHeader {
  static final int MARKER_BYTES = DataFileConstants.SYNC_SIZE;
  private static final int MAX_BYTES = 64 << 20;

  private record Parsed(String text, Schema schema) {}

  /** The files of a folder mostly share a schema, which is slow to parse. */
  private static volatile @Nullable Parsed last;

  private final String path;
  final String schemaText;
  final BlockCodec codec;
  final byte[] marker;
  final long length;

  private FileHeader(String path, String schemaText, BlockCodec codec, byte[] marker, long length) {
    this.path = path;
    this.schemaText = schemaText;
    this.codec = codec;
    this.marker = marker;
    this.length = length;
  }

  /** The bytes that start a file without a codec. */
  static byte[] uncompressed(String schemaText, byte[] marker) {
    Output out = new Output(0);
    out.writeFixed(DataFileConstants.MAGIC);
    out.writeLong(2);
    out.writeString(DataFileConstants.SCHEMA);
    out.writeString(schemaText);
    out.writeString(DataFileConstants.CODEC);
    out.writeString(DataFileConstants.NULL_CODEC);
    out.writeLong(0);
    out.writeFixed(marker);
    return out.bytes.toByteArray();
  }

  static FileHeader read(InputFile file) throws IOException {
    try (Cursor in = new Cursor(file, 0, 1 << 12)) {
      return read(in);
    }
  }

  static FileHeader read(Cursor in) throws IOException {
    checkMagic(in);
    Map<String, String> metadata = new HashMap<>();
    for (long count = in.readLong(); count != 0; count = in.readLong()) {
      if (count < 0) {
        in.readLong();
      }
      for (long left = Math.abs(count); left > 0; left--) {
        metadata.put(readText(in), readText(in));
      }
    }
    byte[] marker = in.read(MARKER_BYTES);
    String text = metadata.get(DataFileConstants.SCHEMA);
    if (text == null) {
      throw in.damaged(0, "its header has no schema");
    }
    String name = metadata.getOrDefault(DataFileConstants.CODEC, "null");
    BlockCodec codec = BlockCodec.named(name);
    if (codec == null) {
      throw new FormatException(
          in.path(),
          "",
          "the codec "
              + FormatException.quote(name)
              + " is not one of Avro's: "
              + BlockCodec.NAMES);
    }
    return new FileHeader(in.path(), text, codec, marker, in.position());
  }

  private static void checkMagic(Cursor in) throws IOException {
    byte[] magic = in.readUpTo(DataFileConstants.MAGIC.length);
    if (magic.length == 0) {
      throw new FormatException(
          in.path(),
          "",
          "the file is empty, but even an Avro file without records has a header."
              + " If it is of another format, name that with pipe.format(...) or by the file's extension");
    }
    if (!Arrays.equals(magic, Arrays.copyOf(DataFileConstants.MAGIC, magic.length))) {
      throw new FormatException(
          in.path(),
          "",
          "this is not an Avro file. Name its format with pipe.format(...), or give it an extension:"
              + " .txt .tsv .csv .json .jsonl .edn .pb or .parquet, with .gz after it if it is gzipped. Save a workbook as CSV, and unpack other archives");
    }
  }

  private static String readText(Cursor in) throws IOException {
    long length = in.readLong();
    if (length < 0 || length > MAX_BYTES - in.position()) {
      throw in.damaged(in.position(), "its header has an entry of " + length + " bytes");
    }
    return new String(in.read((int) length), UTF_8);
  }

  Schema schema() throws FormatException {
    Parsed known = last;
    if (known != null && known.text.equals(schemaText)) {
      return known.schema;
    }
    try {
      Schema schema = SchemaParser.forAnyName().setValidateDefaults(false).parse(schemaText);
      last = new Parsed(schemaText, schema);
      return schema;
    } catch (RuntimeException | StackOverflowError e) {
      throw new FormatException(
          path,
          "",
          "the schema in the Avro header is not valid: "
              + FormatException.quote(String.valueOf(e.getMessage())),
          e);
    }
  }
}
