package tap.internal.exec.reuse;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import tap.internal.exec.Job;
import tap.internal.fingerprint.Hash;
import tap.internal.storage.Checksum64;

/**
 * Names the spans of one job. Boundaries between spans depend on file names, not on positions, so
 * that adding or deleting a file disturbs only the spans that hold it.
 */
public final class Spans {
  // Past this many files, keeping an entry for each small one costs more than reading it.
  private static final int MANY_FILES = 2_000;
  private static final long SMALL_FILE = 1 << 16;
  private static final int FILES_PER_PACK = 32;
  private static final int VERY_MANY_FILES = 20_000;
  private static final int FILES_PER_LARGE_PACK = 256;
  private static final int LEAVES_PER_BLOCK = 16;

  private static final Pattern PART = Pattern.compile("part-\\d+");

  private final String key;
  private final Map<String, Integer> seen = new HashMap<>();

  public Spans(Job job) {

    key = Objects.requireNonNull(job.reuse()).key();
  }

  /** The span of splits that are mapped together. Ask once for each, in input order. */
  public Span leaf(List<Job.Slice> slices) {
    List<String> content = new ArrayList<>(List.of(key));
    for (Job.Slice slice : slices) {
      // A part keeps its content when parts before it come and go, though not its number.
      String id = slice.split().id();
      id = id.contains("part-") ? PART.matcher(id).replaceFirst("part") : id;
      content.add(
          slice.branch()
              + " "
              + id
              + " "
              + slice.split().bytes()
              + " "
              + slice.split().contentVersion().orElseThrow());
    }
    String digest = Hash.of(content);
    int rank = seen.merge(digest, 1, Integer::sum);
    return new Span(Hash.of(digest, "" + rank), slices);
  }

  /** A leaf for each file or, for very many small files, for each pack of them. */
  public List<Span> leaves(Job job) {
    List<List<Job.Slice>> files = files(job);
    boolean pack = files.size() > MANY_FILES && job.inputBytes() / files.size() < SMALL_FILE;
    int usual = files.size() > VERY_MANY_FILES ? FILES_PER_LARGE_PACK : FILES_PER_PACK;
    List<Span> leaves = new ArrayList<>();
    List<Job.Slice> slices = new ArrayList<>();
    for (int i = 0; i < files.size(); i++) {
      slices.addAll(files.get(i));
      if (!pack
          || i == files.size() - 1
          || ends(files.get(i).get(0), "pack", usual, slices.size())) {
        leaves.add(leaf(List.copyOf(slices)));
        slices.clear();
      }
    }
    return leaves;
  }

  /** The job's splits, file by file. */
  public static List<List<Job.Slice>> files(Job job) {
    List<List<Job.Slice>> files = new ArrayList<>();
    Job.Slice last = null;
    for (Job.Unit unit : job.units()) {
      for (Job.Slice slice : unit.slices()) {
        if (last == null || last.branch() != slice.branch() || !last.file().equals(slice.file())) {
          files.add(new ArrayList<>());
        }
        files.get(files.size() - 1).add(slice);
        last = slice;
      }
    }
    return files;
  }

  /** Where each block of leaves ends. The leaves after the last end are in no block. */
  public static List<Integer> blockEnds(List<Span> leaves) {
    List<Integer> ends = new ArrayList<>();
    int start = 0;
    for (int end = 1; end <= leaves.size(); end++) {
      if (ends(leaves.get(end - 1).slices().get(0), "block", LEAVES_PER_BLOCK, end - start)) {
        ends.add(end);
        start = end;
      }
    }
    return ends;
  }

  private static boolean ends(Job.Slice slice, String level, int usual, int length) {
    // A checksum is linear, so names that count up would otherwise give boundaries in runs.
    long hash =
        (new Checksum64().add(level).add(slice.split().id()).value() * 0x9e3779b97f4a7c15L) >>> 33;
    return length >= 2 * usual || (length >= usual / 2 && hash % (usual / 2) == 0);
  }

  /** The span of consecutive leaves. */
  public static Span joined(String joinedKey, List<Span> leaves) {
    List<Job.Slice> slices = new ArrayList<>();
    for (Span leaf : leaves) {
      slices.addAll(leaf.slices());
    }
    return new Span(joinedKey, slices);
  }

  /** The keys of the first leaf, the first two, and so on. */
  public static List<String> joinedKeys(String level, List<Span> leaves) {
    List<String> keys = new ArrayList<>();
    String key = level;
    for (Span leaf : leaves) {
      key = Hash.of(key, leaf.key());
      keys.add(key);
    }
    return keys;
  }

  /** A span of no splits, for a note about the whole job. */
  public Span note(String about) {
    return new Span(Hash.of(key, about), List.of());
  }
}
