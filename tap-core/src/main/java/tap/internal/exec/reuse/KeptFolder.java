package tap.internal.exec.reuse;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * All the kept work of a pipeline. Each job has a folder of its own, so what other jobs have kept
 * costs it nothing:
 *
 * <pre>
 * JOB/KEY                an {@link Entry}
 * JOB/KEY.0              its first part, and so on
 * JOB/PERIOD.generation  a {@link Generation}
 * </pre>
 *
 * <p>Every name starts with a hash, and no file with another name is ever touched. Runs may share
 * the folder without locks, since whoever loses an entry only does the work again.
 */
public final class KeptFolder {
  private static final int HASH_LENGTH = 32;
  static final long BLOCK = 4096;
  private static final int SHARE_OF_DISK = 4;

  private final Path root;

  public KeptFolder(Path root) {
    this.root = root.toAbsolutePath().normalize();
  }

  Path of(String job) {
    return root.resolve(job);
  }

  /** The most that may be kept, where {@code kept} bytes are kept now: a quarter of the room. */
  long roomOnDisk(long kept) {
    return (root.toFile().getUsableSpace() + kept) / SHARE_OF_DISK;
  }

  /**
   * Removes the work whose input files are gone, and then the oldest work until the rest fits under
   * the cap and leaves room on the disk.
   */
  public void sweep(long capBytes) throws IOException {
    InputFolders inputs = new InputFolders();
    Map<Path, List<Generation>> staying = new HashMap<>();
    Set<Path> shrinking = new HashSet<>();
    List<Generation> live = new ArrayList<>();
    long total = 0;
    for (Path job : files(root)) {
      staying.put(job, new ArrayList<>());
      List<Generation> generations = generations(job);
      for (Generation generation : generations) {
        if (inputs.holdAll(job, generation.inputs())) {
          live.add(generation);
          total += generation.bytes();
        } else {
          shrinking.add(job);
        }
      }
      if (generations.isEmpty()) {
        shrinking.add(job);
      }
    }
    long room = Math.min(capBytes, roomOnDisk(total));
    for (Generation generation : newestFirst(live)) {
      Path job = Objects.requireNonNull(generation.file().getParent());
      if (generation.bytes() <= room) {
        room -= generation.bytes();
        staying.getOrDefault(job, List.of()).add(generation);
      } else {
        shrinking.add(job);
      }
    }
    for (Path job : shrinking) {
      retain(job, staying.getOrDefault(job, List.of()));
    }
  }

  static List<Generation> generations(Path job) {
    List<Generation> generations = new ArrayList<>();
    for (Path file : files(job)) {
      Generation generation =
          file.toString().endsWith(Generation.SUFFIX) ? Generation.read(file) : null;
      if (generation != null) {
        generations.add(generation);
      }
    }
    return newestFirst(generations);
  }

  private static List<Generation> newestFirst(List<Generation> generations) {
    generations.sort(Comparator.comparingLong(Generation::written).reversed());
    return generations;
  }

  /** Removes everything of a job but these generations and their entries. */
  static void retain(Path job, List<Generation> generations) throws IOException {
    Set<String> needed = new HashSet<>();
    for (Generation generation : generations) {
      needed.addAll(generation.keys());
      needed.add(hashOf(generation.file()));
    }
    for (Path file : files(job)) {
      if (!needed.contains(hashOf(file))) {
        Files.deleteIfExists(file);
      }
    }
    if (generations.isEmpty()) {
      job.toFile().delete(); // A folder stays if a user has put something there.
    }
  }

  /** The disk space that the kept work takes. */
  public long size() {
    long size = 0;
    for (Path job : files(root)) {
      size += Files.isDirectory(job) ? 0 : sizeOf(job);
      for (Path file : files(job)) {
        size += sizeOf(file);
      }
    }
    return size;
  }

  static long sizeOf(Path file) {
    return (file.toFile().length() + BLOCK - 1) / BLOCK * BLOCK;
  }

  /** Removes all kept work. */
  public void clear() throws IOException {
    sweep(0);
  }

  /** Removes the kept parts with these inodes that also have a name somewhere else. */
  public void dropShared(Set<Long> inodes) throws IOException {
    if (!root.getFileSystem().supportedFileAttributeViews().contains("unix")) {
      return;
    }
    for (Path job : files(root)) {
      for (Path file : files(job)) {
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
  }

  static String hashOf(Path file) {
    return String.valueOf(file.getFileName()).substring(0, HASH_LENGTH);
  }

  /** The files and folders of Tap's own in a folder, and none if it is no folder. */
  static List<Path> files(Path folder) {
    List<Path> files = new ArrayList<>();
    String[] names = new File(folder.toString()).list();
    for (String name : names == null ? new String[0] : names) {
      if (startsWithHash(name)) {
        files.add(folder.resolve(name));
      }
    }
    return files;
  }

  private static boolean startsWithHash(String name) {
    int digits = 0;
    while (digits < name.length() && Character.digit(name.charAt(digits), 16) >= 0) {
      digits++;
    }
    return digits == HASH_LENGTH;
  }
}
