package tap.relational;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.function.BinaryOperator;

/** The nodes that some roots need. A chain may be of any length, so no walk is recursive. */
final class Dag {
  private final List<RelNode> roots;
  private final List<RelNode> nodes = new ArrayList<>();
  private final IdentityHashMap<RelNode, Integer> uses = new IdentityHashMap<>();

  Dag(List<? extends RelNode> roots) {
    this.roots = List.copyOf(roots);
    Deque<RelNode> trail = new ArrayDeque<>();
    Deque<Iterator<RelNode>> open = new ArrayDeque<>();
    open.push(this.roots.iterator());
    while (!open.isEmpty()) {
      if (open.element().hasNext()) {
        RelNode next = open.element().next();
        if (uses.merge(next, 1, Integer::sum) == 1) {
          trail.push(next);
          open.push(next.inputs().iterator());
        }
      } else {
        open.pop();
        if (!trail.isEmpty()) {
          nodes.add(trail.pop());
        }
      }
    }
  }

  /** The nodes whose records are needed outside the graph, whole. */
  List<RelNode> roots() {
    return roots;
  }

  /** Every node, each after its inputs. */
  List<RelNode> nodes() {
    return nodes;
  }

  /** How often a node is read. Being a root counts as once. */
  int uses(RelNode node) {
    return uses.getOrDefault(node, 0);
  }

  /**
   * A graph in which each node is replaced, from the scans up. The function gets a node of this
   * graph, and the same step on the replacements of its inputs.
   */
  @SuppressWarnings("ReferenceEquality")
  Dag rewritten(BinaryOperator<RelNode> replacement) {
    IdentityHashMap<RelNode, RelNode> replaced = new IdentityHashMap<>();
    for (RelNode node : nodes) {
      List<RelNode> inputs = new ArrayList<>();
      boolean changed = false;
      for (RelNode input : node.inputs()) {
        RelNode now = Objects.requireNonNull(replaced.get(input));
        inputs.add(now);
        changed |= now != input;
      }
      replaced.put(node, replacement.apply(node, changed ? node.withInputs(inputs) : node));
    }
    List<RelNode> newRoots = new ArrayList<>();
    for (RelNode root : roots) {
      newRoots.add(Objects.requireNonNull(replaced.get(root)));
    }
    return new Dag(newRoots);
  }
}
