package tap.internal.exec.reuse;

import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.READ;

import java.io.BufferedOutputStream;
import java.io.ByteArrayOutputStream;
import java.io.Closeable;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;
import tap.internal.exec.SplitFact;
import tap.internal.exec.StageResult;
import tap.internal.exec.shuffle.FramePage;
import tap.internal.exec.shuffle.RecordSink;

/** Writes one entry, from any number of threads. It is in the store only once it is whole. */
public final class EntryWriter implements Closeable {
  private static final int CHUNK = 1 << 16;

  private final Span span;
  private final Map<String, String> settings;
  private final Path draft;
  private final Path target;
  private final AtomicLong room;
  private final CRC32C checksum = new CRC32C();
  private final Map<Integer, List<Entry.Chunk>> chunks = new TreeMap<>();
  private final List<Entry.Part> parts = new ArrayList<>();
  private final Set<SplitFact> factsRead = EnumSet.noneOf(SplitFact.class);
  private StageResult result = StageResult.NONE;
  private @Nullable OutputStream out;
  private long size;

  EntryWriter(Span span, Map<String, String> settings, Path draft, Path target, AtomicLong room) {
    this.room = room;
    this.span = span;
    this.settings = settings;
    this.draft = draft;
    this.target = target;
  }

  /** One thread's partial results, by section. Pieces are read back in the order of their ranks. */
  public final class Piece implements RecordSink {
    private final int rank;
    private final FramePage[] sections = new FramePage[Entry.SECTIONS];

    private Piece(int rank) {
      this.rank = rank;
      for (int i = 0; i < sections.length; i++) {
        sections[i] = new FramePage();
      }
    }

    @Override
    public void add(
        int section, byte[] bytes, int from, int groupLength, int sortLength, int valueLength)
        throws IOException {
      FramePage page = sections[section];
      page.add(bytes, from, groupLength, sortLength, valueLength);
      if (page.size() >= CHUNK) {
        append(rank, section, page);
        if (page.array().length > 4 * CHUNK) {
          // Or every section would come to hold room for the largest record.
          sections[section] = new FramePage();
        }
      }
    }

    /** Writes what is still buffered. */
    public void finish() throws IOException {
      for (int section = 0; section < sections.length; section++) {
        if (sections[section].size() > 0) {
          append(rank, section, sections[section]);
        }
      }
    }
  }

  public Piece piece(int rank) {
    return new Piece(rank);
  }

  private synchronized void append(int rank, int section, FramePage page) throws IOException {
    chunks
        .computeIfAbsent(rank, unused -> new ArrayList<>())
        .add(new Entry.Chunk(section, size, page.size()));
    write(page.array(), page.size());
    page.clear();
  }

  private void write(byte[] bytes, int length) throws IOException {
    if (room.addAndGet(-length) < 0) {
      throw new IOException("the disk has no room for kept work");
    }
    if (out == null) {
      out = new BufferedOutputStream(Files.newOutputStream(draft, StandardOpenOption.CREATE_NEW));
    }
    out.write(bytes, 0, length);
    checksum.update(bytes, 0, length);
    size += length;
  }

  /** Adds what a task counted and asked. */
  public synchronized void note(StageResult counted, Set<SplitFact> asked) {
    result = result.plus(counted);
    factsRead.addAll(asked);
  }

  /** Keeps a finished part, with no copy where the file system can link it. */
  public synchronized void keepPart(int output, String prefix, String suffix, Path part)
      throws IOException {
    try (FileChannel channel = FileChannel.open(part, READ)) {
      long length = channel.size();
      Path kept = target.resolveSibling(target.getFileName() + "." + parts.size());
      Files.deleteIfExists(kept);
      KeptStore.link(part, kept);
      parts.add(new Entry.Part(output, prefix, suffix, length, Entry.checksum(channel, length)));
    }
  }

  /** Puts the entry in the store. */
  public synchronized Entry commit() throws IOException {
    Entry entry =
        new Entry(
            target,
            span.key(),
            span.answers(result.settingsRead(), factsRead, settings),
            result,
            factsRead,
            chunks.values().stream().flatMap(List::stream).toList(),
            parts);
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    DataOutputStream fields = new DataOutputStream(bytes);
    entry.describe(fields);
    fields.writeInt(fields.size());
    fields.writeInt(Entry.VERSION);
    write(bytes.toByteArray(), bytes.size());
    write(ByteBuffer.allocate(4).putInt((int) checksum.getValue()).array(), 4);
    close();
    Files.move(draft, target, ATOMIC_MOVE);
    return entry;
  }

  /** The draft of an entry that was never committed goes with the run's scratch folder. */
  @Override
  public synchronized void close() throws IOException {
    if (out != null) {
      out.close();
      out = null;
    }
  }
}
