package tap.internal.build.manifest;

import java.io.IOException;

/** A manifest cannot be used. */
public final class ManifestException extends IOException {
  private static final long serialVersionUID = 1L;

  private final boolean newer;

  private ManifestException(String message, boolean newer) {
    super(message);
    this.newer = newer;
  }

  static ManifestException damaged(String path) {
    return new ManifestException("The manifest " + path + " is damaged", false);
  }

  static ManifestException newer(String path, String version) {
    return new ManifestException(
        "The manifest "
            + path
            + " was written by a newer Tap: it has version "
            + version
            + ", and this Tap reads version "
            + ManifestWriter.VERSION
            + ". Upgrade Tap, or delete the output and the manifest's folder to build it again.",
        true);
  }

  /** Returns whether a newer Tap wrote it. Otherwise it is damaged. */
  public boolean isNewer() {
    return newer;
  }
}
