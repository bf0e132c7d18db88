package tap.internal.exec;

/** What a mapper can ask about its split, and on which its rows may then depend. */
public enum SplitFact {
  PATH,
  ID,
  INDEX;

  /** The answer for a split. */
  public String of(Job.Slice slice) {
    return switch (this) {
      case PATH -> slice.split().path();
      case ID -> slice.split().id();
      case INDEX -> Integer.toString(slice.index());
    };
  }
}
