package tap.internal.fingerprint;

import java.lang.reflect.Field;
import java.util.List;
import java.util.Set;

/**
 * A static field, and what one stage does with it.
 *
 * @param loadedFrom the files that gave it its value in code that runs only once
 * @param keeps where the data comes from that tasks put in it, and that later tasks find there:
 *     {@link #SIDE_INPUT}, or {@link #FILE} or {@link #PARAMETER} and then a path or key
 */
public record StaticField(
    Field field, Set<Trait> traits, List<String> loadedFrom, List<String> keeps) {
  public static final String SIDE_INPUT = "a side input";
  public static final String FILE = "the file ";

  /** Goes before a source whose data Tap could not follow all the way to the field. */
  public static final String PERHAPS = "perhaps ";

  /** With no key after it, this stands for any parameter. */
  public static final String PARAMETER = "the parameter ";

  /** The key by which a stage's period is known among its parameters. */
  public static final String PERIOD = "period()";

  /** One fact about the stage's use of the field. */
  public enum Trait {
    /** Its value can reach a row. */
    READ,
    /** Its value is part of the fingerprint. */
    BY_VALUE,
    /** Tasks assign it, or change its object for the sake of the change. */
    WRITTEN,
    /** Tasks change it in some way, if only as a cache changes when it answers. */
    CHANGED,
    /** Another class's initialiser uses it, and may change it once a task loads that class. */
    REGISTRY,
    /** Tasks add to a number in it. */
    COUNTER,
    /** Tasks ask it what was written before, which they do not ask of a cache. */
    RECALLED,
    /** It is filled when it is found to be null. */
    LAZY,
    /** Tasks put their own stage's data in it, so no other stage may use it meanwhile. */
    EXCLUSIVE
  }

  public boolean is(Trait trait) {
    return traits.contains(trait);
  }

  /** The class's and the field's name, for people. */
  public String name() {
    return nameOf(field);
  }

  public static String nameOf(Field field) {
    String type = field.getDeclaringClass().getName();
    return type.substring(type.lastIndexOf('.') + 1).replace('$', '.') + "." + field.getName();
  }
}
