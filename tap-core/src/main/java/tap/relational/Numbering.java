package tap.relational;

import java.util.Iterator;
import tap.BaseMapper;
import tap.Lookup;
import tap.Phase;
import tap.Pipe;
import tap.ReduceFunction;
import tap.TapContext;
import tap.type.Key;
import tap.type.RecordType;

/**
 * Numbers records in parallel and with no shuffle of them: one pass counts each split, and a second
 * starts each split where the earlier ones end. The input is read twice, so it is stored, and both
 * passes see the same splits.
 */
final class Numbering<T, O> extends BaseMapper<T, O> {
  private static final long serialVersionUID = 1;

  /** The positions of a split's records. */
  record Span(String split, long start, long size) {}

  private final Pipe<Span> spans;
  private final PairFunction<Long, T, O> function;
  private long next;
  private long end;

  private Numbering(Pipe<Span> spans, PairFunction<Long, T, O> function) {
    this.spans = spans;
    this.function = function;
  }

  /** Makes a phase, which reads {@code input}, write a function of each position and record. */
  static <T, O> void number(Phase phase, Pipe<?> input, PairFunction<Long, T, O> function) {
    Pipe<Span> sizes = Pipe.of(Span.class);
    Pipe<Span> spans = Pipe.of(Span.class);
    ReduceFunction<Span, Span> accumulate =
        (all, out) -> {
          long start = 0;
          for (Span span : all) {
            out.write(new Span(span.split(), start, span.size()));
            start += span.size();
          }
        };
    phase.helper("count each split").reads(input).map(new Sizes<T>()).writes(sizes);
    phase.helper("number the splits").reads(sizes).groupAll().reduce(accumulate).writes(spans);
    phase.dependsOn(spans).map(new Numbering<>(spans, function));
  }

  @Override
  public void setup(TapContext<O> context) {
    Lookup<String, Span> bySplit =
        context.lookup(spans, Key.field("split"), RecordType.of(String.class), Key.whole());
    Iterator<Span> found = bySplit.matches(context.splitId()).iterator();
    if (found.hasNext()) {
      Span span = found.next();
      next = span.start();
      end = next + span.size();
    }
    if (found.hasNext()) {
      throw new IllegalStateException(
          "cannot number records: two splits of the input have the id " + context.splitId());
    }
  }

  @Override
  public void map(T record, TapContext<O> context) {
    context.write(function.apply(next++, record));
  }

  @Override
  public void cleanup(TapContext<O> context) {
    if (next != end) {
      throw new IllegalStateException("the input changed while it was being numbered. Run again");
    }
  }

  private static final class Sizes<T> extends BaseMapper<T, Span> {
    private static final long serialVersionUID = 1;
    private long size;

    @Override
    public void map(T record, TapContext<Span> context) {
      size++;
    }

    @Override
    public void cleanup(TapContext<Span> context) {
      context.write(new Span(context.splitId(), 0, size));
    }
  }
}
