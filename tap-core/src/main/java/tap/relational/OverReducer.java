package tap.relational;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tap.BaseReducer;
import tap.TapContext;
import tap.type.Row;

/** Writes one record for each record of a sorted group, filled from it and its window functions. */
final class OverReducer<T, O> extends BaseReducer<T, O> {
  private static final long serialVersionUID = 1;

  @SuppressWarnings("serial")
  final List<FrameFunction<T>> functions;

  final RecordFiller<T, Row, O> filler;

  OverReducer(List<FrameFunction<T>> functions, RecordFiller<T, Row, O> filler) {
    this.functions = List.copyOf(functions);
    this.filler = filler;
  }

  @Override
  public void setup(TapContext<O> context) {
    for (FrameFunction<T> function : functions) {
      function.setup(context::get);
    }
  }

  @Override
  public void reduce(Iterable<T> group, TapContext<O> context) {
    List<FrameFunction.Pass<T>> passes = new ArrayList<>(functions.size());
    for (FrameFunction<T> function : functions) {
      passes.add(function.startGroup());
    }
    @Nullable Object[] results = new Object[passes.size()];
    FrameFunction.Ahead<T> ahead = new FrameFunction.Ahead<>(group.iterator());
    while (ahead.has(0)) {
      T record = ahead.take();
      for (int i = 0; i < results.length; i++) {
        results[i] = passes.get(i).next(record, ahead);
      }
      context.write(filler.apply(record, Row.of(results)));
    }
  }
}
