package tap.internal.fingerprint.outside;

import tap.internal.fingerprint.code.Site;

/** The calls with which a task asks Tap for something that differs from stage to stage. */
public final class ContextCalls {
  static final String CONTEXT = "tap/TapContext";

  private ContextCalls() {}

  /** Whether a call gives the parameter that its second operand names. */
  public static boolean getsParameter(Site call) {
    boolean inAggregate =
        call.method.signature().equals("setup(Ljava/util/function/Function;)V")
            && call.owner().equals("java/util/function/Function");
    return inAggregate ? call.name().equals("apply") : is(call, "get");
  }

  public static boolean getsPeriod(Site call) {
    return is(call, "period");
  }

  public static boolean readsSideInput(Site call) {
    return is(call, "read") || is(call, "lookup");
  }

  private static boolean is(Site call, String name) {
    return call.owner().equals(CONTEXT) && call.name().equals(name);
  }
}
