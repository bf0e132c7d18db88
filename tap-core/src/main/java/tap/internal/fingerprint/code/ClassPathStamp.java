package tap.internal.fingerprint.code;

import java.io.File;
import java.util.ArrayList;
import java.util.List;
import tap.internal.fingerprint.Hash;

/** The state on disk of the parts of a class path that one analysis looked at. */
public final class ClassPathStamp {
  /** Ends an entry that stands for all that is in and below a folder. */
  static final String TREE = "**";

  private final Hash hash = new Hash();
  private long newest;

  /**
   * Looks at the disk.
   *
   * @param files jars, which count whole, and class folders
   * @param entries what counts in each of the folders
   */
  public ClassPathStamp(List<String> files, List<String> entries) {
    for (String path : files) {
      File file = new File(path);
      add(file);
      for (String entry : file.isDirectory() ? entries : List.<String>of()) {
        List<String> names = new ArrayList<>();
        int tree = entry.indexOf(TREE);
        if (tree < 0) {
          add(new File(file, entry));
        } else {
          String prefix = entry.substring(0, tree);
          FileStamps.list(new File(file, prefix), prefix, Integer.MAX_VALUE, names);
        }
        for (String name : names) {
          if (name.endsWith(entry.substring(tree + TREE.length()))) {
            hash.add(name);
            add(new File(file, name));
          }
        }
      }
    }
  }

  private void add(File file) {
    String stamp = FileStamps.of(file);
    hash.add(stamp);
    newest = Math.max(newest, FileStamps.changedAt(stamp));
  }

  public String digest() {
    return hash.hex();
  }

  /** When the last of the files changed, in epoch milliseconds. */
  public long newest() {
    return newest;
  }
}
