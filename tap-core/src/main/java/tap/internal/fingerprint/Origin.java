package tap.internal.fingerprint;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.jar.JarFile;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.jspecify.annotations.Nullable;

/** One element of a class path: a jar or a folder. Entries are named as in a jar. */
final class Origin {
  /** An entry, or several classes of one folder, with the sum of their {@link #weight}s. */
  record Entry(String name, long weight) {}

  final File file;
  final boolean isFolder;
  private @Nullable JarFile jar;
  private @Nullable Map<String, Object> jarStatus;

  Origin(File file) {
    this.file = file;
    this.isFolder = file.isDirectory();
  }

  boolean has(String entry) {
    if (isFolder) {
      return new File(file, entry).isFile();
    }
    ZipEntry found = jar().getEntry(entry);
    return found != null && !found.isDirectory();
  }

  byte @Nullable [] read(String entry) {
    if (!has(entry)) {
      return null;
    }
    try (InputStream in =
        isFolder
            ? new FileInputStream(new File(file, entry))
            : jar().getInputStream(jar().getEntry(entry))) {
      return in.readAllBytes();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The checksum of an entry that exists. */
  long checksum(String entry) {
    if (!isFolder) {
      return checksum(jar().getEntry(entry));
    }
    try (CheckedInputStream in =
        new CheckedInputStream(new FileInputStream(new File(file, entry)), new CRC32())) {
      return in.transferTo(OutputStream.nullOutputStream()) << 32 | in.getChecksum().getValue();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static long checksum(ZipEntry entry) {
    return entry.getSize() << 32 | entry.getCrc();
  }

  /** Spreads a checksum, which is the same in a jar and unpacked, so that sums rarely collide. */
  static long weight(long checksum) {
    return Hash.mix(checksum + 1);
  }

  /** All entries. Classes of a folder that need not stand alone may come as one, the first. */
  List<Entry> entries(Predicate<String> standsAlone) {
    try {
      if (!isFolder) {
        return CentralDirectory.read(file, standsAlone);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    List<Entry> entries = new ArrayList<>();
    for (String name : names()) {
      entries.add(new Entry(name, weight(checksum(name))));
    }
    return entries;
  }

  /** The names of all entries. Hidden files in a folder are left out. */
  List<String> names() {
    List<String> names = new ArrayList<>();
    if (isFolder) {
      list(file, "", new HashSet<>(), names);
    } else {
      for (Entry entry : entries(name -> true)) {
        names.add(entry.name());
      }
    }
    return names;
  }

  private static void list(File folder, String prefix, Set<File> ancestors, List<String> names) {
    try {
      File real = folder.getCanonicalFile();
      String[] children = folder.list();
      if (children == null || !ancestors.add(real)) {
        return;
      }
      for (String name : children) {
        File child = new File(folder, name);
        if (name.startsWith(".")) {
          continue;
        }
        if (child.isFile()) {
          names.add(prefix + name);
        } else {
          list(child, prefix + name + "/", ancestors, names);
        }
      }
      ancestors.remove(real);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Text that differs once a jar has been written or replaced, even with its times kept. */
  String stamp() {
    return file + " " + file.length() + " " + jarStatus().get("ino") + " " + changedAt("");
  }

  /** When the file behind an entry last changed, in epoch milliseconds. */
  long changedAt(String entry) {
    Map<String, Object> status = isFolder ? status(new File(file, entry)) : jarStatus();
    return status.getOrDefault("ctime", status.get("lastModifiedTime")) instanceof FileTime time
        ? time.toMillis()
        : 0;
  }

  private Map<String, Object> jarStatus() {
    if (jarStatus == null) {
      jarStatus = status(file);
    }
    return jarStatus;
  }

  private static Map<String, Object> status(File file) {
    try {
      return Files.readAttributes(
          file.toPath(), File.separatorChar == '/' ? "unix:ctime,ino" : "lastModifiedTime");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Opening is cheap: the JDK shares the index that the class loader has already read. */
  private JarFile jar() {
    try {
      if (jar == null) {
        jar = new JarFile(file, false, ZipFile.OPEN_READ, JarFile.runtimeVersion());
      }
      return jar;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Closes the jar, which opens again when next needed. */
  void release() {
    try {
      jarStatus = null;
      if (jar != null) {
        jar.close();
        jar = null;
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
