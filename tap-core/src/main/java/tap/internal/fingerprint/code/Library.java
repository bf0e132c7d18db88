package tap.internal.fingerprint.code;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A library whose code is not followed, and counts whole. It is known by its package, so the way in
 * which the program is packed makes no difference.
 *
 * @param name its package, as the program has it
 */
public record Library(String name, Role role) {
  /** What calls to a library are taken to do. */
  public enum Role {
    /** Logging and metrics, which change no row and do not count at all. */
    SILENT,
    /** Its results follow from its arguments, but for the calls in {@code OutsideCalls}. */
    PURE,
    /** The same, and it calls the accessors and annotated methods of the objects it is given. */
    BINDING,
    /** A database driver or connection pool. */
    DRIVER,
    /** A client of a server. */
    CLIENT,
    /** It finds the user's classes and makes objects of them. */
    CONTAINER,
    /** The user says that its results follow from its arguments. */
    VOUCHED
  }

  private static final Map<String, Role> KNOWN = new HashMap<>();

  static {
    add(
        Role.SILENT,
        "org.slf4j ch.qos.logback org.apache.logging org.apache.log4j org.apache.commons.logging"
            + " org.jboss.logging org.tinylog com.google.common.flogger com.typesafe.scalalogging"
            + " io.github.oshai.kotlinlogging com.codahale.metrics io.dropwizard.metrics5"
            + " io.micrometer io.prometheus io.opentelemetry");
    add(
        Role.PURE,
        "kotlin scala clojure com.google.common com.github.benmanes.caffeine"
            + " org.apache.commons.lang org.apache.commons.lang3 org.apache.commons.codec"
            + " org.apache.commons.collections org.apache.commons.collections4 it.unimi.dsi.fastutil"
            + " org.eclipse.collections org.roaringbitmap org.apache.datasketches org.joda.time"
            + " com.typesafe.config org.apache.commons.compress org.xerial.snappy com.github.luben org.tukaani");
    add(
        Role.BINDING,
        "com.fasterxml.jackson tools.jackson com.google.gson org.json org.yaml.snakeyaml"
            + " kotlinx.serialization org.apache.avro com.google.protobuf us.bpsm.edn"
            + " de.siegmar.fastcsv");
    add(
        Role.DRIVER,
        "org.h2 org.sqlite org.duckdb org.postgresql com.mysql org.mariadb com.zaxxer.hikari");
    add(
        Role.CLIENT,
        "okhttp3 org.apache.http org.apache.hc software.amazon.awssdk com.amazonaws"
            + " com.google.cloud com.datastax org.apache.kafka redis.clients com.mongodb io.grpc"
            + " org.apache.hadoop.fs");
    add(
        Role.CONTAINER,
        "org.springframework.context org.springframework.beans org.springframework.boot"
            + " com.google.inject");
  }

  private static void add(Role role, String packages) {
    for (String name : packages.split(" ", 0)) {
      KNOWN.put(name, role);
    }
  }

  /** The well-known library that a package is part of, even if shading moved it; else null. */
  public static @Nullable Library known(String packageName) {
    for (int start = 0; start >= 0; start = nextRoot(packageName, start)) {
      for (int end = packageName.length();
          end > start;
          end = packageName.lastIndexOf('.', end - 1)) {
        Role role = KNOWN.get(packageName.substring(start, end));
        if (role != null) {
          return new Library(packageName.substring(0, end), role);
        }
      }
    }
    return null;
  }

  /** Where a package that shading gave a prefix may start, after a position; else -1. */
  private static int nextRoot(String name, int after) {
    int dot = name.indexOf(".com.", after);
    dot = dot < 0 ? name.indexOf(".org.", after) : dot;
    return dot < 0 ? -1 : dot + 1;
  }
}
