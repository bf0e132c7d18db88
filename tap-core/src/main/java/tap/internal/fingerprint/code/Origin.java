package tap.internal.fingerprint.code;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.JarURLConnection;
import java.net.URL;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.jar.JarEntry;
import java.util.jar.JarFile;
import java.util.zip.CRC32;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;
import org.jspecify.annotations.Nullable;

/**
 * One element of a class path: a jar, a folder, or a jar or folder inside a Spring Boot jar.
 * Entries are named as in a jar.
 */
public final class Origin {
  /** The entries of each jar that this JVM has listed, by the jar's stamp. */
  private static final Map<String, Map<String, Long>> LISTED = new ConcurrentHashMap<>();

  /** The jar or folder on disk. */
  final File file;

  final boolean isFolder;
  private final @Nullable URL nested;
  private @Nullable JarFile jar;
  private @Nullable Map<String, Long> listing;

  Origin(File file, @Nullable URL nested) {
    this.file = file;
    this.isFolder = file.isDirectory();
    this.nested = nested;
  }

  public String name() {
    return file.getName();
  }

  public boolean has(String entry) {
    if (isFolder) {
      return new File(file, entry).isFile();
    }
    ZipEntry found = jar().getEntry(entry);
    return found != null && !found.isDirectory();
  }

  public byte @Nullable [] read(String entry) {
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

  /** The checksum of an entry that exists, which is the same in a jar and unpacked. */
  public long checksum(String entry) {
    if (isFolder) {
      return FileStamps.checksum(new File(file, entry));
    }
    Long listed = listing == null ? null : listing.get(entry);
    return listed != null ? listed : checksum(jar().getEntry(entry));
  }

  /** Spring Boot's loader gives some entries without a size or a CRC. */
  private long checksum(ZipEntry entry) {
    if (entry.getSize() >= 0 && entry.getCrc() >= 0) {
      return entry.getSize() << 32 | entry.getCrc();
    }
    byte[] bytes = Objects.requireNonNull(read(entry.getName()));
    CRC32 crc = new CRC32();
    crc.update(bytes);
    return (long) bytes.length << 32 | crc.getValue();
  }

  /** The names of the entries in a folder and below it. A prefix ends in a slash, or is empty. */
  public List<String> names(String prefix) {
    List<String> names = new ArrayList<>();
    if (isFolder) {
      FileStamps.list(new File(file, prefix), prefix, Integer.MAX_VALUE, names);
      return names;
    }
    for (String name : listing().keySet()) {
      if (name.startsWith(prefix)) {
        names.add(name);
      }
    }
    return names;
  }

  private Map<String, Long> listing() {
    if (listing == null) {
      String key = file + " " + nested + " " + FileStamps.of(file);
      listing = LISTED.get(key);
      if (listing == null) {
        listing = new LinkedHashMap<>();
        for (JarEntry entry : Collections.list(jar().entries())) {
          if (!entry.isDirectory()) {
            listing.put(entry.getName(), checksum(entry));
          }
        }
        LISTED.put(key, listing);
      }
    }
    return listing;
  }

  /** Opening is cheap: the JDK shares the index that the class loader has already read. */
  private JarFile jar() {
    try {
      if (jar == null) {
        jar =
            nested == null
                ? new JarFile(file, false, ZipFile.OPEN_READ, JarFile.runtimeVersion())
                : ((JarURLConnection) nested.openConnection()).getJarFile();
      }
      return jar;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Closes the jar, which opens again when next needed. A nested jar is its class loader's. */
  void release() {
    try {
      if (jar != null && nested == null) {
        jar.close();
        jar = null;
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
