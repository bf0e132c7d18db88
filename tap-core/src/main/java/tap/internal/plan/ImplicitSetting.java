package tap.internal.plan;

/**
 * A fact of the run that only some phases' rows depend on. Such a phase stores it among the
 * settings that it asked for.
 */
public enum ImplicitSetting {
  /** How the inputs' paths are spelled. */
  INPUT_PATHS("tap.input-paths", "it uses inputPath(), and its input has another path now"),

  /** How the inputs are cut. It has no value: asking for it keeps earlier phases' parts exact. */
  SPLITS("tap.splits", "its input is cut into other splits now");

  /** A task in another JVM reports each of its agents under this prefix. */
  public static final String AGENT = "tap.agent ";

  private final String key;
  private final String reason;

  ImplicitSetting(String key, String reason) {
    this.key = key;
    this.reason = reason;
  }

  public String key() {
    return key;
  }

  /** Says why a phase reruns when the setting or circumstance with this key has changed. */
  public static String describeChange(String key) {
    for (ImplicitSetting circumstance : values()) {
      if (circumstance.key.equals(key)) {
        return circumstance.reason;
      }
    }
    return "setting " + key + " changed";
  }
}
