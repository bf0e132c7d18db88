package tap.internal.exec.local;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;
import tap.Partitioning;
import tap.internal.exec.Job;
import tap.internal.exec.StageResult;
import tap.internal.exec.TaskFailure;
import tap.internal.exec.reuse.Entry;
import tap.internal.exec.reuse.EntryWriter;
import tap.internal.exec.reuse.KeptStore;
import tap.internal.exec.reuse.Span;
import tap.internal.exec.reuse.Spans;
import tap.internal.exec.shuffle.PartitionBuffer;
import tap.internal.exec.shuffle.Partitioner;
import tap.internal.exec.shuffle.RecordSink;
import tap.internal.exec.task.MapTask;

/**
 * Runs a job with a combiner or an aggregate: maps the files that have no kept partial result,
 * merges the {@link MergeTree} into a new total, and reduces that.
 */
final class KeptPartials {
  // Below this, merging all sections in one go costs less than opening every entry for each.
  private static final long SECTIONED_BYTES = 1 << 21;
  // Keeping does not pay once so many records have shrunk to more than this share of themselves.
  private static final long TRIAL_RECORDS = 200_000;
  private static final double PAYING_SHARE = 0.7;

  /** One split of a leaf. */
  private record Piece(
      MergeTree.Node leaf, EntryWriter writer, AtomicInteger left, Job.Slice slice) {}

  private final LocalJob local;
  private final Job sectioned;
  private final KeptStore store;
  private final Spans spans;
  private long recordsMapped;
  private long recordsKept;
  private volatile boolean doesNotPay;
  private volatile boolean storeFailed;

  KeptPartials(LocalJob local, KeptStore store) {
    this.local = local;
    this.store = store;
    sectioned = local.job.partitionedBy(new Partitioner.Hash(Entry.SECTIONS));
    spans = new Spans(local.job);
  }

  static boolean suits(Job job) {
    return job.shuffle() != null
        && job.shuffle().grouping().combines()
        && job.shuffle().grouping().partitioning() != Partitioning.RANGE
        && job.further().isEmpty();
  }

  /** The job's result, or null, with no part written, if it must be run the plain way. */
  @Nullable StageResult run() throws IOException, InterruptedException {
    Span mostlyUnique = spans.note("its keys are mostly unique");
    if (store.find(mostlyUnique) != null) {
      store.need(mostlyUnique.key());
      return null;
    }
    MergeTree cover = new MergeTree(local.job, spans, store);
    List<Job.Slice> read = new ArrayList<>();
    cover.leavesToMap.forEach(leaf -> read.addAll(leaf.span.slices()));
    local.read(local.job.inputBytes() - new Job.Unit(0, read).bytes());
    try {
      map(cover.leavesToMap);
      merge(cover.blocksToMerge, false);
      merge(List.of(cover.total), true);
    } catch (IOException | TaskFailure e) {
      if (e instanceof TaskFailure && !storeFailed && !doesNotPay) {
        throw e;
      }
      store.forget();
      if (doesNotPay) {
        store.create(mostlyUnique).commit();
      }
      return null;
    }
    local.count(entryOf(cover.total).result());
    local.reduce();
    return local.result(read);
  }

  private static Entry entryOf(MergeTree.Node node) {
    return Objects.requireNonNull(node.entry);
  }

  private void map(List<MergeTree.Node> leaves) throws IOException, InterruptedException {
    List<Piece> pieces = new ArrayList<>();
    for (MergeTree.Node leaf : leaves) {
      EntryWriter writer = store.create(leaf.span);
      AtomicInteger left = new AtomicInteger(leaf.span.slices().size());
      leaf.span.slices().forEach(slice -> pieces.add(new Piece(leaf, writer, left, slice)));
    }
    local.forEachStretch(
        pieces.size(),
        stretch -> {
          for (int next = stretch.first; next >= 0; ) {
            next = mapLeaf(pieces, next, stretch);
          }
        });
  }

