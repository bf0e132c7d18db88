package tap.cassandra;

import com.datastax.oss.driver.api.core.DefaultConsistencyLevel;
import java.io.Serializable;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.avro.generic.GenericRecord;
import org.jspecify.annotations.Nullable;
import tap.Pipe;
import tap.format.FormatException;
import tap.format.Sink;
import tap.format.Source;
import tap.type.RecordType;

/**
 * A table, and how to read and write it. Immutable: each option gives a changed copy.
 *
 * <p>Each field of a record belongs to the column of its name, or failing that to the one whose
 * name differs only in case and underscores. Other columns are neither read nor written.
 *
 * <p>Writing upserts. It is not atomic, and leaves the rows that it is not told to delete.
 */
public final class CassandraTable implements Serializable, Cloneable {
  private static final long serialVersionUID = 1;
  private static final Pattern NAME = Pattern.compile("\\w+");
  private static final long MAX_TTL_SECONDS = Duration.ofDays(20 * 365).toSeconds();

  /** A field that the user has tied to a column. */
  record Mapping(String field, String column) implements Serializable {}

  final Cassandra cluster;
  final String keyspace;
  final String name;
  List<Mapping> mappings = List.of();
  boolean onlyMapped;
  DefaultConsistencyLevel consistency = DefaultConsistencyLevel.LOCAL_QUORUM;

  Restriction restriction = Restriction.NONE;
  @Nullable String version;
  int pageSize = 10_000;
  int splits;

  @Nullable String writeTimeField;
  @Nullable String deleteField;
  boolean deletesAll;
  long ttlSeconds = -1;
  int inFlight = 256;

  CassandraTable(Cassandra cluster, String keyspace, String name) {
    for (String each : List.of(keyspace, name)) {
      if (!NAME.matcher(each).matches()) {
        throw new IllegalArgumentException(
            FormatException.quote(each)
                + " cannot name a keyspace or table. Use letters, digits and _, without quotes");
      }
    }
    this.cluster = cluster;
    this.keyspace = keyspace;
    this.name = name;
  }

  /**
   * The table as a pipe, to read or to write. For {@code GenericRecord} this connects now, and the
   * schema has every column.
   */
  public <T> Pipe<T> pipe(Class<T> type) {
    if (type != GenericRecord.class) {
      return Pipe.of(type).source(source()).sink(sink());
    }
    TableSchema schema = TableSchema.fetchOrRefuse(this);
    @SuppressWarnings("unchecked") // T is GenericRecord.
    RecordType<T> generic =
        (RecordType<T>) RecordType.of(CqlTypes.rowOf(schema.columns()).schema());
    return pipe(generic);
  }

  /** The table as a pipe of any record type, such as that of an Avro schema. */
  public <T> Pipe<T> pipe(RecordType<T> type) {
    return Pipe.of(type).source(source()).sink(sink());
  }

  /** The table as a source, for a pipe that you make yourself. */
  public <T> Source<T> source() {
    return new TableSource<>(this);
  }

  /** The table as a sink, for a pipe that you make yourself. */
  public <T> Sink<T> sink() {
    return new TableSink<>(this);
  }

  /** Ties a field to a column of another name. */
  public CassandraTable column(String field, String column) {
    Mapping added = new Mapping(field, column);
    return with(
        copy -> copy.mappings = Stream.concat(mappings.stream(), Stream.of(added)).toList());
  }

  /**
   * The consistency level of reads and writes, such as {@code ONE}. The default is LOCAL_QUORUM.
   */
  public CassandraTable consistency(String level) {
    List<DefaultConsistencyLevel> levels =
        Stream.of(DefaultConsistencyLevel.values())
            .filter(each -> !each.isSerial() && each != DefaultConsistencyLevel.ANY)
            .toList();
    DefaultConsistencyLevel chosen =
        levels.stream()
            .filter(each -> each.name().equalsIgnoreCase(level))
            .findFirst()
            .orElseThrow(
                () ->
                    new IllegalArgumentException(
                        "the consistency level " + level + " is not one of " + levels));
    return with(copy -> copy.consistency = chosen);
  }

  /**
   * Reads only the rows that meet a CQL condition, such as {@code "day = ? AND votes > ?"}. The
   * server filters them. Repeated conditions must all hold.
   *
   * @param values one for each {@code ?}, of a class that a field for that column could have
   */
  public CassandraTable where(String condition, Object... values) {
    return with(copy -> copy.restriction = restriction.and(condition, values));
  }

  /**
   * Promises that the rows stay the same until this text changes. Without a version, the table is
   * read on every run.
   */
  public CassandraTable version(String version) {
    return with(copy -> copy.version = version);
  }

  /** The most rows in one page. The default is 10,000; pages of large rows hold fewer. */
  public CassandraTable pageSize(int rows) {
    Cassandra.inRange("the page size", rows, 1, Integer.MAX_VALUE);
    return with(copy -> copy.pageSize = rows);
  }

  /** Reads the table in this many token ranges. By default its size decides, with 16 at least. */
  public CassandraTable splits(int count) {
    Cassandra.inRange("the number of splits", count, 1, Ring.MAX_SLICES);
    return with(copy -> copy.splits = count);
  }

  /**
   * Takes each row's write time from a field: an {@code Instant}, or a long of microseconds since
   * 1970. Rows with one primary key may then differ, and the latest wins.
   */
  public CassandraTable writeTime(String field) {
    return with(copy -> copy.writeTimeField = field);
  }

  /** Deletes the row with a record's primary key, instead of writing it, if this field is true. */
  public CassandraTable deleteWhen(String field) {
    return with(copy -> copy.deleteField = field);
  }

  /** Deletes the row with each record's primary key. Other fields are not used. */
  public CassandraTable deleting() {
    return with(copy -> copy.deletesAll = true);
  }

  /** Lets written values expire after so many whole seconds; zero for never. */
  public CassandraTable timeToLive(Duration time) {
    Cassandra.inRange("the time to live in seconds", time.toSeconds(), 0, MAX_TTL_SECONDS);
    if (time.toNanosPart() != 0) {
      throw new IllegalArgumentException("the time to live must be whole seconds, not " + time);
    }
    return with(copy -> copy.ttlSeconds = time.toSeconds());
  }

  /** The most writes that await an answer. The default is 256; large rows count as several. */
  public CassandraTable maxInFlight(int requests) {
    Cassandra.inRange("the number of requests in flight", requests, 1, 1000);
    return with(copy -> copy.inFlight = requests);
  }

  /** Uses these fields and no others. A field may go to several columns. */
  CassandraTable only(List<Mapping> chosen) {
    return with(
        copy -> {
          copy.mappings = List.copyOf(chosen);
          copy.onlyMapped = true;
        });
  }

  /** The name, in one spelling for all that find this table through the same nodes. */
  String target() {
    return toString().toLowerCase(Locale.ROOT).replace("localhost:", "127.0.0.1:");
  }

  /** The name in messages and manifests, such as {@code table shop.orders at db1:9042}. */
  @Override
  public String toString() {
    return "table " + keyspace + "." + name + " at " + cluster;
  }

  private CassandraTable with(Consumer<CassandraTable> change) {
    try {
      CassandraTable copy = (CassandraTable) clone();
      change.accept(copy);
      return copy;
    } catch (CloneNotSupportedException e) {
      throw new AssertionError(e);
    }
  }
}
