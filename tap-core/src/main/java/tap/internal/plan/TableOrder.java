package tap.internal.plan;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/**
 * Orders a run's reads of a table against its own writes to that table. A source is read after the
 * sinks that may change it. Where a sink's rows are made from the source, it is the other way
 * round, and then for all the readers of that source, so that they see the same rows.
 */
final class TableOrder {
  private final Graph graph;
  private final Map<PipeSpec, List<PipeSpec>> writesBefore = new HashMap<>();
  private final Map<PhaseSpec, List<PipeSpec>> readsBefore = new HashMap<>();

  TableOrder(Graph graph) {
    this.graph = graph;
  }

  /** The sinks that must be written before a source is opened. */
  List<PipeSpec> after(PipeSpec source) {
    return writesBefore.getOrDefault(source, List.of());
  }

  /** The outputs of the phases that must have read a table before this one writes it. */
  List<PipeSpec> after(PhaseSpec writer) {
    return readsBefore.getOrDefault(writer, List.of());
  }

  /** Adds each order that makes no cycle with those before it. */
  void link(Set<PhaseSpec> phases) {
    List<PipeSpec> sources = new ArrayList<>();
    List<PipeSpec> sinks = new ArrayList<>();
    for (PipeSpec pipe : graph.pipes()) {
      if (graph.location(pipe) instanceof Location.External) {
        (graph.producer(pipe) == null ? sources : sinks).add(pipe);
      }
    }
    List<Map.Entry<PipeSpec, PhaseSpec>> inPlace = new ArrayList<>();
    for (PipeSpec source : sources) {
      for (PipeSpec sink : sinks) {
        if (changes(sink, source)) {
          PhaseSpec writer = Objects.requireNonNull(graph.producer(sink));
          if (lineage(writer).stream().anyMatch(phase -> phase.needs().contains(source))) {
            inPlace.add(Map.entry(source, writer));
          } else {
            writesBefore.computeIfAbsent(source, unused -> new ArrayList<>()).add(sink);
          }
        }
      }
    }
    for (Map.Entry<PipeSpec, PhaseSpec> update : inPlace) {
      PhaseSpec writer = update.getValue();
      for (PhaseSpec reader : phases) {
        if (reader.needs().contains(update.getKey())
            && !lineage(writer).contains(reader)
            && !lineage(reader).contains(writer)) {
          readsBefore.computeIfAbsent(writer, unused -> new ArrayList<>()).addAll(reader.writes);
        }
      }
    }
  }

  private boolean changes(PipeSpec sink, PipeSpec source) {
    Location.External read = (Location.External) graph.location(source);
    Location.External written = (Location.External) graph.location(sink);
    return read.source() != null
        && written.sink() != null
        && read.source().readsFrom(written.sink());
  }

  /** A phase and all that it waits for. */
  private Set<PhaseSpec> lineage(PhaseSpec last) {
    Set<PhaseSpec> found = new HashSet<>(Set.of(last));
    for (Deque<PhaseSpec> pending = new ArrayDeque<>(found); !pending.isEmpty(); ) {
      PhaseSpec phase = pending.pop();
      List<PipeSpec> needs = phase.needs();
      needs.addAll(graph.after(phase));
      for (PipeSpec pipe : needs) {
        PhaseSpec producer = graph.producer(pipe);
        if (producer != null && found.add(producer)) {
          pending.push(producer);
        }
      }
    }
    return found;
  }
}
