package tap.internal.build;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import org.apache.commons.compress.utils.SeekableInMemoryByteChannel;
import tap.internal.storage.PathNames;
import tap.spi.FileEntry;
import tap.spi.Lock;
import tap.spi.Storage;

/**
 * A file system in memory that can stop at any step, and promises no more than POSIX does. A file's
 * bytes last once the file is synced. A creation, rename or deletion is atomic, and lasts once a
 * folder that it touches is synced.
 */
final class CrashingDisk implements Storage {
  private static final class Inode {
    long number;
    final boolean isFolder;
    TreeMap<String, Inode> children = new TreeMap<>();
    final TreeMap<String, Inode> durableChildren = new TreeMap<>();
    byte[] bytes = {};
    byte[] durableBytes = {};
    long modified;
    long changed;

    Inode(boolean isFolder) {
      this.isFolder = isFolder;
    }
  }

  /** Gives a name in a folder to {@code target}, or with null takes it from {@code removed}. */
  private record Link(Inode folder, String name, Inode target, Inode removed) {
    boolean follows(Link earlier) {
      return (earlier.folder == folder && earlier.name.equals(name)) || earlier.folder == removed;
    }
  }

  private Inode root = new Inode(true);
  private final List<List<Link>> unsynced = new ArrayList<>();
  private final Map<String, String> locks = new HashMap<>();
  private long clock = 1_700_000_000_000_000_001L;
  private long inodes;
  private int steps;
  private int looks;
  private int haltAt = -1;
  private boolean onlyFull;

  /** From this step on, counted from now, everything fails. */
  synchronized void haltAt(int step) {
    steps = 0;
    haltAt = step;
    onlyFull = false;
  }

  /** From this step on, whatever needs space fails. */
  synchronized void fillAt(int step) {
    haltAt(step);
    onlyFull = true;
  }

  /** Returns how many paths have been looked up or listed. */
  synchronized int looks() {
    return looks;
  }

  synchronized boolean hasHalted() {
    return haltAt >= 0 && steps > haltAt;
  }

  /** Goes on after a kill, which loses nothing. */
  synchronized void restart() {
    haltAt = -1;
    locks.clear();
  }

  /** Goes on after a power cut, which keeps each unsynced change only if {@code lucky} says so. */
  synchronized void powerCut(BooleanSupplier lucky) {
    commit(change -> lucky.getAsBoolean());
    unsynced.clear();
    revert(root, lucky);
    restart();
  }

  /** Returns a disk with the same files, all synced. */
  synchronized CrashingDisk snapshot() {
    CrashingDisk copy = new CrashingDisk();
    copy.root = duplicate(root);
    copy.clock = clock;
    copy.inodes = inodes;
    return copy;
  }

  /** Creates or replaces a file in one step. */
  synchronized void putWhole(String path, byte[] bytes) throws IOException {
    Inode folder = make(PathNames.parent(path), true);
    step(true);
    Inode file = new Inode(false);
    file.number = ++inodes;
    put(file, bytes);
    change(new Link(folder, PathNames.name(path), file, null));
  }

  synchronized void setModified(String path, long time) throws IOException {
    Inode file = existing(path);
    file.modified = time;
    file.changed = tick();
  }

  /** Gives everything at a path a new inode and change time, as {@code cp -a} does. */
  synchronized void recopy(String path) throws IOException {
    renumber(existing(path));
  }

  /** Returns every file below a path, by full path. */
  synchronized Map<String, byte[]> files(String path) {
    TreeMap<String, byte[]> files = new TreeMap<>();
    collect(find(path), path, files);
    return files;
  }

  private static void collect(Inode node, String path, Map<String, byte[]> files) {
    if (node != null && node.isFolder) {
      node.children.forEach((name, child) -> collect(child, path + "/" + name, files));
    } else if (node != null) {
      files.put(path, node.bytes);
    }
  }

  private void renumber(Inode node) {
    node.number = ++inodes;
    node.changed = tick();
    node.children.values().forEach(this::renumber);
  }

  private static Inode duplicate(Inode node) {
    Inode copy = new Inode(node.isFolder);
    copy.number = node.number;
    copy.bytes = node.bytes;
    copy.durableBytes = node.bytes;
    copy.modified = node.modified;
    copy.changed = node.changed;
    node.children.forEach((name, child) -> copy.children.put(name, duplicate(child)));
    copy.durableChildren.putAll(copy.children);
    return copy;
  }

  private static void revert(Inode node, BooleanSupplier lucky) {
    node.bytes = lucky.getAsBoolean() ? node.bytes : node.durableBytes;
    node.durableBytes = node.bytes;
    node.children = new TreeMap<>(node.durableChildren);
    node.children.values().forEach(child -> revert(child, lucky));
  }

  /** Makes the chosen changes durable, with the earlier ones that they build on. */
  private void commit(Predicate<List<Link>> chosen) {
    List<Link> later = new ArrayList<>();
    Set<Integer> indexes = new HashSet<>();
    for (int i = unsynced.size() - 1; i >= 0; i--) {
      List<Link> change = unsynced.get(i);
      if (chosen.test(change)
          || later.stream().anyMatch(link -> change.stream().anyMatch(link::follows))) {
        indexes.add(i);
        later.addAll(change);
      }
    }
    List<List<Link>> all = List.copyOf(unsynced);
    unsynced.clear();
    for (int i = 0; i < all.size(); i++) {
      if (indexes.contains(i)) {
        all.get(i)
            .forEach(link -> link.folder.durableChildren.compute(link.name, (k, v) -> link.target));
      } else {
        unsynced.add(all.get(i));
      }
    }
  }

