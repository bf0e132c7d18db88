package tap.internal.plan;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import tap.Partitioning;
import tap.spi.CallSite;
import tap.spi.FieldUse;
import tap.type.Key;
import tap.type.RecordType;

/** What has been said about one phase. */
public final class PhaseSpec {
  /** A main input, with its own mapper if it has one. */
  public record Read(PipeSpec pipe, @Nullable CodeSpec mapper) {}

  /** A key or sort order, and the call that gave it, as in {@code groupBy("id")}. */
  public record KeySpec(Key<?, ?> key, String call, CallSite site) {}

  /** A phase that takes this one's place when {@code small} is small. */
  public record Shortcut(PipeSpec small, long maxBytes, PhaseSpec phase) {
    /** The phases that make its inputs from those of its owner, in dependency order. */
    List<PhaseSpec> preparations(PhaseSpec owner) {
      List<PhaseSpec> found = new ArrayList<>();
      addProducers(phase, new HashSet<>(owner.needs()), found);
      return found;
    }

    private static void addProducers(PhaseSpec reader, Set<PipeSpec> seen, List<PhaseSpec> found) {
      for (PipeSpec pipe : reader.needs()) {
        if (seen.add(pipe)
            && pipe.location() instanceof Location.Intermediate
            && pipe.producers.size() == 1) {
          addProducers(pipe.producers.get(0), seen, found);
          found.add(pipe.producers.get(0));
        }
      }
    }
  }

  /**
   * What completes a phase that is only an outline.
   *
   * @param reads how many of the phase's first inputs belong to the outline alone
   */
  public record Outline(Object node, Library library, int reads) {}

  /** A {@code Phase.Lowerer}, as planning sees it. Those of one lowerer are equal. */
  public interface Library {
    /** For some of the nodes' outlines, the phases that take their places. */
    Map<PhaseSpec, PhaseSpec> lower(List<Object> nodes);
  }

  public final Problems problems = new Problems();
  public final List<Read> reads = new ArrayList<>();
  public final List<PipeSpec> writes = new ArrayList<>();
  public final List<PipeSpec> sides = new ArrayList<>();
  public final List<String> files = new ArrayList<>();
  public final List<Shortcut> shortcuts = new ArrayList<>();
  public final Map<String, String> parameters = new TreeMap<>();
  public CallSite site;
  public @Nullable String name;
  public @Nullable String version;
  public @Nullable CodeSpec mapper;
  public @Nullable CodeSpec combiner;
  public @Nullable CodeSpec reducer;
  public @Nullable CodeSpec aggregate;
  public @Nullable RecordType<?> shuffled;

  /** The class that a key's function takes, which is a last clue to what the mappers write. */
  public Class<?> keyed = Object.class;

  public @Nullable KeySpec groupBy;
  public @Nullable KeySpec sortBy;
  public boolean groupAll;
  public @Nullable Partitioning partitioning;
  public boolean fusable;
  public FieldUse.@Nullable Declaration uses;

  /** Not negative for the phase that sets aside the bad records of its input. */
  public long maxRejects = -1;

  public @Nullable Outline outline;

  /** The declared phase that this one was made from while a run was planned, else itself. */
  final PhaseSpec declared;

  public PhaseSpec() {
    site = CallSite.here();
    declared = this;
  }

  /** An empty phase that a library adds for a declared one. */
  public PhaseSpec(PhaseSpec source) {
    site = source.site;
    declared = source.declared;
  }

  /** The line to blame for what is being said about the phase now. */
  public CallSite caller() {
    return declared == this ? CallSite.here() : site;
  }

  /** All that has been said about the phase, but for its outputs and its outline. */
  public PhaseSpec copy() {
    PhaseSpec copy = new PhaseSpec(this);
    copy.problems.addAll(problems);
    copy.reads.addAll(reads.subList(outline == null ? 0 : outline.reads(), reads.size()));
    copy.sides.addAll(sides);
    copy.files.addAll(files);
    copy.shortcuts.addAll(shortcuts);
    copy.parameters.putAll(parameters);
    copy.name = name;
    copy.version = version;
    copy.mapper = mapper;
    copy.combiner = combiner;
    copy.reducer = reducer;
    copy.aggregate = aggregate;
    copy.shuffled = shuffled;
    copy.keyed = keyed;
    copy.groupBy = groupBy;
    copy.sortBy = sortBy;
    copy.groupAll = groupAll;
    copy.partitioning = partitioning;
    copy.fusable = fusable;
    copy.uses = uses;
    return copy;
  }

  /** Its main inputs, then its side inputs. */
  List<PipeSpec> needs() {
    List<PipeSpec> needs = new ArrayList<>();
    for (Read read : reads) {
      needs.add(read.pipe());
    }
    needs.addAll(sides);
    return needs;
  }

  @Nullable CodeSpec mapperOf(Read read) {
    return read.mapper() == null ? mapper : read.mapper();
  }

  /** The code that turns a group into output. A combiner with no reducer also does that. */
  @Nullable CodeSpec finisher() {
    return aggregate != null ? aggregate : reducer != null ? reducer : combiner;
  }

  boolean groups() {
    return groupBy != null || groupAll || sortBy != null || finisher() != null;
  }

  /** The name given, else that of the phase's code. It never depends on a line number. */
  String baseName() {
    if (name != null) {
      return name;
    }
    List<CodeSpec> code = new ArrayList<>();
    for (Read read : reads) {
      CodeSpec own = mapperOf(read);
      if (own != null) {
        code.add(own);
      }
    }
    CodeSpec finisher = finisher();
    if (finisher != null) {
      code.add(finisher);
    }
    for (CodeSpec piece : code) {
      String className = piece.className();
      if (className != null) {
        return className;
      }
    }
    return groups() ? "group" : code.isEmpty() ? "copy" : "map";
  }

  @Override
  public String toString() {
    return "phase " + baseName();
  }
}
