package tap.internal.fingerprint;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Predicate;
import java.util.zip.ZipException;

/**
 * Reads the checksums in a jar's table of contents. A fat jar has tens of thousands of entries, and
 * making the JDK's object for each would take a sixth of a small first run.
 */
final class CentralDirectory {
  private static final int END = 0x06054b50;
  private static final int END_BYTES = 22;
  private static final int END64 = 0x06064b50;
  private static final int END64_AND_LOCATOR_BYTES = 76;
  private static final int MOST_COMMENT_BYTES = 0xFFFF;
  private static final int HEADER = 0x02014b50;
  private static final int HEADER_BYTES = 46;
  private static final byte[] CLASS = ".class".getBytes(UTF_8);

  private final byte[] table;
  private final Predicate<String> standsAlone;
  private final List<Origin.Entry> entries = new ArrayList<>();

  /** Where the folder of the run of classes that is being summed is spelled, and its length. */
  private int folder;

  private int folderBytes = -1;
  private String first = "";
  private long sum;

  private CentralDirectory(byte[] table, Predicate<String> standsAlone) {
    this.table = table;
    this.standsAlone = standsAlone;
  }

  /** See {@link Origin#entries}. */
  static List<Origin.Entry> read(File jar, Predicate<String> standsAlone) throws IOException {
    try {
      CentralDirectory directory = new CentralDirectory(tableOf(jar), standsAlone);
      for (int at = 0; at < directory.table.length; ) {
        at = directory.add(at);
      }
      directory.endRun();
      return directory.entries;
    } catch (IndexOutOfBoundsException e) {
      throw new ZipException(jar + " is damaged");
    }
  }

  private static byte[] tableOf(File jar) throws IOException {
    try (RandomAccessFile in = new RandomAccessFile(jar, "r")) {
      int most = END64_AND_LOCATOR_BYTES + END_BYTES + MOST_COMMENT_BYTES;
      byte[] tail = new byte[(int) Math.min(in.length(), most)];
      long tailStart = in.length() - tail.length;
      in.seek(tailStart);
      in.readFully(tail);
      for (int end = tail.length - END_BYTES; end >= 0; end--) {
        if (u32(tail, end) != END) {
          continue;
        }
        int end64 = end - END64_AND_LOCATOR_BYTES;
        boolean large = end64 >= 0 && u32(tail, end64) == END64;
        long size = u32(tail, large ? end64 + 40 : end + 12);
        long start = tailStart + (large ? end64 : end) - size;
        if (start >= 0 && size < Integer.MAX_VALUE) {
          byte[] table = new byte[(int) size];
          in.seek(start);
          in.readFully(table);
          if (size == 0 || u32(table, 0) == HEADER) {
            return table;
          }
        }
      }
      throw new ZipException(jar + " is not a jar");
    }
  }

  /** Takes the entry whose header is at a position, and returns that of the next. */
  private int add(int at) {
    int name = at + HEADER_BYTES;
    int end = name + u16(table, at + 28);
    long weight = Origin.weight(u32(table, at + 24) << 32 | u32(table, at + 16));
    int base = end;
    while (base > name && table[base - 1] != '/') {
      base--;
    }
    boolean isClass = Arrays.equals(table, end - CLASS.length, end, CLASS, 0, CLASS.length);
    if (isClass
        && base - name == folderBytes
        && Arrays.equals(table, name, base, table, folder, folder + folderBytes)) {
      sum += weight;
    } else if (base < end) {
      String text = new String(table, name, end - name, UTF_8);
      if (isClass && !standsAlone.test(text)) {
        endRun();
        folder = name;
        folderBytes = base - name;
        first = text;
        sum = weight;
      } else {
        entries.add(new Origin.Entry(text, weight));
      }
    }
    return end + u16(table, at + 30) + u16(table, at + 32);
  }

  private void endRun() {
    if (folderBytes >= 0) {
      entries.add(new Origin.Entry(first, sum));
    }
  }

  private static int u16(byte[] bytes, int at) {
    return (bytes[at] & 0xFF) | (bytes[at + 1] & 0xFF) << 8;
  }

  private static long u32(byte[] bytes, int at) {
    return u16(bytes, at) | (long) u16(bytes, at + 2) << 16;
  }
}
