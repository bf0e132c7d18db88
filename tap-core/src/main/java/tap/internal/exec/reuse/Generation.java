package tap.internal.exec.reuse;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.zip.CRC32C;
import java.util.zip.CheckedInputStream;
import java.util.zip.CheckedOutputStream;
import org.jspecify.annotations.Nullable;

/**
 * The entries that a job used when it last ran for one period, and the files that they were made
 * from. An entry stays only as long as a generation names it.
 *
 * @param written when the job ended, in microseconds
 * @param bytes the disk space that the entries take
 * @param inputs the names of the input files, by folder. Folders are relative to the job's own, so
 *     that a project can move. It is empty if the inputs are not local files.
 */
record Generation(
    Path file, long written, long bytes, Set<String> keys, Map<String, Set<String>> inputs) {
  static final String SUFFIX = ".generation";

  void write() throws IOException {
    Path draft = file.resolveSibling(file.getFileName() + "." + written);
    CRC32C checksum = new CRC32C();
    try (var out =
        new DataOutputStream(
            new CheckedOutputStream(
                new BufferedOutputStream(Files.newOutputStream(draft)), checksum))) {
      out.writeLong(written);
      out.writeLong(bytes);
      writeAll(keys, out);
      out.writeInt(inputs.size());
      for (Map.Entry<String, Set<String>> folder : inputs.entrySet()) {
        out.writeUTF(folder.getKey());
        writeAll(folder.getValue(), out);
      }
      out.writeLong(checksum.getValue());
    }
    Files.move(draft, file, ATOMIC_MOVE);
  }

  private static void writeAll(Collection<String> texts, DataOutputStream out) throws IOException {
    out.writeInt(texts.size());
    for (String text : texts) {
      out.writeUTF(text);
    }
  }

  /** Returns null if the file is lost or damaged. */
  static @Nullable Generation read(Path file) {
    CRC32C checksum = new CRC32C();
    try (var in =
        new DataInputStream(
            new CheckedInputStream(
                new BufferedInputStream(Files.newInputStream(file)), checksum))) {
      long written = in.readLong();
      long bytes = in.readLong();
      Set<String> keys = readAll(in);
      Map<String, Set<String>> inputs = new HashMap<>();
      for (int left = in.readInt(); left > 0; left--) {
        inputs.put(in.readUTF(), readAll(in));
      }
      boolean intact = checksum.getValue() == in.readLong();
      return intact ? new Generation(file, written, bytes, keys, inputs) : null;
    } catch (IOException lostOrDamaged) {
      return null;
    }
  }

  private static Set<String> readAll(DataInputStream in) throws IOException {
    Set<String> texts = new HashSet<>();
    for (int left = in.readInt(); left > 0; left--) {
      texts.add(in.readUTF());
    }
    return texts;
  }
}
