package tap.query.op;

import java.util.Comparator;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import tap.query.CascalogFilter;
import tap.query.FilterCall;
import tap.query.FlowProcess;
import tap.query.Tuple;
import tap.type.RecordType;

/** A filter: all inputs are equal as join keys are, so null equals null and 1 is not 1.0. */
public final class Equals extends CascalogFilter {
  private static final long serialVersionUID = 1;
  private static final Comparator<@Nullable Object> ORDER = RecordType.any().order();

  @Override
  public boolean isKeep(FlowProcess flowProcess, FilterCall call) {
    Tuple inputs = call.getArguments().getTuple();
    for (int i = 1; i < inputs.size(); i++) {
      Object previous = inputs.get(i - 1);
      if (!Objects.equals(previous, inputs.get(i)) && ORDER.compare(previous, inputs.get(i)) != 0) {
        return false;
      }
    }
    return true;
  }
}
