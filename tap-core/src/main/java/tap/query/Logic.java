package tap.query;

import org.jspecify.annotations.Nullable;

/** The small functions that macros expand to. */
final class Logic extends ValueFunction {
  private static final long serialVersionUID = 1;

  static final Logic SAME = new Logic("same");
  static final Logic NOT = new Logic("not");
  static final Logic ALL = new Logic("all");
  static final Logic ANY = new Logic("any");

  private final String name;

  private Logic(String name) {
    this.name = name;
  }

  @Override
  protected void checkArity(int inputs, int outputs) {
    takes(outputs <= 1, "at most 1 output");
  }

  @Override
  public @Nullable Object apply(Tuple inputs) {
    return switch (name) {
      case "same" -> inputs;
      case "not" -> !CellValues.isTrue(inputs.get(0));
      case "all" -> inputs.toList().stream().allMatch(CellValues::isTrue);
      default -> inputs.toList().stream().anyMatch(CellValues::isTrue);
    };
  }

  @Override
  String label() {
    return name;
  }
}
