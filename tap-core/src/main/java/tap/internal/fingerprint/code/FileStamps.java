package tap.internal.fingerprint.code;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import tap.internal.fingerprint.Hash;

/** Tells whether local files have changed, without reading them where it can. */
public final class FileStamps {
  private static final String ABSENT = "absent";

  private FileStamps() {}

  /** Text that differs once a file has been written or replaced, even with its times kept. */
  public static String of(File file) {
    if (!file.isFile()) {
      return file.exists() ? "folder" : ABSENT;
    }
    try {
      boolean unix = File.separatorChar == '/';
      Map<String, Object> status =
          Files.readAttributes(file.toPath(), unix ? "unix:ctime,ino" : "lastModifiedTime");
      Object time = status.get(unix ? "ctime" : "lastModifiedTime");
      long millis = time instanceof FileTime known ? known.toMillis() : 0;
      return millis + " " + file.length() + " " + status.get("ino");
    } catch (IOException removedMeanwhile) {
      return ABSENT;
    }
  }

  /** When the file with a stamp last changed, in epoch milliseconds; 0 if it is not a file. */
  static long changedAt(String stamp) {
    int end = stamp.indexOf(' ');
    return end < 0 ? 0 : Long.parseLong(stamp.substring(0, end));
  }

  /** The stamp of a file, or a digest of those of the files in and below a folder. */
  public static String ofTree(File file) {
    if (!file.isDirectory()) {
      return of(file);
    }
    List<String> names = new ArrayList<>();
    list(file, "", Integer.MAX_VALUE, names);
    Hash all = new Hash();
    for (String name : names) {
      all.add(name).add(of(new File(file, name)));
    }
    return all.hex();
  }

  /** The size and CRC of a file, as a jar records them. */
  public static long checksum(File file) {
    try (CheckedInputStream in = new CheckedInputStream(new FileInputStream(file), new CRC32())) {
      return in.transferTo(OutputStream.nullOutputStream()) << 32 | in.getChecksum().getValue();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /**
   * Adds the names of the files in and below a folder, in order, leaving out hidden ones.
   *
   * @return false if there are more than {@code most}, or some could not be listed
   */
  public static boolean list(File folder, String prefix, int most, List<String> names) {
    return list(folder, prefix, most, new HashSet<>(), names);
  }

  private static boolean list(
      File folder, String prefix, int most, Set<File> ancestors, List<String> names) {
    String[] children = folder.list();
    File real;
    try {
      real = folder.getCanonicalFile();
    } catch (IOException e) {
      return false;
    }
    if (children == null || !ancestors.add(real)) {
      return children != null;
    }
    Arrays.sort(children);
    boolean whole = true;
    for (int i = 0; i < children.length && names.size() <= most; i++) {
      File child = new File(folder, children[i]);
      if (children[i].startsWith(".")) {
        continue;
      }
      if (child.isFile()) {
        names.add(prefix + children[i]);
      } else {
        whole &= list(child, prefix + children[i] + "/", most, ancestors, names);
      }
    }
    ancestors.remove(real);
    return whole && names.size() <= most;
  }
}
