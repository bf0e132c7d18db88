package com.acme.common;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The team's shared module. */
public final class Rules {
  private static final Logger LOG = LoggerFactory.getLogger(Rules.class);
  private static String rate;

  private Rules() {}

  // added: public static int unused() { return 2; }

  public static void setRate(String rate) {
    Rules.rate = rate;
  }

  public static String rate() {
    return rate;
  }

  public static String edited() {
    return "v1";
  }

  public static String unchanged(String line) {
    long start = System.currentTimeMillis();
    String result = line.strip();
    LOG.debug("Took {} ms", System.currentTimeMillis() - start);
    return result;
  }

  public static String fromFile() throws IOException {
    return Files.readString(Path.of("rate.cfg"));
  }

  public static String fromEnvironment() {
    return System.getenv("RATE");
  }

  public static String fromClock() {
    return Instant.now().isAfter(Instant.EPOCH) ? "after" : "before";
  }

  public static String fromResource() throws IOException {
    try (InputStream in = Rules.class.getResourceAsStream("/rates.txt")) {
      return new String(in.readAllBytes(), StandardCharsets.UTF_8);
    }
  }
}
