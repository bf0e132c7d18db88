package tap.internal.avro;

import java.io.EOFException;
import java.io.IOException;
import java.util.HexFormat;
import java.util.function.Supplier;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;
import tap.format.FormatException;
import tap.format.Pushdown;
import tap.format.ReadContext;
import tap.type.RecordType;
import tap.type.TypeException;

/**
 * Decodes the records in some bytes, and steps over those that do not fit the type. For one thread.
 */
public final class DatumDecoder {
  /** Gives the written schema, which is parsed only if it is needed. */
  private interface Written {
    Schema schema() throws FormatException;
  }

  private final String path;
  private final Written written;
  private final RecordType<?> type;
  private final @Nullable FlatCodec flat;
  private final BlockInput in;
  private final Pushdown pushdown;
  private @Nullable ValueReaders resolver;
  private @Nullable ValueReader values;
  private byte[] bytes = {};
  private int length;
  private @Nullable Object value;

  /** Resolves a written schema against a type. */
  public DatumDecoder(String path, Schema schema, RecordType<?> type, AvroOptions options)
      throws FormatException {
    this(path, () -> schema, null, type, options, Pushdown.NONE);
  }

  /** Resolves a file's schema against a type. */
  DatumDecoder(
      String path, FileHeader header, RecordType<?> type, AvroOptions options, Pushdown pushdown)
      throws FormatException {
    this(
        path,
        header::schema,
        header.schemaText.equals(FlatSchema.spell(type)) ? FlatCodec.of(type, pushdown) : null,
        type,
        options,
        pushdown);
  }

  private DatumDecoder(
      String path,
      Written written,
      @Nullable FlatCodec flat,
      RecordType<?> type,
      AvroOptions options,
      Pushdown pushdown)
      throws FormatException {
    this.path = path;
    this.written = written;
    this.type = type;
    this.flat = flat;
    this.pushdown = pushdown;
    this.in = new BlockInput(options.maxDepth(), new TrustedClasses(type, options));
    this.values = flat == null ? resolve() : null;
  }

  private ValueReader resolve() throws FormatException {
    try {
      resolver = new ValueReaders();
      return resolver.ofFile(written.schema(), type, pushdown);
    } catch (BadDatum | TypeException | AvroRuntimeException e) {
      throw new FormatException(path, "", BadDatum.of(e).describe(), e);
    } catch (StackOverflowError e) {
      throw new FormatException(
          path, "", "the schema is nested too deeply for this thread's stack. Raise -Xss");
    }
  }

  /** Reads from the start of an array. */
  public void reset(byte[] array, int size) {
    bytes = array;
    length = size;
    in.reset(array, size);
  }

  /** Tells the run's summary which fields the records decoded so far lacked. */
  public void countMissing(ReadContext context) {
    if (resolver != null) {
      resolver.countMissing(context);
    }
  }

  /** Whether every byte was read. */
  public boolean atEnd() {
    return in.position() == length;
  }

  /** The last record decoded. */
  public @Nullable Object value() {
    return value;
  }

  /** Decodes the next record; false if it was rejected. */
  public boolean decode(Supplier<String> position, ReadContext context) throws IOException {
    int start = in.position();
    if (flat != null) {
      try {
        value = flat.read(in);
        return true;
      } catch (IOException | RuntimeException unexplained) {
        in.rewind(start);
      }
    }
    values = values == null ? resolve() : values;
    return decodeWith(values, position, context);
  }

  private boolean decodeWith(ValueReader reader, Supplier<String> position, ReadContext context)
      throws IOException {
    int start = in.position();
    String problem;
    String text;
    try {
      try {
        in.startRecord();
        value = reader.read(in);
        return true;
      } catch (RuntimeException e) {
        problem = BadDatum.of(e).describe();
        text = stepOver(start);
      }
    } catch (FormatException e) {
      throw new FormatException(path, position.get(), e.reason(), e);
    } catch (IOException | AvroRuntimeException e) {
      String why = e instanceof EOFException ? "a record ends early" : e.getMessage();
      throw new FormatException(
          path, position.get(), "the file is damaged: " + why + ". Copy or write it again", e);
    } catch (StackOverflowError e) {
      throw new FormatException(
          path,
          position.get(),
          "a record is nested too deeply for this thread's stack. Raise -Xss");
    }
    context.reject(new FormatException(path, position.get(), problem), text);
    return false;
  }

  /** Moves behind the record that starts at a position, and returns it as text. */
  private String stepOver(int start) throws IOException {
    Schema schema = written.schema();
    in.rewind(start);
    in.skip(schema);
    int end = in.position();
    in.rewind(start);
    try {
      return String.valueOf(
          new ValueReaders().ofFile(schema, RecordType.ofSchema(schema)).read(in));
    } catch (RuntimeException e) {
      return HexFormat.of().formatHex(bytes, start, end);
    } finally {
      in.rewind(end);
    }
  }
}
