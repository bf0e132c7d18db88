package tap.internal.storage;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SeekableByteChannel;
import java.util.BitSet;
import java.util.HexFormat;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tap.spi.FileEntry;
import tap.spi.Storage;

/**
 * A file's digest, put together from the checksums of its blocks. The tasks that read a file's
 * splits each contribute the blocks they pass through, in any order, so the digest costs no second
 * reading of the file.
 */
public final class BlockDigest {
  private static final int BLOCK = 1 << 18;

  private final long size;
  private final long[] blocks;
  private final BitSet known = new BitSet();

  /** Starts the digest of the first {@code size} bytes of a file. */
  public BlockDigest(long size) {
    this.size = size;
    this.blocks = new long[Math.toIntExact((size + BLOCK - 1) / BLOCK)];
  }

  /** Returns a digest of a listed file: its version if it has one, else one of its bytes. */
  public static String of(Storage storage, FileEntry file) throws IOException {
    return file.version().isEmpty() ? of(storage, file.path()) : file.version();
  }

  /** Returns a digest of a file's bytes. Only digests from the same storage are comparable. */
  public static String of(Storage storage, String path) throws IOException {
    Optional<String> known = storage.checksum(path);
    if (known.isPresent()) {
      return known.get();
    }
    try (SeekableByteChannel in = storage.read(path)) {
      return new BlockDigest(in.size()).complete(in);
    }
  }

  /** Follows the reads of one channel. */
  public final class Reader {
    private @Nullable Checksum64 block;
    private long expected = -1;

    /** Takes note of the buffer's remaining bytes, which were read at {@code position}. */
    public void saw(long position, ByteBuffer read) {
      if (position != expected) {
        block = null;
      }
      expected = position + read.remaining();
      long end = Math.min(expected, size);
      long at = position;
      while (at < end) {
        if (at % BLOCK == 0) {
          block = new Checksum64();
        }
        long blockEnd = Math.min(size, (at / BLOCK + 1) * BLOCK);
        int length = (int) (Math.min(end, blockEnd) - at);
        if (block != null) {
          block.add(read.slice(read.position() + (int) (at - position), length));
          if (at + length == blockEnd) {
            put((int) (at / BLOCK), block.value());
          }
        }
        at += length;
      }
    }
  }

  private synchronized void put(int index, long checksum) {
    blocks[index] = checksum;
    known.set(index);
  }

  /** Returns whether every block has been seen. */
  public synchronized boolean isComplete() {
    return known.cardinality() == blocks.length;
  }

  /** Reads the blocks that no reader saw whole, and returns the digest. */
  public synchronized String complete(SeekableByteChannel file) throws IOException {
    ByteBuffer buffer = ByteBuffer.allocate((int) Math.min(size, BLOCK));
    for (int i = known.nextClearBit(0); i < blocks.length; i = known.nextClearBit(i)) {
      long start = (long) i * BLOCK;
      buffer.clear().limit((int) Math.min(BLOCK, size - start));
      file.position(start);
      while (buffer.hasRemaining()) {
        if (file.read(buffer) < 0) {
          throw new EOFException("A file became shorter while it was read");
        }
      }
      put(i, new Checksum64().add(buffer.flip()).value());
    }
    return value();
  }

  /** Returns the digest, which must be {@linkplain #isComplete complete}. */
  public synchronized String value() {
    // A CRC of CRCs is linear, so equal edits to two blocks could cancel out; multiplying is not.
    long mixed = size;
    for (long block : blocks) {
      mixed = (mixed ^ block) * 0x9e3779b97f4a7c15L;
      mixed ^= mixed >>> 32;
    }
    return HexFormat.of().toHexDigits(mixed);
  }
}
