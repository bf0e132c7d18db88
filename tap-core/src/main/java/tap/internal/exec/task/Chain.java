package tap.internal.exec.task;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import tap.format.Pushdown;
import tap.internal.exec.Job;
import tap.type.RecordType;

/** Fused mappers, each writing straight into the next. */
final class Chain {
  private final Deque<MapperContext> links = new ArrayDeque<>();
  private final Downstream head;

  /**
   * Links the mappers.
   *
   * @param shared the type of incoming records if their writer may keep or change them, else null
   */
  Chain(
      TaskState task, @Nullable RecordType<?> shared, List<Job.Mapping> mappings, Downstream end) {
    Downstream next = end;
    for (int i = mappings.size() - 1; i >= 0; i--) {
      MapperContext link = new MapperContext(task, mappings.get(i), next);
      links.push(link);
      next = feed(link, i == 0 ? shared : mappings.get(i - 1).output());
    }
    head = next;
  }

  private static Downstream feed(MapperContext link, @Nullable RecordType<?> shared) {
    if (shared == null) {
      return link::accept;
    }
    RecordType<Object> type = shared.erased();
    return record -> link.accept(record == null ? null : type.copy(record));
  }

  /** Lets the mapper at a position, which sees records just as they were read, add key filters. */
  void offerKeyFilters(int position, Consumer<Pushdown.KeyFilter> scan) {
    links.stream().skip(position).findFirst().ifPresent(link -> link.scan = scan);
  }

  Downstream head() {
    return head;
  }

  /** Last first, since a mapper may write while it is set up. */
  void open() {
    links.descendingIterator().forEachRemaining(MapperContext::open);
  }

  void close() {
    links.forEach(MapperContext::close);
  }
}
