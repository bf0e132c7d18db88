package tap.internal.files;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tap.format.InputFile;
import tap.format.RecordWriter;
import tap.format.WriteContext;
import tap.internal.format.Compression;
import tap.internal.storage.PathNames;
import tap.internal.storage.Storages;
import tap.spi.FileEntry;
import tap.spi.Storage;
import tap.type.RecordType;

/**
 * The folder into which the tasks of a phase write one output, a part each. Nothing here is synced
 * or published.
 *
 * @param partitionFields the fields whose values name subfolders, with commas between them, if any
 */
public record PartFiles<T>(
    Storages storages,
    String folder,
    RecordType<T> type,
    FormatChoice choice,
    @Nullable String partitionFields)
    implements Serializable {

  private static final int BUFFER_BYTES = 1 << 15;

  /**
   * Refuses an output that could not be written, before any data is read.
   *
   * @throws IllegalArgumentException with the cause and the fix
   */
  public static void check(
      RecordType<?> type, FormatChoice choice, @Nullable String partitionFields) {
    choice.format().check(type);
    if (partitionFields != null) {
      PartitionFields.forOutput(type, choice.format(), partitionFields);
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
    return new PartFiles<>(storages, otherFolder, type, choice, partitionFields);
  }

  /** Starts {@code part-00000.EXT}, or one such file in each partition that gets a record. */
  public RecordWriter<T> open(int part, WriteContext context) throws IOException {
    return partitionFields == null
        ? create("", part, "", type, context)
        : new PartitionedWriter<>(
            this, PartitionFields.forOutput(type, choice.format(), partitionFields), part, context);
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
    if (entries.size() == 1 && partCompression() == choice.compression()) {
      storage.createFolder(PathNames.parent(target));
      storage.rename(entries.get(0).path(), target);
      return;
    }
    concatenate(entries, target, choice.compression(), type);
  }

  /**
   * Joins neighbouring parts until no folder has more than {@code most}. Parts that stand for empty
   * text in a partition's name are joined only with their like.
   */
  public void limit(int most) throws IOException {
    Map<List<String>, List<FileEntry>> alike = new LinkedHashMap<>();
    for (FileEntry part : list()) {
      String ending = part.name().replaceFirst("^part-\\d+", "");
      alike
          .computeIfAbsent(
              List.of(PathNames.parent(part.path()), ending), unused -> new ArrayList<>())
          .add(part);
    }
    RecordType<?> stored =
        partitionFields == null
            ? type
            : PartitionFields.forOutput(type, choice.format(), partitionFields).stored();
    Storage storage = storages.of(folder);
    for (Map.Entry<List<String>, List<FileEntry>> group : alike.entrySet()) {
      List<FileEntry> parts = group.getValue();
      Map<String, String> joined = new LinkedHashMap<>();
      for (int i = 0; parts.size() > most && i < most; i++) {
        String name = "part-" + number(i) + group.getKey().get(1);
        String draft = PathNames.child(group.getKey().get(0), "_" + name);
        concatenate(
            parts.subList(
                (int) ((long) parts.size() * i / most),
                (int) ((long) parts.size() * (i + 1) / most)),
            draft,
            partCompression(),
            stored);
        joined.put(draft, PathNames.child(group.getKey().get(0), name));
      }
      storage.renameAll(joined);
    }
  }

  /** Writes the records of some parts to one file, and deletes the parts. */
  private void concatenate(
      List<FileEntry> entries, String target, Compression compression, RecordType<?> stored)
      throws IOException {
    Storage storage = storages.of(folder);
    List<InputFile> parts = new ArrayList<>();
    for (FileEntry entry : entries) {
      parts.add(new StoredFile(storage, entry).content(partCompression()));
    }
    try (OutputStream out = stream(target, compression)) {
      choice.format().join(parts, out, stored);
    }
    storage.deleteAll(entries.stream().map(FileEntry::path).toList());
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
            + new FormatChoice(choice.format(), partCompression(), false, choice.bareNames())
                .extension();
    OutputStream out =
        stream(PathNames.child(PathNames.child(folder, subfolder), name), partCompression());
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
    String real = storage.real(path);
    String stored = real.substring(Math.max(0, real.length() - name.length()));
    if (!stored.equals(name) && stored.equalsIgnoreCase(name)) {
      throw new IOException(
          ("the partitions %s and %s would share a folder, as this file system ignores letter case."
                  + " Give the values one case, or write to another file system")
              .formatted(stored, name));
    }
  }

  /** Parts that will be joined are compressed only then. */
  private Compression partCompression() {
    return choice.oneFile() ? Compression.NONE : choice.compression();
  }

  private OutputStream stream(String path, Compression compression) throws IOException {
    OutputStream file = storages.of(path).create(path);
    return new BufferedOutputStream(compression.compress(file), BUFFER_BYTES);
  }
}
