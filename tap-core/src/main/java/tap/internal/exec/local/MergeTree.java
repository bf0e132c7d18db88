package tap.internal.exec.local;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tap.internal.exec.Job;
import tap.internal.exec.reuse.Entry;
import tap.internal.exec.reuse.KeptStore;
import tap.internal.exec.reuse.Span;
import tap.internal.exec.reuse.Spans;

/**
 * Covers a job's input with as few kept entries as it can. There are entries at three levels: a
 * leaf for each file, blocks of about 16 leaves, and the total. A file added at the end is merged
 * with the last total alone; any other change, with its block's leaves and the other blocks.
 */
final class MergeTree {
  /** A span, and its entry once that is found or made. One with no children is mapped. */
  static final class Node {
    final Span span;
    final List<Node> children = new ArrayList<>();
    volatile @Nullable Entry entry;

    private Node(Span span, @Nullable Entry entry) {
      this.span = span;
      this.entry = entry;
    }
  }

  final Node total;
  final List<Node> leavesToMap = new ArrayList<>();
  final List<Node> blocksToMerge = new ArrayList<>();

  private final KeptStore store;
  private final List<Span> leaves;

  MergeTree(Job job, Spans spans, KeptStore store) {
    this.store = store;
    leaves = spans.leaves(job);
    List<String> totals = Spans.joinedKeys("total", leaves);
    total = new Node(Spans.joined(totals.get(leaves.size() - 1), leaves), null);
    store.need(total.span.key());
    int covered = takeEarlierTotal(totals);
    int start = 0;
    for (int end : Spans.blockEnds(leaves)) {
      String key = Spans.joinedKeys("block", leaves.subList(start, end)).get(end - start - 1);
      store.need(key);
      if (start >= covered) {
        addLeaves(total, covered, start);
        addBlock(key, start, end);
        covered = end;
      }
      start = end;
    }
    addLeaves(total, covered, leaves.size());
    leaves.forEach(leaf -> store.need(leaf.key()));
  }

  /** Takes the longest kept total that the input still starts with, and gives its length. */
  private int takeEarlierTotal(List<String> totals) {
    for (int count = leaves.size(); count > 0; count--) {
      if (store.mayHave(totals.get(count - 1))) {
        Node earlier = find(Spans.joined(totals.get(count - 1), leaves.subList(0, count)));
        if (earlier.entry != null) {
          total.children.add(earlier);
          return count;
        }
      }
    }
    return 0;
  }

  private void addBlock(String key, int start, int end) {
    Node block = find(Spans.joined(key, leaves.subList(start, end)));
    total.children.add(block);
    if (block.entry == null) {
      addLeaves(block, start, end);
      blocksToMerge.add(block);
    }
  }

  private void addLeaves(Node parent, int start, int end) {
    for (Span span : leaves.subList(start, end)) {
      Node leaf = find(span);
      parent.children.add(leaf);
      if (leaf.entry == null) {
        leavesToMap.add(leaf);
      }
    }
  }

  private Node find(Span span) {
    return new Node(span, store.find(span));
  }
}