  private void change(Link... links) {
    for (Link link : links) {
      link.folder.children.compute(link.name, (name, old) -> link.target);
      link.folder.modified = tick();
    }
    unsynced.add(List.of(links));
  }

  private long tick() {
    clock += 1_000_002;
    return clock;
  }

  private void step(boolean needsSpace) throws IOException {
    steps++;
    if (hasHalted() && (needsSpace || !onlyFull)) {
      throw new IOException(onlyFull ? "No space left on device" : "Halted");
    }
  }

  private Inode find(String path) {
    looks++;
    Inode node = root;
    for (Path segment : Path.of(path)) {
      node = node == null ? null : node.children.get(segment.toString());
    }
    return node;
  }

  private Inode existing(String path) throws IOException {
    Inode node = find(path);
    if (node == null) {
      throw new NoSuchFileException(path);
    }
    return node;
  }

  private Inode make(String path, boolean isFolder) throws IOException {
    Inode node = find(path);
    if (node == null) {
      Inode parent = make(PathNames.parent(path), true);
      step(true);
      node = new Inode(isFolder);
      node.number = ++inodes;
      change(new Link(parent, PathNames.name(path), node, null));
    }
    return node;
  }

  private static FileEntry entry(String path, Inode node) {
    FileEntry.Kind kind = node.isFolder ? FileEntry.Kind.FOLDER : FileEntry.Kind.FILE;
    return new FileEntry(
        path, kind, false, node.bytes.length, node.modified, node.changed, node.number);
  }

  @Override
  public String absolute(String path) {
    return Path.of(path).normalize().toString();
  }

  @Override
  public synchronized Optional<FileEntry> stat(String path) {
    return Optional.ofNullable(find(path)).map(node -> entry(path, node));
  }

  @Override
  public synchronized List<FileEntry> list(String folder) throws IOException {
    List<FileEntry> entries = new ArrayList<>();
    existing(folder)
        .children
        .forEach((name, child) -> entries.add(entry(PathNames.child(folder, name), child)));
    looks += entries.size();
    return entries;
  }

  @Override
  public synchronized SeekableByteChannel read(String path) throws IOException {
    return new SeekableInMemoryByteChannel(existing(path).bytes);
  }

  @Override
  public synchronized OutputStream create(String path) throws IOException {
    Inode file = make(path, false);
    put(file, new byte[0]);
    return new OutputStream() {
      @Override
      public void write(int b) throws IOException {
        write(new byte[] {(byte) b}, 0, 1);
      }

      @Override
      public void write(byte[] more, int from, int length) throws IOException {
        synchronized (CrashingDisk.this) {
          step(true);
          byte[] longer = Arrays.copyOf(file.bytes, file.bytes.length + length);
          System.arraycopy(more, from, longer, file.bytes.length, length);
          put(file, longer);
        }
      }
    };
  }

  private void put(Inode file, byte[] bytes) throws IOException {
    if (hasHalted() && !onlyFull) {
      throw new IOException("Halted");
    }
    file.bytes = bytes;
    file.modified = tick();
    file.changed = file.modified;
  }

  @Override
  public synchronized void createFolder(String path) throws IOException {
    make(path, true);
  }

  @Override
  public synchronized void sync(String path) throws IOException {
    step(false);
    Inode node = existing(path);
    node.durableBytes = node.bytes;
    commit(change -> change.stream().anyMatch(link -> link.folder == node));
  }

  @Override
  public synchronized void rename(String from, String to) throws IOException {
    step(false);
    Inode node = existing(from);
    Inode replaced = find(to);
    if (replaced != null && (replaced.isFolder || node.isFolder)) {
      throw new FileSystemException(from, to, "The target exists");
    }
    node.changed = tick();
    change(
        new Link(existing(PathNames.parent(from)), PathNames.name(from), null, null),
        new Link(existing(PathNames.parent(to)), PathNames.name(to), node, null));
  }

  @Override
  public boolean renamesAtomically() {
    return true;
  }

  @Override
  public synchronized void delete(String path) throws IOException {
    Inode node = find(path);
    if (node != null) {
      for (String child : List.copyOf(node.children.keySet())) {
        delete(PathNames.child(path, child));
      }
      step(false);
      change(new Link(existing(PathNames.parent(path)), PathNames.name(path), null, node));
    }
  }

  @Override
  public synchronized void deleteIfEmpty(String folder) throws IOException {
    Inode node = find(folder);
    if (node != null && node.isFolder && node.children.isEmpty()) {
      delete(folder);
    }
  }

  @Override
  public synchronized Optional<Lock> tryLock(String path, String holder) throws IOException {
    make(PathNames.parent(path), true);
    if (locks.putIfAbsent(path, holder) != null) {
      return Optional.empty();
    }
    return Optional.of(
        new Lock() {
          @Override
          public void check() {}

          @Override
          public void close() {
            synchronized (CrashingDisk.this) {
              locks.remove(path);
            }
          }
        });
  }

  @Override
  public synchronized Optional<String> lockHolder(String path) {
    return Optional.ofNullable(locks.get(path));
  }
}
