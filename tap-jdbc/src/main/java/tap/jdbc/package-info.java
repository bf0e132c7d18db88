/** SQL tables and queries as sources and sinks, through any JDBC driver. */
@NullMarked
package tap.jdbc;

import org.jspecify.annotations.NullMarked;
