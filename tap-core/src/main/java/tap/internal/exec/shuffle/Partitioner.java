package tap.internal.exec.shuffle;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Assigns encoded group keys to partitions. */
public sealed interface Partitioner extends Serializable {
  int partitions();

  int partition(byte[] key, int from, int length);

  /** By hash. With powers of two, doubling the count splits each partition in two neighbours. */
  record Hash(int partitions) implements Partitioner {
    @Override
    public int partition(byte[] key, int from, int length) {
      return partitions == 1
          ? 0
          : (int) (((Bytes.hash(key, from, length) >>> 32) * partitions) >>> 32);
    }
  }

  /** By range: each bound is the least key of a partition after the first. */
  record Range(List<byte[]> bounds) implements Partitioner {
    /** At most so many ranges, with about equal shares of the sample. */
    public static Range of(List<byte[]> sample, int partitions) {
      List<byte[]> sorted = new ArrayList<>(sample);
      sorted.sort(Arrays::compareUnsigned);
      List<byte[]> bounds = new ArrayList<>();
      for (int i = 1; i < partitions && !sorted.isEmpty(); i++) {
        byte[] bound = sorted.get((int) ((long) sorted.size() * i / partitions));
        if (!Arrays.equals(
            bound, bounds.isEmpty() ? sorted.get(0) : bounds.get(bounds.size() - 1))) {
          bounds.add(bound);
        }
      }
      return new Range(bounds);
    }

    @Override
    public int partitions() {
      return bounds.size() + 1;
    }

    @Override
    public int partition(byte[] key, int from, int length) {
      int low = 0;
      int high = bounds.size();
      while (low < high) {
        int middle = (low + high) >>> 1;
        byte[] bound = bounds.get(middle);
        if (Arrays.compareUnsigned(key, from, from + length, bound, 0, bound.length) < 0) {
          high = middle;
        } else {
          low = middle + 1;
        }
      }
      return low;
    }
  }
}
