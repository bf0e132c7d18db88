package org.partner.geo;

/** A library that reads the clock to no effect, and that the program vouches for. */
public final class Places {
  private Places() {}

  public static String of(String name) {
    return System.currentTimeMillis() > 0 ? name : "";
  }
}
