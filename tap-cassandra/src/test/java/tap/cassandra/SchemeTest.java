package tap.cassandra;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static tap.cassandra.Server.cql;
import static tap.cassandra.Server.select;
import static tap.testing.TapAssertions.assertRows;

import java.math.BigDecimal;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import tap.Pipe;
import tap.query.Fields;
import tap.query.Subquery;
import tap.testing.Workspace;
import tap.testing.WorkspaceExtension;
import tap.type.RecordType;

/** The tables and settings of cascading-cassandra, written and read by queries. */
@ExtendWith(WorkspaceExtension.class)
class SchemeTest {
  private static final String MURMUR = "org.apache.cassandra.dht.Murmur3Partitioner";

  private static Map<String, Object> settings(String table, Map<String, ?> more) {
    Map<String, Object> settings = new HashMap<>();
    settings.put("db.host", "127.0.0.1");
    settings.put("db.port", "" + Server.get().port);
    settings.put("db.username", Server.USER);
    settings.put("db.password", Server.PASSWORD);
    settings.put("db.keyspace", Server.KEYSPACE);
    settings.put("db.inputPartitioner", MURMUR);
    settings.put("db.outputPartitioner", MURMUR);
    settings.put("db.columnFamily", table);
    settings.putAll(more);
    return settings;
  }

  static CassandraTap tap(String table, Map<String, ?> more) {
    return new CassandraTap(new CassandraScheme(settings(table, more)));
  }

  private static void write(
      Workspace workspace, CassandraTap tap, String variables, List<?>... rows) {
    Fields fields = new Fields(List.of(variables.split(" ")));
    workspace.run(new Subquery(fields).predicate(List.of(rows), fields).writes(tap));
  }

  private static List<String> read(Workspace workspace, CassandraTap tap, String variables) {
    Fields fields = new Fields(List.of(variables.split(" ")));
    return workspace
        .rows(
            new Subquery(fields)
                .predicate(tap, fields)
                .writes(Pipe.of(RecordType.listOf(RecordType.any()))))
        .stream()
        .map(row -> row.stream().map(String::valueOf).collect(joining(" ")))
        .toList();
  }

  @BeforeAll
  static void createTables() {
    cql(
        """
        CREATE TABLE libraries (name varchar, language varchar, schmotes int, votes int,
          PRIMARY KEY (name)) WITH COMPACT STORAGE""",
        """
        CREATE TABLE libraries_wide (name varchar, language varchar, votes int,
          PRIMARY KEY (name, language)) WITH COMPACT STORAGE""");
  }

  @Test
  void staticRows(Workspace workspace) {
    Map<String, String> types =
        Map.of(
            "name",
            "UTF8Type",
            "language",
            "UTF8Type",
            "schmotes",
            "Int32Type",
            "votes",
            "Int32Type");
    Map<String, String> mappings =
        Map.of("name", "?value1", "language", "?value2", "schmotes", "!value3", "votes", "?value4");
    write(
        workspace,
        tap(
            "libraries",
            Map.of("types", types, "mappings.rowKey", "name", "mappings.sink", mappings)),
        "?value4 !value3 ?value2 ?value1",
        Arrays.asList(10, null, "Clojure", "Cassaforte"),
        List.of(20L, 1, "", "Tap"));
    assertRows(select("SELECT name, language, schmotes, votes FROM libraries"))
        .are("Cassaforte Clojure null 10", "Tap  1 20");

    CassandraTap source =
        tap(
            "libraries",
            Map.of("types", types, "mappings.source", List.of("votes", "schmotes", "language")));
    assertRows(read(workspace, source, "?name ?votes !schmotes ?language"))
        .are("Cassaforte 10 null Clojure", "Tap 20 1 ");
    assertRows(read(workspace, source, "?name ?votes ?schmotes ?language")).are("Tap 20 1 ");
    assertRows(read(workspace, tap("libraries", Map.of("mappings.source", "name")), "?a ?b"))
        .are("Cassaforte Cassaforte", "Tap Tap");
  }

  private static CassandraTap dynamic(
      String table, String name, String value, Object nameVariables) {
    return tap(
        table,
        Map.of(
            "types.dynamic", Map.of("rowKey", "UTF8Type", "columnName", name, "columnValue", value),
            "mappings.dynamic",
                Map.of("rowKey", "?key", "columnName", nameVariables, "columnValue", "?value")));
  }

  @Test
  void wideRows(Workspace workspace) {
    CassandraTap tap = dynamic("libraries_wide", "UTF8Type", "Int32Type", "?name");
    write(
        workspace,
        tap,
        "?key ?name ?value",
        List.of("a", "Java", 1),
        List.of("a", "Clojure", 2),
        List.of("b", "Java", 3));
    String[] rows = {"a Java 1", "a Clojure 2", "b Java 3"};
    assertRows(select("SELECT * FROM libraries_wide")).are(rows);
    assertRows(read(workspace, tap, "?key ?name ?value")).are(rows);
  }

