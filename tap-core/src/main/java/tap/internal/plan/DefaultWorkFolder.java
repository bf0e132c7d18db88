package tap.internal.plan;

import java.io.File;
import java.util.Objects;
import tap.internal.storage.Checksum64;
import tap.internal.storage.PathNames;

/**
 * Where a pipeline's work folder is unless the user names one: {@code .tap/NAME}, or {@code
 * .tap-USER/NAME} in a shared folder where the former is another user's.
 */
public final class DefaultWorkFolder {
  /** Well below what file systems allow in a name. */
  private static final int LONGEST_NAME = 200;

  private DefaultWorkFolder() {}

  /** Returns the folder beside an output, or for "" in the current folder. */
  public static String beside(String output, String pipeline) {
    StringBuilder name = new StringBuilder();
    for (int i = 0; i < pipeline.length(); i++) {
      char c = pipeline.charAt(i);
      boolean plain = c < 128 && (Character.isLetterOrDigit(c) || c == '-' || c == '_');
      name.append(plain ? String.valueOf(c) : "%" + Integer.toHexString(c));
    }
    if (name.length() > LONGEST_NAME) {
      name.setLength(LONGEST_NAME);
      name.append('-').append(new Checksum64().add(pipeline).hex());
    }
    String usual = PathNames.child(PathNames.parent(output), ".tap/" + name);
    return isAnotherUsers(new File(usual))
        ? PathNames.child(
            PathNames.parent(output),
            ".tap-" + System.getProperty("user.name").replaceAll("[^\\w.-]", "_") + "/" + name)
        : usual;
  }

  private static boolean isAnotherUsers(File folder) {
    File all = folder.getParentFile();
    if (!folder.exists()) {
      return all.exists() && !all.canWrite();
    }
    boolean closed = !folder.canWrite();
    for (File part : Objects.requireNonNullElse(folder.listFiles(), new File[0])) {
      closed |= !part.canWrite();
    }
    return closed;
  }
}
