package tap.cassandra;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import tap.Pipe;
import tap.cassandra.CassandraTable.Mapping;
import tap.query.QueryTap;
import tap.type.RecordType;
import tap.type.Row;

/**
 * A table as a query's generator or sink. Declaring the query connects, to check the scheme against
 * the table. A generator's variables stand in the order of the columns; a sink's are found by name.
 */
public final class CassandraTap implements QueryTap {
  private final CassandraScheme scheme;

  /** A tap for the table of a scheme. */
  public CassandraTap(CassandraScheme scheme) {
    this.scheme = scheme;
  }

  @Override
  public Pipe<?> source(List<String> variables) {
    List<Column> columns = scheme.sourceColumns(scheme.schema());
    if (variables.size() != columns.size()) {
      throw new IllegalArgumentException(
          "%s gives the columns %s, but the query has %s. Give a variable, or _, for each"
              .formatted(this, Column.names(columns), variables));
    }
    List<Mapping> mappings = new ArrayList<>();
    for (int i = 0; i < columns.size(); i++) {
      String name = columns.get(i).name();
      mappings.add(new Mapping(columns.indexOf(columns.get(i)) == i ? name : name + " " + i, name));
    }
    RecordType<Row> type =
        RecordType.tuple(
            mappings.stream().map(Mapping::field).toList(),
            columns.stream().map(column -> CqlTypes.natural(column.type())).toList());
    return Pipe.of(type).source(scheme.table().only(mappings).source());
  }

  @Override
  public Pipe<?> sink(List<String> variables) {
    TableSchema schema = scheme.schema();
    List<Mapping> mappings = new ArrayList<>();
    for (Mapping mapping : scheme.sinkMappings(schema)) {
      int index = ColumnLookup.find(mapping.field(), variables);
      if (index < 0) {
        throw new IllegalArgumentException(
            "column %s of %s takes the variable %s, but the query gives %s"
                .formatted(mapping.column(), this, mapping.field(), variables));
      }
      String column = schema.column(mapping.column(), "the mapping of " + mapping.field()).name();
      mappings.add(new Mapping(variables.get(index), column));
    }
    RecordType<Row> type =
        RecordType.tuple(variables, Collections.nCopies(variables.size(), RecordType.any()));
    return Pipe.of(type).sink(scheme.table().only(mappings).sink());
  }

  @Override
  public List<String> fieldNames() {
    TableSchema schema = scheme.schema();
    return scheme.sourceColumns(schema).stream()
        .map(column -> scheme.variable(schema, column))
        .toList();
  }

  @Override
  public String toString() {
    return scheme.toString();
  }
}