  @Test
  void wideRowsWithACompositeName(Workspace workspace) {
    cql(
        """
        CREATE TABLE readings (k text, at timestamp, n bigint, v text, PRIMARY KEY (k, at, n))
          WITH COMPACT STORAGE AND CLUSTERING ORDER BY (at DESC, n ASC)""");
    CassandraTap tap =
        dynamic(
            "readings",
            "CompositeType(ReversedType(DateType), LongType)",
            "UTF8Type",
            List.of("?at", "?n"));
    write(workspace, tap, "?key ?at ?n ?value", List.of("a", Instant.EPOCH, 2, "x"));
    assertRows(select("SELECT * FROM readings")).are("a 1970-01-01T00:00:00Z 2 x");
    assertRows(read(workspace, tap, "?key ?at ?n ?value")).are("a 1970-01-01T00:00:00Z 2 x");
  }

  @Test
  void cqlKeysAndValuesHaveDefaultVariables(Workspace workspace) {
    cql(
        "CREATE TABLE versions (id text, version int, date timestamp, count decimal, other decimal, PRIMARY KEY (id, version))");
    Map<String, Object> settings =
        settings(
            "versions",
            Map.of(
                "mappings.cqlKeys", List.of("id", "version:?ver"),
                "mappings.cqlValues", List.of("date", "count:?count"),
                "types",
                    Map.of(
                        "id",
                        "UTF8Type",
                        "version",
                        "Int32Type",
                        "date",
                        "DateType",
                        "count",
                        "DecimalType")));
    CassandraTap tap = new CassandraTap(new CassandraCQL3Scheme(settings));
    assertThat(tap.fieldNames()).containsExactly("?id", "?ver", "!date", "?count");
    write(
        workspace,
        tap,
        "?count !date ?ver ?id",
        List.of(new BigDecimal("1.50"), Instant.EPOCH, 1, "a"),
        Arrays.asList(2, null, 2, "a"));
    String[] rows = {"a 1 1970-01-01T00:00:00Z 1.50", "a 2 null 2"};
    assertRows(select("SELECT id, version, date, count FROM versions")).are(rows);
    assertRows(read(workspace, tap, "?id ?ver !date ?count")).are(rows);

    settings.put("sink.outputCQL", "UPDATE versions USING TTL 9999 SET date = ?, \"other\" = ?");
    settings.put("source.columns", "count, other");
    settings.put("source.whereClauses", "version = ?");
    settings.put("source.whereValues", List.of(2));
    settings.put("source.CQLPageRowSize", "1");
    tap = new CassandraTap(new CassandraCQL3Scheme(settings));
    write(workspace, tap, "?id ?ver !date ?count", Arrays.asList("a", 2, null, 7));
    assertRows(read(workspace, tap, "?id ?ver ?count ?other")).are("a 2 2 7");
  }

  @Test
  void aWrongSettingIsNamed(Workspace workspace) {
    Map<String, Map<String, ?>> mistakes = new LinkedHashMap<>();
    mistakes.put("unknown setting db.hots", Map.of("db.hots", "x"));
    mistakes.put("db.port must be a whole number", Map.of("db.port", "x"));
    mistakes.put("source.predicate needs Thrift", Map.of("source.predicate", "x"));
    mistakes.put("types must be a map", Map.of("types", "x"));
    mistakes.put(
        "types: votes is IntegerType, but the server has Int32Type",
        Map.of("types", Map.of("votes", "IntegerType")));
    mistakes.put(
        "types: table libraries has no column vots", Map.of("types", Map.of("vots", "Int32Type")));
    mistakes.put(
        "types.dynamic has the unknown key rowkey",
        Map.of("types.dynamic", Map.of("rowkey", "UTF8Type")));
    mistakes.put(
        "db.inputPartitioner is RandomPartitioner, but the server has " + MURMUR,
        Map.of("db.inputPartitioner", "RandomPartitioner"));
    mistakes.put("a sink needs one of mappings.sink", Map.of());
    mistakes.put(
        "mappings.rowKey is [votes], but the table's key is [name]",
        Map.of("mappings.rowKey", "votes", "mappings.sink", Map.of()));
    mistakes.put(
        "takes the variable ?b, but the query gives [?a]",
        Map.of("mappings.sink", Map.of("name", "?b")));
    mistakes.put(
        "would add twice", Map.of("sink.outputCQL", "UPDATE libraries SET votes = votes + ?"));
    mistakes.forEach(
        (message, settings) ->
            assertThatThrownBy(
                    () -> write(workspace, tap("libraries", settings), "?a", List.of("x")))
                .hasMessageContaining(message)
                .hasMessageNotContaining(Server.PASSWORD));
    assertThatThrownBy(() -> read(workspace, tap("libraries", Map.of()), "?a"))
        .hasMessageContaining("gives the columns [name, language, schmotes, votes]");
  }
}
