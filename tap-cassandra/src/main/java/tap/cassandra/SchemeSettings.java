package tap.cassandra;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;

/** A settings map, whose keys are checked when it is made and whose values when they are taken. */
final class SchemeSettings {
  private static final Set<String> KEYS =
      new TreeSet<>(
          List.of(
              """
              db.host db.port db.keyspace db.columnFamily db.inputPartitioner db.outputPartitioner
              cassandra.inputPartitioner cassandra.outputPartitioner db.datacenter db.consistency
              db.username db.password db.tls db.trustStore db.trustStorePassword db.keyStore
              db.keyStorePassword db.retries db.timeoutMillis types types.dynamic mappings.source
              mappings.sink mappings.rowKey mappings.dynamic mappings.cqlKeys mappings.cqlValues
              source.columns source.whereClauses source.whereValues source.version
              source.CQLPageRowSize source.rangeBatchSize source.inputSplitSize source.useWideRows
              cassandra.thrift.framed.size_mb sink.outputCQL"""
                  .split("\\s")));

  private static final Map<String, String> THRIFT_ONLY =
      Map.of(
          "source.predicate", "Use source.columns and source.whereClauses",
          "source.sourceImpl", "Implement tap.format.Source",
          "sink.sinkImpl", "Implement tap.format.Sink",
          "sink.outputFormat", "Implement tap.format.Sink");

  private final Map<String, Object> values = new HashMap<>();

  SchemeSettings(Map<String, ?> settings) {
    settings.forEach(
        (key, value) -> {
          if (THRIFT_ONLY.containsKey(key)) {
            throw new IllegalArgumentException(
                key + " needs Thrift, which is gone from Cassandra. " + THRIFT_ONLY.get(key));
          } else if (!KEYS.contains(key)) {
            throw new IllegalArgumentException(
                "unknown setting " + key + ". The settings: " + String.join(", ", KEYS));
          } else if (value == null) {
            throw new IllegalArgumentException(key + " is null. Give a value, or leave it out");
          }
          values.put(key, value);
        });
  }

  boolean has(String key) {
    return values.containsKey(key);
  }

  Optional<String> text(String key) {
    Object value = values.get(key);
    if (value instanceof Collection || value instanceof Map || value instanceof Object[]) {
      throw new IllegalArgumentException(key + " must be a single value");
    }
    return Optional.ofNullable(value)
        .map(one -> one instanceof char[] chars ? new String(chars) : one.toString());
  }

  String required(String key) {
    return text(key).orElseThrow(() -> new IllegalArgumentException(key + " is missing. Set it"));
  }

  Optional<Integer> number(String key) {
    Optional<String> text = text(key);
    try {
      return text.map(digits -> Integer.valueOf(digits.strip()));
    } catch (NumberFormatException e) {
      throw new IllegalArgumentException(key + " must be a whole number, not " + text.get(), e);
    }
  }

  boolean flag(String key) {
    String text = text(key).orElse("false").toLowerCase(Locale.ROOT);
    if (!text.equals("true") && !text.equals("false")) {
      throw new IllegalArgumentException(key + " must be true or false, not " + text);
    }
    return text.equals("true");
  }

  /** A list, or a single value as a list of one. */
  List<Object> values(String key) {
    return has(key) ? asList(requireNonNull(values.get(key))) : List.of();
  }

  /** A list of names, or one text with commas between them. */
  List<String> names(String key) {
    return has(key) ? namesIn(requireNonNull(values.get(key))) : List.of();
  }

  Map<String, Object> map(String key) {
    if (!(values.getOrDefault(key, Map.of()) instanceof Map<?, ?> given)) {
      throw new IllegalArgumentException(key + " must be a map");
    }
    Map<String, Object> map = new TreeMap<>();
    given.forEach(
        (name, value) -> {
          if (value == null) {
            throw new IllegalArgumentException(key + " has null for " + name + ". Give a value");
          }
          map.put(String.valueOf(name), value);
        });
    return map;
  }

  static List<String> namesIn(Object value) {
    List<?> parts = value instanceof String text ? List.of(text.split(",")) : asList(value);
    return parts.stream().map(part -> String.valueOf(part).strip()).toList();
  }

  private static List<Object> asList(Object value) {
    if (value instanceof Object[] array) {
      return Arrays.asList(array);
    }
    return value instanceof Collection<?> all ? new ArrayList<>(all) : List.of(value);
  }

  /** The table that the {@code db} and {@code source} keys describe. */
  CassandraTable table() {
    CassandraTable table = cluster().table(required("db.keyspace"), required("db.columnFamily"));
    table = text("db.consistency").map(table::consistency).orElse(table);
    table = text("source.version").map(table::version).orElse(table);
    table = number("source.rangeBatchSize").map(table::pageSize).orElse(table);
    table = number("source.CQLPageRowSize").map(table::pageSize).orElse(table);
    return has("source.whereClauses") || has("source.whereValues")
        ? table.where(required("source.whereClauses"), values("source.whereValues").toArray())
        : table;
  }

  private Cassandra cluster() {
    Cassandra cluster =
        Cassandra.at(
            text("db.host").orElse("localhost"), number("db.port").orElse(Address.DEFAULT_PORT));
    cluster = text("db.datacenter").map(cluster::datacenter).orElse(cluster);
    cluster = number("db.retries").map(cluster::retries).orElse(cluster);
    cluster =
        number("db.timeoutMillis").map(Duration::ofMillis).map(cluster::timeout).orElse(cluster);
    if (has("db.username") || has("db.password")) {
      cluster = cluster.login(required("db.username"), required("db.password"));
    }
    if (flag("db.tls")) {
      cluster = cluster.tls();
    }
    if (has("db.trustStore") || has("db.trustStorePassword")) {
      cluster =
          cluster.trustStore(Path.of(required("db.trustStore")), required("db.trustStorePassword"));
    }
    if (has("db.keyStore") || has("db.keyStorePassword")) {
      cluster = cluster.keyStore(Path.of(required("db.keyStore")), required("db.keyStorePassword"));
    }
    return cluster;
  }
}
