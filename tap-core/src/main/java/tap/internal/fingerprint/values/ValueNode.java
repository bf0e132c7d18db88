package tap.internal.fingerprint.values;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import tap.internal.fingerprint.Hash;

/**
 * An object in a graph being digested. The digest depends neither on the order in which objects
 * were found nor, outside cycles, on which equal objects are shared. Nothing here recurses.
 */
final class ValueNode {
  /** Objects on a cycle are told apart by what lies this many references away. */
  private static final int MAX_ROUNDS = 64;

  /** The object's class and scalars, with a mark in the place of each reference. */
  final Hash own = new Hash();

  private final List<ValueNode> children = new ArrayList<>(0);
  private final List<ValueNode> parents = new ArrayList<>(1);
  private boolean unordered;
  private int unfinishedChildren;
  private Hash digest = own;

  void add(ValueNode child) {
    children.add(child);
    child.parents.add(this);
    unfinishedChildren++;
  }

  boolean isLeaf() {
    return children.isEmpty();
  }

  void ignoreOrder() {
    unordered = true;
  }

  /** Digests the graph of these nodes, whose first is the root. */
  static Hash digest(List<ValueNode> nodes) {
    Deque<ValueNode> ready = new ArrayDeque<>();
    for (ValueNode node : nodes) {
      if (node.isLeaf()) {
        ready.add(node);
      }
    }
    for (ValueNode node = ready.poll(); node != null; node = ready.poll()) {
      node.digest = node.withChildren();
      for (ValueNode parent : node.parents) {
        if (--parent.unfinishedChildren == 0) {
          ready.add(parent);
        }
      }
    }
    ValueNode root = nodes.get(0);
    if (root.unfinishedChildren == 0) {
      return root.digest;
    }
    List<ValueNode> cyclic = new ArrayList<>();
    for (ValueNode node : nodes) {
      if (node.unfinishedChildren > 0) {
        cyclic.add(node);
      }
    }
    return refine(cyclic).add(root.digest);
  }

  /** Colour refinement: folds in neighbours' digests until that tells no more nodes apart. */
  private static Hash refine(List<ValueNode> cyclic) {
    int distinct = 0;
    for (int round = 0; round < MAX_ROUNDS; round++) {
      List<Hash> next = new ArrayList<>();
      for (ValueNode node : cyclic) {
        next.add(node.withChildren());
      }
      Set<Long> colours = new HashSet<>();
      for (int i = 0; i < next.size(); i++) {
        cyclic.get(i).digest = next.get(i);
        colours.add(next.get(i).shortForm());
      }
      if (colours.size() == distinct) {
        break;
      }
      distinct = colours.size();
    }
    Hash all = new Hash();
    for (ValueNode node : cyclic) {
      all.addUnordered(node.digest);
    }
    return all;
  }

  private Hash withChildren() {
    Hash below = new Hash();
    for (ValueNode child : children) {
      if (unordered) {
        below.addUnordered(child.digest);
      } else {
        below.add(child.digest);
      }
    }
    return below.add(own);
  }
}
