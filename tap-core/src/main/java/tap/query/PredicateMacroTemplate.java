package tap.query;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tap.TapException;

/**
 * A macro written like a query: {@code build("?in").out("?out").predicate(...)}. Each use has its
 * own copy of the inner variables. With one output, and used with none, it is a filter on that
 * output being true.
 */
public final class PredicateMacroTemplate extends PredicateList<PredicateMacroTemplate>
    implements PredicateMacro {
  private final List<String> inputs;
  private final List<String> outputs;

  private PredicateMacroTemplate(List<String> inputs, List<String> outputs) {
    this.inputs = inputs;
    this.outputs = outputs;
    List<String> all = new ArrayList<>(inputs);
    all.addAll(outputs);
    if (!all.stream().allMatch(Variables::isVariable) || Set.copyOf(all).size() < all.size()) {
      throw TapException.declaration(
          "a template's inputs %s and outputs %s must all be different variables"
              .formatted(inputs, outputs));
    }
  }

  /** A template that has inputs, and waits for its outputs. */
  public static final class Builder {
    private final List<String> inputs;

    private Builder(List<String> inputs) {
      this.inputs = List.copyOf(inputs);
    }

    /** Declares the outputs, if any. */
    public PredicateMacroTemplate out(String... outputs) {
      return out(List.of(outputs));
    }

    /** Declares the outputs, if any. */
    public PredicateMacroTemplate out(List<String> outputs) {
      return new PredicateMacroTemplate(inputs, List.copyOf(outputs));
    }

    /** Declares that there are no outputs, and adds the first predicate. */
    public PredicateMacroTemplate predicate(Object subject, @Nullable Object... fields) {
      return out().predicate(subject, fields);
    }
  }

  /** Starts a template with these inputs. */
  public static Builder build(String... inputs) {
    return build(List.of(inputs));
  }

  /** Starts a template with these inputs. */
  public static Builder build(List<String> inputs) {
    return new Builder(inputs);
  }

  @Override
  PredicateMacroTemplate changed() {
    return this;
  }

  @Override
  public List<Predicate> getPredicates(Fields inFields, Fields outFields) {
    Fields given = outFields.isEmpty() && outputs.size() == 1 ? new Fields(true) : outFields;
    Operation.takes(
        inFields.size() == inputs.size() && given.size() == outputs.size(),
        "the inputs " + inputs + " and the outputs " + outputs);
    Map<String, @Nullable Object> renamed = new HashMap<>();
    List<Predicate> expansion = new ArrayList<>();
    for (int i = 0; i < inputs.size(); i++) {
      renamed.put(inputs.get(i), inFields.get(i));
    }
    for (int i = 0; i < outputs.size(); i++) {
      Object field = given.get(i);
      Object variable = Variables.isVariable(field) ? field : Variables.like(outputs.get(i));
      renamed.put(outputs.get(i), variable);
      if (!Variables.isVariable(field)) {
        expansion.add(new Predicate(Logic.SAME, new Fields(variable), new Fields(field)));
      }
    }
    for (Predicate inner : predicates) {
      Fields second = inner.second == null ? null : rename(inner.second, renamed);
      expansion.add(new Predicate(inner.subject, rename(inner.first, renamed), second, inner.site));
    }
    return expansion;
  }

  private static Fields rename(Fields fields, Map<String, @Nullable Object> renamed) {
    Fields result = new Fields(fields);
    for (int i = 0; i < result.size(); i++) {
      if (result.get(i) instanceof String name && Variables.isVariable(name)) {
        if (!renamed.containsKey(name)) {
          renamed.put(name, Variables.like(name));
        }
        result.set(i, renamed.get(name));
      }
    }
    return result;
  }
}
