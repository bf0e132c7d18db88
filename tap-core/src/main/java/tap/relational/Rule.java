package tap.relational;

/** A rewrite of the graph that changes no row of any root. */
interface Rule {
  /** The cheaper graph. Each root becomes a computed node of its own, at the same position. */
  Dag apply(Dag graph);
}
