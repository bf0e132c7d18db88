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

  public final Problems problems = new Problems();
  public final List<Read> reads = new ArrayList<>();
  public final List<PipeSpec> writes = new ArrayList<>();
  public final List<PipeSpec> sides = new ArrayList<>();
  public final List<String> files = new ArrayList<>();
  public final List<Shortcut> shortcuts = new ArrayList<>();
  public final Map<String, String> parameters = new TreeMap<>();
  public CallSite site = CallSite.here();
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

  /** Not negative for the phase that sets aside the bad records of its input. */
  public long maxRejects = -1;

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
