package tap.internal.exec.reuse;

import static java.nio.file.StandardOpenOption.READ;

import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import java.util.zip.CRC32C;
import tap.internal.exec.SplitFact;
import tap.internal.exec.StageResult;
import tap.internal.exec.shuffle.FramePage;
import tap.internal.exec.shuffle.RecordCursor;

/**
 * The work kept for one span: partial results, or the names of finished parts, and its counts.
 *
 * <p>The file holds chunks of shuffle frames, then the fields of this record as {@link #describe}
 * writes them, then three ints: their length, the format's version, and a CRC32C of all before it.
 *
 * @param answers see {@link Span#answers}
 */
public record Entry(
    Path file,
    String key,
    String answers,
    StageResult result,
    Set<SplitFact> factsRead,
    List<Chunk> chunks,
    List<Part> parts) {

  /** Partial results are dealt to this many sections by hash, to be merged one at a time. */
  public static final int SECTIONS = 16;

  static final int VERSION = 1;
  static final int TRAILER = 12;

  /** Whole frames of one section. */
  record Chunk(int section, long start, int length) {}

  /** A part of the job's output number {@code output}, named prefix, number, suffix. */
  public record Part(int output, String prefix, String suffix, long size, int checksum) {}

  /** Where a part is kept. */
  public Path partFile(int index) {
    return file.resolveSibling(file.getFileName() + "." + index);
  }

  /** The size of the partial results. */
  public long bytes() {
    return chunks.stream().mapToLong(Chunk::length).sum();
  }

  /** Passes on the partial results of some sections. Those of one key come in input order. */
  public void read(IntPredicate sections, Consumer<RecordCursor> reader) throws IOException {
    List<Chunk> wanted = chunks.stream().filter(chunk -> sections.test(chunk.section())).toList();
    if (wanted.isEmpty()) {
      return;
    }
    try (FileChannel channel = FileChannel.open(file, READ)) {
      ByteBuffer buffer = ByteBuffer.allocate(0);
      for (Chunk chunk : wanted) {
        buffer = buffer.capacity() < chunk.length() ? ByteBuffer.allocate(chunk.length()) : buffer;
        fill(channel, chunk.start(), buffer.clear().limit(chunk.length()));
        reader.accept(FramePage.cursor(buffer.array(), chunk.length()));
      }
    }
  }

  private static ByteBuffer fill(FileChannel channel, long start, ByteBuffer buffer)
      throws IOException {
    while (buffer.hasRemaining()) {
      if (channel.read(buffer, start + buffer.position()) < 0) {
        throw new EOFException();
      }
    }
    return buffer.flip();
  }

  /** The CRC32C of the start of a file. */
  static int checksum(FileChannel channel, long length) throws IOException {
    CRC32C sum = new CRC32C();
    ByteBuffer buffer = ByteBuffer.allocate((int) Math.min(length, 1 << 17));
    for (long done = 0; done < length; done += buffer.limit()) {
      buffer.clear().limit((int) Math.min(buffer.capacity(), length - done));
      sum.update(fill(channel, done, buffer));
    }
    return (int) sum.getValue();
  }

  void describe(DataOutputStream out) throws IOException {
    out.writeUTF(key);
    out.writeUTF(answers);
    out.writeInt(result.counters().size());
    for (Map.Entry<String, Long> counter : result.counters().entrySet()) {
      out.writeUTF(counter.getKey());
      out.writeLong(counter.getValue());
    }
    out.writeInt(result.settingsRead().size());
    for (String setting : result.settingsRead()) {
      out.writeUTF(setting);
    }
    out.writeLong(result.recordsIn());
    out.writeLong(result.recordsOut());
    out.writeInt(result.indexed().size());
    for (Map.Entry<Integer, Long> side : result.indexed().entrySet()) {
      out.writeInt(side.getKey());
      out.writeLong(side.getValue());
    }
    for (SplitFact fact : SplitFact.values()) {
      out.writeBoolean(factsRead.contains(fact));
    }
    out.writeInt(chunks.size());
    for (Chunk chunk : chunks) {
      out.writeByte(chunk.section());
      out.writeLong(chunk.start());
      out.writeInt(chunk.length());
    }
    out.writeInt(parts.size());
    for (Part part : parts) {
      out.writeInt(part.output());
      out.writeUTF(part.prefix());
      out.writeUTF(part.suffix());
      out.writeLong(part.size());
      out.writeInt(part.checksum());
    }
  }

  /**
   * Reads an entry, and checks every byte of it and of its parts.
   *
   * @throws IOException if anything is missing or damaged
   */
  static Entry load(Path file) throws IOException {
    Entry entry;
    try (FileChannel channel = FileChannel.open(file, READ)) {
      long size = channel.size();
      ByteBuffer trailer = fill(channel, Math.max(0, size - TRAILER), ByteBuffer.allocate(TRAILER));
      int length = trailer.getInt();
      if (trailer.getInt() != VERSION || trailer.getInt() != checksum(channel, size - 4)) {
        throw new IOException(file + " is damaged");
      }
      byte[] fields = fill(channel, size - TRAILER - length, ByteBuffer.allocate(length)).array();
      entry = parse(file, new DataInputStream(new ByteArrayInputStream(fields)));
    }
    for (int i = 0; i < entry.parts.size(); i++) {
      Part part = entry.parts.get(i);
      try (FileChannel channel = FileChannel.open(entry.partFile(i), READ)) {
        if (channel.size() != part.size() || checksum(channel, part.size()) != part.checksum()) {
          throw new IOException(entry.partFile(i) + " is damaged");
        }
      }
    }
    return entry;
  }

  private static Entry parse(Path file, DataInputStream in) throws IOException {
    String key = in.readUTF();
    String answers = in.readUTF();
    Map<String, Long> counters = new HashMap<>();
    for (int left = in.readInt(); left > 0; left--) {
      counters.put(in.readUTF(), in.readLong());
    }
    Set<String> settings = new HashSet<>();
    for (int left = in.readInt(); left > 0; left--) {
      settings.add(in.readUTF());
    }
    StageResult result =
        new StageResult(counters, in.readLong(), in.readLong(), settings, Map.of());
    Map<Integer, Long> indexed = new HashMap<>();
    for (int left = in.readInt(); left > 0; left--) {
      indexed.put(in.readInt(), in.readLong());
    }
    Set<SplitFact> facts = EnumSet.noneOf(SplitFact.class);
    for (SplitFact fact : SplitFact.values()) {
      if (in.readBoolean()) {
        facts.add(fact);
      }
    }
    List<Chunk> chunks = new ArrayList<>();
    for (int left = in.readInt(); left > 0; left--) {
      chunks.add(new Chunk(in.readByte(), in.readLong(), in.readInt()));
    }
    List<Part> parts = new ArrayList<>();
    for (int left = in.readInt(); left > 0; left--) {
      parts.add(new Part(in.readInt(), in.readUTF(), in.readUTF(), in.readLong(), in.readInt()));
    }
    return new Entry(file, key, answers, result.withIndexed(indexed), facts, chunks, parts);
  }
}
