package tap.relational;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import tap.Phase;

/**
 * The optimizations that a run applies to a graph of relations, before it is lowered to phases.
 * None changes any row.
 */
final class Rewrites implements Phase.Lowerer<RelNode.Computed> {
  /** A constant, so that the plan, and with it the order of rows, is the same on every machine. */
  static final long SMALL_BYTES = 96L << 20;

  static final Rewrites ALL = new Rewrites(List.of(new KeepOnlyKeys()), SMALL_BYTES, SMALL_BYTES);

  /** They are applied in order, each once. */
  final List<Rule> rules;

  /** The most bytes at which a join indexes its left side; negative for never. */
  final long smallLeft;

  /** The same for the right side. */
  final long smallRight;

  Rewrites(List<Rule> rules, long smallLeft, long smallRight) {
    this.rules = rules;
    this.smallLeft = smallLeft;
    this.smallRight = smallRight;
  }

  @Override
  public Map<Phase, Phase> lower(List<RelNode.Computed> needed) {
    List<RelNode> roots = new ArrayList<>();
    List<StepOrigin> origins = new ArrayList<>();
    for (RelNode.Computed node : needed) {
      if (node.origin().isRoot()) {
        roots.add(node);
        origins.add(node.origin());
      }
    }
    Dag graph = new Dag(roots);
    for (Rule rule : rules) {
      graph = rule.apply(graph);
    }
    return new RelationLowering(this).lower(graph, origins);
  }
}
