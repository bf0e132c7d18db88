package tap.format.avro;

import java.io.IOException;
import java.util.List;
import tap.format.Format;
import tap.format.InputFile;
import tap.internal.avro.AvroOptions;
import tap.type.RecordType;

/**
 * The options that the Avro and Parquet formats share. Their records may be of any type, and are
 * read by Avro's resolution rules. Each option gives a changed copy.
 *
 * @param <F> the subclass itself
 */
public abstract class AvroBasedFormat<F extends AvroBasedFormat<F>> implements Format, Cloneable {
  private static final long serialVersionUID = 1L;

  AvroOptions options = new AvroOptions("null", 256 << 20, RecordType.MAX_DEPTH, List.of(), false);

  /** Records of up to 256 MiB that nest up to 500 deep. */
  protected AvroBasedFormat() {}

  /** Sets the largest record, and so the largest block or page, that is read or written. */
  public final F maxRecordBytes(int bytes) {
    return with(options.with(options.codec(), bytes, options.maxDepth()));
  }

  /** The largest record. */
  public final int maxRecordBytes() {
    return options.maxRecordBytes();
  }

  /** Sets how deep the records inside a record may nest. */
  public final F maxDepth(int depth) {
    return with(options.with(options.codec(), options.maxRecordBytes(), depth));
  }

  /** The deepest nesting. */
  public final int maxDepth() {
    return options.maxDepth();
  }

  /**
   * Lets a file name the classes of a package in its {@code Object} fields. The packages of the
   * record type's own classes need no mention.
   */
  public final F trustPackage(String name) {
    return with(options.trusting(name));
  }

  @Override
  public final F forOwnFiles() {
    return with(options.forOwnFiles());
  }

  @Override
  public final RecordType<?> typeOf(InputFile file) throws IOException {
    return typeOf(List.of(file));
  }

  /** Generic records with every field that any of the files has. */
  @Override
  public abstract RecordType<?> typeOf(List<InputFile> files) throws IOException;

  /** The options, for the readers and writers of Tap's own subclasses. */
  protected final AvroOptions avroOptions() {
    return options;
  }

  /** A copy, in which an option of the subclass may be set. */
  @SuppressWarnings("unchecked") // F is this object's class
  protected final F copy() {
    try {
      return (F) clone();
    } catch (CloneNotSupportedException e) {
      throw new AssertionError(e);
    }
  }

  final F with(AvroOptions changed) {
    F copy = copy();
    copy.options = changed;
    return copy;
  }
}
