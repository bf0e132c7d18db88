package org.partner.fx;

import java.util.HashMap;
import java.util.Map;

/** Another organisation's library, with state that the program sets. */
public final class Exchange {
  private static final Exchange INSTANCE = new Exchange();
  private final Map<String, String> rates = new HashMap<>();

  public static Exchange get() {
    return INSTANCE;
  }

  public Exchange with(String currency, String rate) {
    rates.put(currency, rate);
    return this;
  }

  public String rate(String currency) {
    return rates.get(currency);
  }
}
