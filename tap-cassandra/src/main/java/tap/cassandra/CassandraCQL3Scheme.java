package tap.cassandra;

import java.util.Map;

/**
 * The name that cascading-cassandra gives a scheme with {@code mappings.cqlKeys} and {@code
 * mappings.cqlValues}. Here every scheme speaks CQL, so it takes the same keys as its parent.
 */
public final class CassandraCQL3Scheme extends CassandraScheme {
  /** Takes a copy of the settings, as {@link CassandraScheme} does. */
  public CassandraCQL3Scheme(Map<String, ?> settings) {
    super(settings);
  }
}
