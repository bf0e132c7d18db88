package tap.internal.fingerprint;

/**
 * Something a phase depends on that no digest can follow, so the phase must run every time.
 *
 * @param kind what sort of dependency it is
 * @param what the call, such as {@code System.currentTimeMillis}, or the class or field at fault
 * @param where the user's method, with its source line when known
 * @param library the package of the library in which it was found; empty in the user's own code
 */
public record Undeclared(Kind kind, String what, String where, String library) {
  /** The sorts of dependency. A phase's version excuses all but {@link #UNREADABLE_CODE}. */
  public enum Kind {
    CLOCK("reads the clock with", "pass the time with set(...)"),
    ENVIRONMENT("reads the environment with", "pass the value with set(...)"),
    PROPERTY("reads a system property with", "pass the value with set(...)"),
    RANDOMNESS("uses unseeded randomness with", "use a fixed seed"),
    METRIC("reads a metric or the logging context with", "use the value only in logs"),
    NETWORK("uses the network with", "read the data through a pipe"),
    DATABASE("uses a database with", "read the data through a pipe"),
    SQL(
        "may read the clock, random numbers or other files in SQL, with",
        "write the SQL out in the code, and pass such values as its parameters"),
    FILE("uses a file with", "declare the file with dependsOn(path)"),
    FILE_WRITE("writes a file with", "write the data through a pipe"),
    UNTRACED_FILE(
        "uses a path that Tap cannot trace with",
        "build it from a constant, a parameter or a folder declared with dependsOn(path)"),
    DOCUMENT(
        "parses XML that may name other files with",
        "turn FEATURE_SECURE_PROCESSING on, or SUPPORT_DTD off, in its factory"),
    CONFIGURATION(
        "parses a configuration that may include other files with", "parse a file that you name"),
    REFLECTION("picks a class at run time with", "name the class with a constant"),
    CONTAINER("has a container make objects with", "make them in main, as eager singletons"),
    FOREIGN_CODE("runs code that Tap cannot follow with", "call Java code instead"),
    SETTING(
        "makes a global setting that Tap cannot trace with",
        "make the call always and with constants, or make it in setup()"),
    SHARED_STATIC("shares with another phase the changing static field", "use a side input"),
    UNREADABLE_VALUE("holds a value that Tap cannot read:", "make it Serializable"),
    TOO_MUCH_CODE("reaches more code than Tap follows:", "call less of it"),
    UNREADABLE_CODE("has no class file that Tap can read:", "run it from a jar or a class folder");

    private final String verb;
    private final String cure;

    Kind(String verb, String cure) {
      this.verb = verb;
      this.cure = cure;
    }
  }

  /** For a dependency of the user's own code. */
  public Undeclared(Kind kind, String what, String where) {
    this(kind, what, where, "");
  }

  /** Whether this still forces a run of a phase that has a version, or has none. */
  public boolean forcesRun(boolean hasVersion) {
    return !hasVersion || kind == Kind.UNREADABLE_CODE;
  }

  /** The reason to show the user: the place, the call and the cure. */
  public String message() {
    String cure =
        library.isEmpty()
            ? kind.cure
            : "if that cannot change a row, say so with tap.vouchFor(\"" + library + "\")";
    String orVersion = kind == Kind.UNREADABLE_CODE ? "" : ", or give the phase a version(...)";
    return where + " " + kind.verb + " " + what + "; " + cure + orVersion;
  }
}
