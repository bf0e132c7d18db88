package tap.internal.fingerprint;

/**
 * Something a phase depends on that no digest can follow, so the phase must run every time.
 *
 * @param kind what sort of dependency it is
 * @param what the call, such as {@code System.currentTimeMillis}, or the class or field at fault
 * @param where the user's method, with its source line when known
 */
public record Undeclared(Kind kind, String what, String where) {

  /** The sorts of dependency. A phase's version excuses all but {@link #UNREADABLE_CODE}. */
  public enum Kind {
    CLOCK("reads the clock with", "pass the time with set(...)"),
    ENVIRONMENT("reads the environment with", "pass the value with set(...)"),
    PROPERTY("reads a system property with", "pass the value with set(...)"),
    RANDOMNESS("uses unseeded randomness with", "use a fixed seed"),
    NETWORK("uses the network with", "read the data through a pipe"),
    FILE("uses a file with", "declare the file with dependsOn(path)"),
    UNTRACED_FILE(
        "uses a path that Tap cannot trace to a dependsOn(path) with",
        "build it from a declared path that is a parameter, a field or a constant"),
    REFLECTION("picks a class at run time with", "name the class with a constant"),
    SHARED_STATIC("shares with another phase the changing static field", "use a side input"),
    UNREADABLE_VALUE("holds a value that Tap cannot read:", "make it Serializable"),
    UNREADABLE_CODE("has no class file that Tap can read:", "run it from a jar or a class folder");

    private final String verb;
    private final String cure;

    Kind(String verb, String cure) {
      this.verb = verb;
      this.cure = cure;
    }
  }

  /** Whether this still forces a run of a phase that has a version, or has none. */
  public boolean forcesRun(boolean hasVersion) {
    return !hasVersion || kind == Kind.UNREADABLE_CODE;
  }

  /** The reason to show the user: the place, the call and the cure. */
  public String message() {
    String orVersion = kind == Kind.UNREADABLE_CODE ? "" : ", or give the phase a version(...)";
    return where + " " + kind.verb + " " + what + "; " + kind.cure + orVersion;
  }
}
