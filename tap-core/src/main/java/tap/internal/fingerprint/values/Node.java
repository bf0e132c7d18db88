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
final class Node {
  /** Objects on a cycle are told apart by what lies this many references away. */
  private static final int MAX_ROUNDS = 64;

  /** The object's class and scalars, with a mark in the place of each reference. */
  final Hash own = new Hash();

  private final List<Node> children = new ArrayList<>(0);
  private final List<Node> parents = new ArrayList<>(1);
  private boolean unordered;
  private int unfinishedChildren;
  private Hash digest = own;

  void add(Node child) {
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
  static Hash digest(List<Node> nodes) {
    Deque<Node> ready = new ArrayDeque<>();
    for (Node node : nodes) {
      if (node.isLeaf()) {
        ready.add(node);
      }
    }
    for (Node node = ready.poll(); node != null; node = ready.poll()) {
      node.digest = node.withChildren();
      for (Node parent : node.parents) {
        if (--parent.unfinishedChildren == 0) {
          ready.add(parent);
        }
      }
    }
    Node root = nodes.get(0);
    if (root.unfinishedChildren == 0) {
      return root.digest;
    }
    List<Node> cyclic = new ArrayList<>();
    for (Node node : nodes) {
      if (node.unfinishedChildren > 0) {
        cyclic.add(node);
      }
    }
    return refine(cyclic).add(root.digest);
  }

  /** Colour refinement: folds in neighbours' digests until that tells no more nodes apart. */
  private static Hash refine(List<Node> cyclic) {
    int distinct = 0;
    for (int round = 0; round < MAX_ROUNDS; round++) {
      List<Hash> next = new ArrayList<>();
      for (Node node : cyclic) {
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
    for (Node node : cyclic) {
      all.addUnordered(node.digest);
    }
    return all;
  }

  private Hash withChildren() {
    Hash below = new Hash();
    for (Node child : children) {
      if (unordered) {
        below.addUnordered(child.digest);
      } else {
        below.add(child.digest);
      }
    }
    return below.add(own);
  }
}
