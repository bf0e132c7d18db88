package tap.internal.files;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.ObjectInputFilter;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.OutputStream;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;
import tap.format.Format;
import tap.format.InputFile;
import tap.internal.storage.Checksum64;
import tap.internal.storage.PathNames;
import tap.internal.storage.Storages;
import tap.spi.FileEntry;
import tap.type.RecordType;

/**
 * Remembers in the work folder the types that took a pass over large inputs to find, so that a run
 * that is up to date need not read them. An entry holds a digest of the format and of the files'
 * stamps, then the type. It is under gzip for the checksum; one that cannot be read is found anew.
 */
public final class KnownTypes {
  /** A smaller input is read about as quickly as an entry. */
  private static final long SMALLEST_INPUT = 1 << 18;

  private final Storages storages;
  private @Nullable Supplier<@Nullable String> workDir;
  private final Map<String, Entry> found = new HashMap<>();

  private record Entry(String digest, RecordType<?> type) {}

  /** Remembers nothing until it is given a work folder. */
  public KnownTypes(Storages storages) {
    this.storages = storages;
  }

  /** Names the work folder, which is asked for only when there is a type to remember. */
  public void keepIn(Supplier<@Nullable String> folder) {
    workDir = folder;
  }

  /** The type of those files of an input that have one format. */
  RecordType<?> typeOf(String input, Format format, List<FileEntry> files, List<InputFile> contents)
      throws IOException {
    String work =
        workDir != null && format.readsAllToFindType() && isWorthRemembering(files)
            ? workDir.get()
            : null;
    if (work == null) {
      return format.typeOf(contents);
    }
    String name = new Checksum64().add(input).add(format.getClass().getName()).hex();
    String path = PathNames.child(work, "cache/type-" + name);
    String digest = digest(format, files);
    Entry known = found.containsKey(path) ? found.get(path) : load(path);
    if (known != null && known.digest.equals(digest)) {
      return known.type;
    }
    for (FileEntry file : files) {
      storages.of(file.path()).awaitTickAfter(file.changed());
    }
    RecordType<?> type = format.typeOf(contents);
    found.put(path, new Entry(digest, type));
    return type;
  }

  /** Size and time alone do not show that a file was replaced. */
  private static boolean isWorthRemembering(List<FileEntry> files) {
    return files.stream().mapToLong(FileEntry::size).sum() >= SMALLEST_INPUT
        && files.stream().allMatch(file -> file.changed() != 0 || file.inode() != 0);
  }

  private static String digest(Format format, List<FileEntry> files) throws IOException {
    ByteArrayOutputStream options = new ByteArrayOutputStream();
    try (ObjectOutputStream out = new ObjectOutputStream(options)) {
      out.writeObject(format);
    }
    Checksum64 digest = new Checksum64().add(options.toString(ISO_8859_1));
    files.forEach(file -> digest.add(file.toString()));
    return digest.hex();
  }

  private @Nullable Entry load(String path) {
    try (InputStream checked =
            new GZIPInputStream(new ByteArrayInputStream(storages.of(path).readAll(path)));
        ObjectInputStream in =
            new ObjectInputStream(new ByteArrayInputStream(checked.readAllBytes()))) {
      in.setObjectInputFilter(
          ObjectInputFilter.Config.createFilter("tap.type.*;tap.internal.type.*;java.base/*;!*"));
      return new Entry(in.readUTF(), (RecordType<?>) in.readObject());
    } catch (IOException | ClassNotFoundException | ClassCastException absentOrDamaged) {
      return null;
    }
  }

  /** Stores the types that this run had to find. */
  public void save() {
    for (Map.Entry<String, Entry> each : found.entrySet()) {
      try (OutputStream file = storages.of(each.getKey()).create(each.getKey());
          ObjectOutputStream out = new ObjectOutputStream(new GZIPOutputStream(file))) {
        out.writeUTF(each.getValue().digest);
        out.writeObject(each.getValue().type);
      } catch (IOException cannotRemember) {
        // The next run finds the type again.
      }
    }
    found.clear();
  }
}
