package tap.internal.cli;

/** The part of a {@code Tap} that the test kit reaches, and users do not. */
public abstract class Interceptable {
  Interception interception = Interception.NONE;

  protected Interceptable() {}
}
