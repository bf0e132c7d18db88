package tap.relational;

/** What a join does with matched and unmatched records. */
enum JoinKind {
  INNER("join", false, false),
  CROSS("crossJoin", false, false),
  LEFT("leftJoin", true, false),
  RIGHT("rightJoin", false, true),
  FULL("fullJoin", true, true),
  SEMI("semiJoin", false, false),
  ANTI("antiJoin", true, false);

  final String step;
  final boolean keepsUnmatchedLeft;
  final boolean keepsUnmatchedRight;

  JoinKind(String step, boolean keepsUnmatchedLeft, boolean keepsUnmatchedRight) {
    this.step = step;
    this.keepsUnmatchedLeft = keepsUnmatchedLeft;
    this.keepsUnmatchedRight = keepsUnmatchedRight;
  }

  /** Whether the join only filters its left side. */
  boolean filters() {
    return this == SEMI || this == ANTI;
  }

  /** The join that gives the same pairs when the sides change places. */
  JoinKind swapped() {
    return this == LEFT ? RIGHT : this == RIGHT ? LEFT : this;
  }
}
