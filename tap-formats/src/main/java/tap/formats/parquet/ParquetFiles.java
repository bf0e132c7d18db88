package tap.formats.parquet;

import java.io.IOException;
import java.io.OutputStream;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.apache.avro.Schema;
import tap.format.FormatException;
import tap.format.InputFile;
import tap.format.ReadContext;
import tap.format.RecordReader;
import tap.format.RecordWriter;
import tap.internal.type.avro.SchemaMerge;
import tap.type.RecordType;
import tap.type.TypeException;

/** Where Parquet's classes start to load. */
public final class ParquetFiles {
  private ParquetFiles() {}

  /** Reads the row groups that start in a byte range. */
  public static <T> RecordReader<T> reader(
      InputFile file,
      long start,
      long end,
      RecordType<T> type,
      ReadContext context,
      ParquetOptions options)
      throws IOException {
    return new RowReader<>(file, Footer.read(file, options), start, end, type, context, options);
  }

  /** Starts a file. */
  public static <T> RecordWriter<T> writer(
      OutputStream out, RecordType<T> type, ParquetOptions options) throws IOException {
    return new RowWriter<>(out, type, options);
  }

  /** The type that holds the rows of all these files. */
  public static RecordType<?> typeOf(List<InputFile> files, ParquetOptions options)
      throws IOException {
    Set<Schema> schemas = new LinkedHashSet<>();
    for (InputFile file : files) {
      schemas.add(
          Assemblers.of(file.path(), Footer.read(file, options), RecordType.any()).schema());
    }
    try {
      return RecordType.ofSchema(SchemaMerge.of(List.copyOf(schemas)));
    } catch (TypeException e) {
      throw new FormatException(files.get(0).path(), "", String.valueOf(e.getMessage()), e);
    }
  }
}
