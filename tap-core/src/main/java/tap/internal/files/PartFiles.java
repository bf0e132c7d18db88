package tap.internal.files;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;
import tap.format.InputFile;
import tap.format.RecordWriter;
import tap.format.WriteContext;
import tap.internal.storage.PathNames;
import tap.internal.storage.Storages;
import tap.spi.FileEntry;
import tap.spi.Storage;
import tap.type.RecordType;

/**
 * The folder into which the tasks of a phase write one output, a part each. Nothing here is synced
 * or published.
 *
 * @param partitionField the field whose values name subfolders, if any
 */
public record PartFiles<T>(
    Storages storages,
    String folder,
    RecordType<T> type,
    FormatChoice choice,
    @Nullable String partitionField)
    implements Serializable {

  private static final int BUFFER_BYTES = 1 << 15;

  /**
   * Refuses an output that could not be written, before any data is read.
   *
   * @throws IllegalArgumentException with the cause and the fix
   */
  public static void check(
      RecordType<?> type, FormatChoice choice, @Nullable String partitionField) {
    choice.format().check(type);
    if (partitionField != null) {
      PartitionFields.forOutput(type, choice.format(), partitionField);
      if (choice.oneFile()) {
        throw new IllegalArgumentException(
            "a partitioned output is a folder. Take the extension off its path, and name the"
                + " format with format(...)");
      }
    }
  }

  /** A part's number as its name has it: {@code 00007}. */
  public static String number(int part) {
    String digits = Integer.toString(part);
    return "0".repeat(Math.max(0, 5 - digits.length())) + digits;
  }

  /** The same output in another folder. */
  public PartFiles<T> in(String otherFolder) {
    return new PartFiles<>(storages, otherFolder, type, choice, partitionField);
  }

  /** Starts {@code part-00000.EXT}, or one such file in each partition that gets a record. */
  public RecordWriter<T> open(int part, WriteContext context) throws IOException {
    return partitionField == null
        ? create("", part, "", type, context)
        : new PartitionedWriter<>(
            this, PartitionFields.forOutput(type, choice.format(), partitionField), part, context);
  }

  /** Writes a part without records if there is no part, so that the output can be read. */
  public void ensureNotEmpty() throws IOException {
    if (InputListing.list(storages.of(folder), folder, true).files().isEmpty()) {
      create("", 0, "", type, WriteContext.UNCOUNTED).close();
    }
  }

  /** Returns the parts; those of one folder are in the order of their numbers. */
  public List<FileEntry> list() throws IOException {
    List<FileEntry> entries =
        new ArrayList<>(InputListing.list(storages.of(folder), folder, false).files());
    entries.sort(Comparator.comparingInt(entry -> entry.path().length())); // part-100000 is last
    return entries;
  }

  /** Makes one file of the parts, in their order, and removes them. */
  public void join(String target) throws IOException {
    ensureNotEmpty();
    Storage storage = storages.of(folder);
    List<FileEntry> entries = list();
    if (entries.size() == 1 && partsGzipped() == choice.gzip()) {
      storage.createFolder(PathNames.parent(target));
      storage.rename(entries.get(0).path(), target);
      return;
    }
    List<InputFile> parts = new ArrayList<>();
    for (FileEntry entry : entries) {
      parts.add(new StoredFile(storage, entry).content(partsGzipped()));
    }
    try (OutputStream out = stream(target, choice.gzip())) {
      choice.format().join(parts, out, type);
    }
    for (FileEntry entry : entries) {
      storage.delete(entry.path());
    }
  }

  /** Starts a part in a subfolder, or for "" in the folder itself. A mark follows its number. */
  <S> RecordWriter<S> create(
      String subfolder, int part, String mark, RecordType<S> stored, WriteContext context)
      throws IOException {
    if (!subfolder.isEmpty()) {
      createPartition(subfolder);
    }
    String name =
        "part-"
            + number(part)
            + mark
            + new FormatChoice(choice.format(), partsGzipped(), false, choice.bareNames())
                .extension();
    OutputStream out =
        stream(PathNames.child(PathNames.child(folder, subfolder), name), partsGzipped());
    try {
      return choice.format().writer(out, stored, context);
    } catch (IOException | RuntimeException failure) {
      try (out) {
        throw failure;
      }
    }
  }

  private void createPartition(String name) throws IOException {
    String path = PathNames.child(folder, name);
    Storage storage = storages.of(path);
    storage.createFolder(path);
    String stored = PathNames.name(storage.real(path));
    if (!stored.equals(name) && stored.equalsIgnoreCase(name)) {
      throw new IOException(
          ("the partitions %s and %s would share a folder, as this file system ignores letter case."
                  + " Give the values one case, or write to another file system")
              .formatted(stored, name));
    }
  }

  /** Parts that will be joined are compressed only then. */
  private boolean partsGzipped() {
    return choice.gzip() && !choice.oneFile();
  }

  private OutputStream stream(String path, boolean gzip) throws IOException {
    OutputStream file = storages.of(path).create(path);
    return new BufferedOutputStream(
        gzip ? new GZIPOutputStream(file, BUFFER_BYTES) : file, BUFFER_BYTES);
  }
}
