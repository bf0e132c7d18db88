package tap.internal.exec.reuse;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tap.internal.exec.Keeping;

/**
 * One job's use of a pipeline's kept work. An entry is the file {@code SLOT-KEY}, and its parts are
 * {@code SLOT-KEY.0} and so on; its time is that of its last use. Runs may share the folder without
 * locks, since whoever loses an entry only does the work again.
 */
public final class KeptStore implements Closeable {
  private static final Pattern OWN_NAME = Pattern.compile("[0-9a-f]{32}-[0-9a-f]{32}(\\.\\d+)?");
  private static final int SLOT_END = 32;
  private static final int NAME_END = 65;
  private static final long BLOCK = 4096;

  private final Keeping keeping;
  private final Path scratch;
  private final Map<String, String> settings;
  private final Map<String, String> namesByKey = new HashMap<>();
  private final Set<String> needed = new HashSet<>();
  private final Set<String> slotsFilled = new HashSet<>();
  private final List<EntryWriter> writers = new ArrayList<>();

  /** {@code scratch} must be on the store's file system. */
  public KeptStore(Keeping keeping, Path scratch, Map<String, String> settings) throws IOException {
    this.keeping = keeping;
    this.scratch = Files.createDirectories(scratch);
    this.settings = settings;
    for (Path file : files(Files.createDirectories(keeping.folder()))) {
      String name = file.getFileName().toString();
      if (name.length() == NAME_END && !keeping.ignoreKept()) {
        namesByKey.put(name.substring(SLOT_END + 1), name);
      }
    }
  }

  /** Whether there may be an entry with this key. */
  public boolean mayHave(String key) {
    return namesByKey.containsKey(key);
  }

  /** The span's entry, if it is whole and user code would get the same answers as it did then. */
  public @Nullable Entry find(Span span) {
    String name = namesByKey.get(span.key());
    if (name == null) {
      return null;
    }
    try {
      Entry entry = Entry.load(keeping.folder().resolve(name));
      String answers = span.answers(entry.result().settingsRead(), entry.factsRead(), settings);
      if (!entry.key().equals(span.key()) || !entry.answers().equals(answers)) {
        return null;
      }
      Files.setLastModifiedTime(entry.file(), FileTime.fromMillis(System.currentTimeMillis()));
      return entry;
    } catch (IOException lostOrDamaged) {
      return null;
    }
  }

  /** Says that a span is part of the job as it is now, so that nothing replaces its entry. */
  public synchronized void need(Span span) {
    needed.add(span.key());
  }

  /** Starts the span's entry. */
  public synchronized EntryWriter create(Span span) {
    needed.add(span.key());
    slotsFilled.add(span.slot());
    // The same content may have been kept under another slot, for other answers.
    String name = namesByKey.getOrDefault(span.key(), span.slot() + "-" + span.key());
    Path draft = scratch.resolve("draft-" + System.nanoTime() + "-" + writers.size());
    EntryWriter writer = new EntryWriter(span, settings, draft, keeping.folder().resolve(name));
    writers.add(writer);
    return writer;
  }

  /** Removes what this job replaced, and then the least recently used entries past the cap. */
  @Override
  public synchronized void close() throws IOException {
    for (EntryWriter writer : writers) {
      writer.close();
    }
    List<Stored> entries = new ArrayList<>();
    for (Stored entry : entries(keeping.folder())) {
      if (slotsFilled.contains(entry.name.substring(0, SLOT_END))
          && !needed.contains(entry.name.substring(SLOT_END + 1))) {
        entry.delete();
      } else {
        entries.add(entry);
      }
    }
    entries.sort(Comparator.comparingLong((Stored entry) -> entry.used).reversed());
    long total = 0;
    for (Stored entry : entries) {
      total += entry.bytes;
      if (total > keeping.capBytes()) {
        entry.delete();
      }
    }
  }

  /** The disk space that the kept work in a folder takes. */
  public static long size(Path folder) throws IOException {
    return entries(folder).stream().mapToLong(entry -> entry.bytes).sum();
  }

  /** Removes all kept work in a folder, and nothing else. */
  public static void clear(Path folder) throws IOException {
    for (Stored entry : entries(folder)) {
      entry.delete();
    }
  }

  /** Removes the kept parts with these inodes that also have a name somewhere else. */
  public static void dropShared(Path folder, Set<Long> inodes) throws IOException {
    if (!folder.getFileSystem().supportedFileAttributeViews().contains("unix")) {
      return;
    }
    for (Path file : files(folder)) {
      try {
        Map<String, Object> facts =
            Files.readAttributes(file, "unix:ino,nlink", LinkOption.NOFOLLOW_LINKS);
        if (inodes.contains(facts.get("ino")) && !Integer.valueOf(1).equals(facts.get("nlink"))) {
          Files.delete(file);
        }
      } catch (NoSuchFileException removedByAnotherRun) {
        // That is as good.
      }
    }
  }

  /** Gives a file a second name, or else copies it. */
  public static void link(Path file, Path name) throws IOException {
    try {
      Files.createLink(name, file);
    } catch (FileSystemException | UnsupportedOperationException cannotLink) {
      Files.copy(file, name);
    }
  }

  /** An entry's files on disk. */
  private static final class Stored {
    final String name;
    final List<Path> files = new ArrayList<>();
    long bytes;
    long used;

    Stored(String name) {
      this.name = name;
    }

    void delete() throws IOException {
      for (Path file : files) {
        Files.deleteIfExists(file);
      }
    }
  }

  private static List<Stored> entries(Path folder) throws IOException {
    Map<String, Stored> entries = new HashMap<>();
    for (Path file : files(folder)) {
      try {
        var facts =
            Files.readAttributes(file, BasicFileAttributes.class, LinkOption.NOFOLLOW_LINKS);
        String name = file.getFileName().toString().substring(0, NAME_END);
        Stored entry = entries.computeIfAbsent(name, Stored::new);
        entry.files.add(file);
        entry.bytes += (facts.size() + BLOCK - 1) / BLOCK * BLOCK;
        entry.used = Math.max(entry.used, facts.lastModifiedTime().toMillis());
      } catch (NoSuchFileException removedByAnotherRun) {
        // It takes no space any more.
      }
    }
    return List.copyOf(entries.values());
  }

  private static List<Path> files(Path folder) throws IOException {
    List<Path> files = new ArrayList<>();
    try (DirectoryStream<Path> listing = Files.newDirectoryStream(folder)) {
      for (Path file : listing) {
        if (OWN_NAME.matcher(file.getFileName().toString()).matches()) {
          files.add(file);
        }
      }
    } catch (NoSuchFileException nothingKept) {
      return List.of();
    }
    return files;
  }
}
