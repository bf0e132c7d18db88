package tap.internal.avro;

import java.io.IOException;
import java.io.OutputStream;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.avro.Schema;
import tap.format.FormatException;
import tap.format.InputFile;
import tap.format.ReadContext;
import tap.format.RecordReader;
import tap.format.RecordWriter;
import tap.internal.type.avro.SchemaMerge;
import tap.type.RecordType;
import tap.type.TypeException;

/** What the Avro format does with whole files. */
public final class AvroFiles {
  private AvroFiles() {}

  /** Reads the blocks that start in a byte range. */
  public static <T> RecordReader<T> reader(
      InputFile file,
      long start,
      long end,
      RecordType<T> type,
      ReadContext context,
      AvroOptions options)
      throws IOException {
    Blocks blocks = Blocks.open(file, start, end, options.maxBlockBytes());
    try {
      return new AvroReader<>(file.path(), blocks, type, context, options);
    } catch (IOException | RuntimeException e) {
      blocks.close();
      throw e;
    }
  }

  /** Starts a file. */
  public static <T> RecordWriter<T> writer(
      OutputStream out, RecordType<T> type, AvroOptions options) throws IOException {
    return new AvroWriter<>(out, type, options);
  }

  /** The type that holds the records of all these files. */
  public static RecordType<?> typeOf(List<InputFile> files) throws IOException {
    Map<String, Schema> schemas = new LinkedHashMap<>();
    for (InputFile file : files) {
      FileHeader header = FileHeader.read(file);
      schemas.putIfAbsent(header.schemaText, header.schema());
    }
    try {
      return RecordType.ofSchema(SchemaMerge.of(List.copyOf(schemas.values())));
    } catch (TypeException e) {
      throw new FormatException(files.get(0).path(), "", String.valueOf(e.getMessage()), e);
    }
  }

  /**
   * Joins files by copying their blocks, and closes the output. Does nothing, and returns false, if
   * one has another schema or codec than a new file would.
   */
  public static boolean appendBlocks(
      List<InputFile> parts, OutputStream out, RecordType<?> type, AvroOptions options)
      throws IOException {
    String schema = FlatSchema.textOf(type);
    for (InputFile part : parts) {
      FileHeader header = FileHeader.read(part);
      if (header.codec != options.blockCodec() || !header.schemaText.equals(schema)) {
        return false;
      }
    }
    try (AvroWriter<?> writer = new AvroWriter<>(out, type, options)) {
      for (InputFile part : parts) {
        try (Blocks blocks = Blocks.open(part, 0, Long.MAX_VALUE, Integer.MAX_VALUE - 64)) {
          writer.append(blocks);
        }
      }
    }
    return true;
  }
}
