package com.acme.common;

import com.typesafe.config.Config;
import com.typesafe.config.ConfigFactory;

/** The team's configuration, loaded once. */
public final class Settings {
  public static final Config CONFIG = ConfigFactory.load();

  private Settings() {}
}
