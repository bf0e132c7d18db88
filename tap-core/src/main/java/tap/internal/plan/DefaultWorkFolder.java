package tap.internal.plan;

import tap.internal.storage.Checksum64;
import tap.internal.storage.PathNames;

/** Where a pipeline's work folder is unless the user names one: {@code .tap/NAME}. */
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
    return PathNames.child(PathNames.parent(output), ".tap/" + name);
  }
}
