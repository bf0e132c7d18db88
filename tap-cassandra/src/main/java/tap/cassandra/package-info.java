/**
 * Cassandra tables as sources and sinks. Start at {@link tap.cassandra.Cassandra} for typed pipes,
 * or at {@link tap.cassandra.CassandraTap} for queries.
 */
@NullMarked
package tap.cassandra;

import org.jspecify.annotations.NullMarked;
