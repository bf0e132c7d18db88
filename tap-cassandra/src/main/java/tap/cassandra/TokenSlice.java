package tap.cassandra;

import com.datastax.oss.driver.api.core.CqlIdentifier;
import com.datastax.oss.driver.api.core.cql.SimpleStatement;
import com.datastax.oss.driver.api.core.metadata.TokenMap;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import tap.format.ReadContext;
import tap.format.RecordReader;
import tap.format.Split;

/**
 * The rows whose token is above one bound and at most another.
 *
 * @param bounds none for the whole table
 * @param markers the bounds, encoded
 */
record TokenSlice<T>(
    Selection<T> selection, List<BigInteger> bounds, List<byte[]> markers, long bytes)
    implements Split<T> {

  @Override
  public String id() {
    return bounds.isEmpty()
        ? "all tokens"
        : "tokens (" + bounds.get(0) + ", " + bounds.get(1) + "]";
  }

  @Override
  public String path() {
    return selection.table().toString();
  }

  @Override
  public RecordReader<T> open(ReadContext context) throws IOException {
    CassandraTable table = selection.table();
    List<byte[]> values = new ArrayList<>(selection.values());
    values.addAll(markers);
    String cql = selection.cql(context.pushdown(), values);
    SimpleStatement query =
        SimpleStatement.newInstance(cql, values.stream().map(ByteBuffer::wrap).toArray())
            .setConsistencyLevel(table.consistency)
            .setTimeout(table.cluster.timeout);
    Connection connection = Connection.to(table);
    TokenMap tokens = connection.session().getMetadata().getTokenMap().orElse(null);
    if (tokens != null && !bounds.isEmpty()) {
      query =
          query
              .setRoutingKeyspace(CqlIdentifier.fromInternal(table.keyspace))
              .setRoutingToken(tokens.parse(bounds.get(1).toString()));
    }
    return new SliceReader<>(this, new Pages(connection, table, query), context);
  }
}
