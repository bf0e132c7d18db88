package tap.format;

import java.io.IOException;
import java.io.OutputStream;
import java.io.Serializable;
import java.util.List;
import tap.internal.format.FieldNames;
import tap.internal.format.PartStyle;
import tap.internal.format.ScalarParser;
import tap.internal.format.Spelling;
import tap.type.Field;
import tap.type.RecordType;

/**
 * A file format: how records become bytes and back. Tap does the rest (listing, compression,
 * splits, part files, publishing), so a format is one class with three methods.
 *
 * <p>A format is immutable and shared between threads. Its fields are its options: changing one
 * makes the outputs that depend on it stale. To have it chosen by file extension, give it a public
 * constructor without arguments and name it in {@code META-INF/services/tap.format.Format}.
 */
public interface Format extends Serializable {

  /** The file extensions, in lower case and without a dot. Part files get the first. */
  List<String> extensions();

  /**
   * Refuses a type that this format cannot hold. Called before any data is read.
   *
   * @throws IllegalArgumentException with the cause and the fix
   */
  default void check(RecordType<?> type) {}

  /**
   * Refuses an input that as a whole does not fit a type, such as JSON in which no record has one
   * of the fields. Called before the files are read.
   */
  default void checkInput(List<InputFile> files, RecordType<?> type) throws IOException {}

  /**
   * The value of a scalar field that a folder named {@code name=value} supplies. It is read as a
   * cell of a table is, and a format with options for dates or numbers applies them.
   *
   * @throws FormatException if the text is not such a value
   */
  default Object folderValue(RecordType<?> type, String text) throws FormatException {
    return ScalarParser.folderValue(type, text, Spelling.STANDARD);
  }

  /**
   * Whether byte ranges of this file can be read independently. Asked only of large files that are
   * not under gzip.
   */
  default boolean isSplittable(InputFile file, RecordType<?> type) throws IOException {
    return false;
  }

  /**
   * For a file that is not {@linkplain #isSplittable splittable} at any byte: rising offsets
   * between its records, about {@code splitBytes} apart. It is then read in the ranges between
   * them. Finding them should take far less time than reading the records, and faults are left for
   * the reader to report.
   */
  default List<Long> cuts(InputFile file, RecordType<?> type, long splitBytes) throws IOException {
    return List.of();
  }

  /**
   * Reads the records that belong to the bytes from {@code start} to before {@code end}.
   *
   * <p>Law: however a file is cut into adjacent ranges, their records, one range after the other,
   * are the file's records. The usual rule is that a record belongs to the range in which it
   * starts. A file that is not split is read from 0, and the last range of any file ends at {@link
   * Long#MAX_VALUE}.
   */
  <T> RecordReader<T> reader(
      InputFile file, long start, long end, RecordType<T> type, ReadContext context)
      throws IOException;

  /**
   * Starts a file. Closing the writer completes the file, which is valid even without records, and
   * closes {@code out}. The same records must give the same bytes.
   */
  <T> RecordWriter<T> writer(OutputStream out, RecordType<T> type, WriteContext context)
      throws IOException;

  /**
   * The type of a file's records for a reader that has no class: generic records where the file
   * names its fields.
   *
   * @throws FormatException if the file does not describe itself
   */
  default RecordType<?> typeOf(InputFile file) throws IOException {
    throw new FormatException(
        file.path(), "", "this format does not describe its records. Read it with a class");
  }

  /** The type of the records of several files. By default it is that of the first. */
  default RecordType<?> typeOf(List<InputFile> files) throws IOException {
    return typeOf(files.get(0));
  }

  /**
   * Whether {@link #typeOf} reads every record. Tap then remembers the type of a large input until
   * its files, this format's options or its {@code serialVersionUID} change.
   */
  default boolean readsAllToFindType() {
    return false;
  }

  /**
   * Whether a file may hold a field of this name. A folder named {@code name=value} above the file
   * supplies the field only if not.
   */
  default boolean hasField(InputFile file, String name) throws IOException {
    try {
      return FieldNames.includes(typeOf(file).fields().stream().map(Field::name).toList(), name);
    } catch (FormatException undescribed) {
      return false;
    }
  }

  /**
   * Joins files that {@link #writer} wrote into one, in order, and closes {@code out}. By default
   * their records are read and written again.
   */
  default <T> void join(List<InputFile> parts, OutputStream out, RecordType<T> type)
      throws IOException {
    try (RecordWriter<T> writer = writer(out, type, WriteContext.UNCOUNTED)) {
      for (InputFile part : parts) {
        try (RecordReader<T> reader = reader(part, 0, Long.MAX_VALUE, type, ReadContext.STRICT)) {
          while (reader.next()) {
            writer.write(reader.record());
          }
        }
      }
    }
  }

  /**
   * This format for files that a Tap program wrote, as the manifest beside them shows. It may undo
   * what its writer added. Anybody can write a manifest, so it must not trust them more for it. A
   * format that reads them like any others returns itself.
   */
  default Format forTapFiles() {
    return this;
  }

  /**
   * This format for the files of an output, which the pipeline wrote itself. It may drop the
   * precautions that it takes with input from elsewhere.
   */
  default Format forOwnFiles() {
    return forTapFiles();
  }

  /** This format with gzip on the parts of an output folder: {@code part-00000.tsv.gz}. */
  default Format gzipped() {
    return new PartStyle(this, true, false);
  }

  /** This format with Hadoop's part names, which have no extension: {@code part-00000}. */
  default Format withBarePartNames() {
    return new PartStyle(this, false, true);
  }
}
