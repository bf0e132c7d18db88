package tap.internal.exec.shuffle;

import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.ConcurrentModificationException;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import tap.internal.codec.ByteSink;
import tap.internal.codec.ByteSource;
import tap.internal.codec.Codec;

/** A list of encoded records: whole blocks in a file, and the last block in memory. */
public final class RecordSpool<T> implements Iterable<T>, Closeable {
  private static final int MAX_BLOCK = 1 << 20;

  private record Block(long start, int length, long records) {}

  private final Codec<T> codec;
  private final SpillFile file;
  private final int blockSize;
  private final List<Block> blocks = new ArrayList<>();
  private final ByteSink tail = new ByteSink(64);
  private long inTail;
  private long size;
  private int changes;

  public RecordSpool(Codec<T> codec, MemoryBudget.Grant memory, Path scratch) {
    this.codec = codec;
    file = new SpillFile(scratch);
    blockSize = (int) Math.min(MAX_BLOCK, memory.guaranteed() / 2);
  }

  public void add(T record) throws IOException {
    codec.write(record, tail);
    inTail++;
    size++;
    changes++;
    if (tail.size() > blockSize) {
      blocks.add(new Block(file.size(), tail.size(), inTail));
      file.append(tail.array(), 0, tail.size());
      tail.clear();
      inTail = 0;
    }
  }

  public long size() {
    return size;
  }

  public void clear() {
    blocks.clear();
    file.rewind();
    tail.clear();
    inTail = 0;
    size = 0;
    changes++;
  }

  @Override
  public Iterator<T> iterator() {
    return new Pass();
  }

  @Override
  public void close() throws IOException {
    file.close();
  }

  private final class Pass implements Iterator<T> {
    private final int changesAtStart = changes;
    private final ByteSource source = new ByteSource();
    private long left = size;
    private long leftInBlock;
    private int nextBlock;

    @Override
    public boolean hasNext() {
      return left > 0;
    }

    @Override
    public T next() {
      if (changes != changesAtStart) {
        throw new ConcurrentModificationException("the spool was changed during a pass over it");
      }
      if (left == 0) {
        throw new NoSuchElementException();
      }
      if (leftInBlock == 0) {
        load();
      }
      left--;
      leftInBlock--;
      return codec.read(source);
    }

    private void load() {
      if (nextBlock == blocks.size()) {
        source.reset(tail.array(), 0, tail.size());
        leftInBlock = inTail;
        return;
      }
      Block block = blocks.get(nextBlock++);
      byte[] bytes = new byte[block.length()];
      try {
        file.read(block.start(), bytes, 0, bytes.length);
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      source.reset(bytes, 0, bytes.length);
      leftInBlock = block.records();
    }
  }
}
