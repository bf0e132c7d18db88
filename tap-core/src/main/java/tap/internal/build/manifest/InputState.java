package tap.internal.build.manifest;

/**
 * One input of a phase, as it was when the phase ran.
 *
 * @param kind what sort of input it is
 * @param name its path as the user wrote it, or its description
 * @param path its absolute path at the time; "" if it has none
 * @param moved where that path is now if it has moved along with the manifest
 * @param version for an earlier phase's output its content id; for files a digest of their format;
 *     else a digest of its values or version
 * @param files the listing of a {@link Kind#FILES} input
 */
public record InputState(
    Kind kind, String name, String path, String moved, String version, FileSet files) {

  /** The sorts of input. */
  public enum Kind {
    /** Files that no phase of the pipeline writes, read as a pipe or named with dependsOn. */
    FILES,
    /** The output of an earlier phase. */
    PHASE,
    /** Values in memory. */
    VALUES,
    /** A connector. */
    SOURCE
  }

  /** Returns the state of an input that is described without a listing. */
  public static InputState of(Kind kind, String name, String path, String version) {
    return new InputState(kind, name, path, path, version, FileSet.EMPTY);
  }

  /** Returns whether {@code now} is this input, although the project may have moved. */
  public boolean isAt(InputState now) {
    return kind == now.kind
        && (path.equals(now.path) || moved.equals(now.path) || name.equals(now.name));
  }

  /** Returns whether {@code other} would be stored in just the same way. */
  boolean isStoredAs(InputState other) {
    return name.equals(other.name)
        && path.equals(other.path)
        && moved.equals(other.moved)
        && version.equals(other.version)
        && files.stamp().equals(other.files.stamp());
  }
}
