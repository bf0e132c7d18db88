package tap.internal.exec.shuffle;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;

/** Merges sorted cursors through a binary heap. Of equal keys, the earlier cursor's come first. */
public final class Merge extends RecordCursor {
  private final RecordCursor[] sources;
  private final long[] prefixes;
  private final int[] heap;
  private int size;
  private boolean started;

  public Merge(List<RecordCursor> sorted) throws IOException {
    sources = sorted.toArray(new RecordCursor[0]);
    prefixes = new long[sources.length];
    heap = new int[sources.length];
    for (int i = 0; i < sources.length; i++) {
      if (advance(i)) {
        heap[size++] = i;
      }
    }
    for (int i = size / 2 - 1; i >= 0; i--) {
      sink(i);
    }
  }

  @Override
  public boolean next() throws IOException {
    if (started && size > 0) {
      if (!advance(heap[0])) {
        heap[0] = heap[--size];
      }
      sink(0);
    }
    started = true;
    if (size == 0) {
      return false;
    }
    RecordCursor least = sources[heap[0]];
    bytes = least.bytes;
    from = least.from;
    groupLength = least.groupLength;
    sortLength = least.sortLength;
    valueLength = least.valueLength;
    return true;
  }

  private boolean advance(int index) throws IOException {
    RecordCursor source = sources[index];
    if (!source.next()) {
      return false;
    }
    prefixes[index] = Bytes.prefix(source.bytes, source.from, source.keyLength()) + Long.MIN_VALUE;
    return true;
  }

  private void sink(int start) {
    int moving = heap[start];
    int place = start;
    for (int child = 2 * place + 1; child < size; child = 2 * place + 1) {
      int least = child + 1 < size && precedes(heap[child + 1], heap[child]) ? child + 1 : child;
      if (!precedes(heap[least], moving)) {
        break;
      }
      heap[place] = heap[least];
      place = least;
    }
    heap[place] = moving;
  }

  private boolean precedes(int first, int second) {
    if (prefixes[first] != prefixes[second]) {
      return prefixes[first] < prefixes[second];
    }
    RecordCursor a = sources[first];
    RecordCursor b = sources[second];
    int order =
        Arrays.compareUnsigned(
            a.bytes, a.from, a.from + a.keyLength(), b.bytes, b.from, b.from + b.keyLength());
    return order != 0 ? order < 0 : first < second;
  }
}