  /** Maps the stretch as far as it stays in one leaf, and gives its next piece. */
  private int mapLeaf(List<Piece> pieces, int first, Stretches.Stretch stretch) throws IOException {
    Piece start = pieces.get(first);
    EntryWriter.Piece sink = start.writer().piece(first);
    int next = first;
    int done = 0;
    try (MapTask task = MapTask.partial(sectioned, local.host, watched(sink))) {
      long mapped = 0;
      long kept = 0;
      for (; next >= 0 && pieces.get(next).leaf() == start.leaf(); next = stretch.next()) {
        Job.Unit unit = new Job.Unit(next, List.of(pieces.get(next).slice()));
        task.run(unit, local::read);
        done++;
        checkThatItPays(task.recordsCollected() - mapped, task.recordsLeft() - kept);
        mapped = task.recordsCollected();
        kept = task.recordsLeft();
      }
      start.writer().note(task.finish(), task.factsRead());
    }
    sink.finish();
    if (start.left().addAndGet(-done) == 0) {
      start.leaf().entry = start.writer().commit();
    }
    return next;
  }

  private synchronized void checkThatItPays(long mapped, long kept) throws IOException {
    recordsMapped += mapped;
    recordsKept += kept;
    if (recordsMapped > TRIAL_RECORDS && recordsKept > recordsMapped * PAYING_SHARE) {
      doesNotPay = true;
      throw new IOException("combining does not shrink the records");
    }
  }

  /** Tells the store's failures from those of user code, through which they pass. */
  private RecordSink watched(RecordSink sink) {
    return (section, bytes, from, groupLength, sortLength, valueLength) -> {
      try {
        sink.add(section, bytes, from, groupLength, sortLength, valueLength);
      } catch (IOException e) {
        storeFailed |= !local.host.isCancelled();
        throw e;
      }
    };
  }

  /** Makes the entries of nodes from their children's. The last merge also feeds the reducers. */
  private void merge(List<MergeTree.Node> nodes, boolean last)
      throws IOException, InterruptedException {
    List<EntryWriter> writers = new ArrayList<>();
    long bytes = 0;
    for (MergeTree.Node node : nodes) {
      EntryWriter writer = store.create(node.span);
      writers.add(writer);
      for (MergeTree.Node child : node.children) {
        writer.note(entryOf(child).result(), entryOf(child).factsRead());
        bytes += entryOf(child).bytes();
      }
    }
    int passes = bytes > SECTIONED_BYTES * nodes.size() ? Entry.SECTIONS : 1;
    AtomicInteger next = new AtomicInteger();
    int work = nodes.size() * passes;
    AtomicInteger[] left = new AtomicInteger[nodes.size()];
    Arrays.setAll(left, unused -> new AtomicInteger(passes));
    local
        .crew()
        .run(
            work,
            () -> {
              PartitionBuffer reducers = null;
              for (int i = next.getAndIncrement(); i < work; i = next.getAndIncrement()) {
                int pass = i % passes;
                int node = i / passes;
                reducers = last && reducers == null ? local.newBuffer(i) : reducers;
                merge(
                    nodes.get(node),
                    writers.get(node),
                    section -> section % passes == pass,
                    reducers);
                if (left[node].decrementAndGet() == 0) {
                  nodes.get(node).entry = writers.get(node).commit();
                }
              }
              if (reducers != null) {
                reducers.finish();
              }
            });
  }

  private void merge(
      MergeTree.Node node,
      EntryWriter writer,
      IntPredicate sections,
      @Nullable PartitionBuffer reducers)
      throws IOException {
    EntryWriter.Piece piece = writer.piece(0);
    try (MapTask task =
        reducers == null
            ? MapTask.partial(sectioned, local.host, watched(piece))
            : new MapTask(sectioned, local.host, both(watched(piece), reducers))) {
      for (MergeTree.Node child : node.children) {
        entryOf(child).read(sections, task::merge);
      }
      writer.note(task.finish(), task.factsRead());
    }
    piece.finish();
  }

  private RecordSink both(RecordSink kept, RecordSink reducers) {
    Partitioner partitioner = Objects.requireNonNull(local.job.shuffle()).partitioner();
    return (section, bytes, from, groupLength, sortLength, valueLength) -> {
      kept.add(section, bytes, from, groupLength, sortLength, valueLength);
      int partition = partitioner.partition(bytes, from, groupLength);
      reducers.add(partition, bytes, from, groupLength, sortLength, valueLength);
    };
  }
}
