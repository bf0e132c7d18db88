package tap.formats.parquet;

import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimeUnit;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Type.Repetition;
import org.apache.parquet.schema.Types;
import org.jspecify.annotations.Nullable;
import tap.format.FormatException;
import tap.internal.type.avro.AvroScalars;
import tap.type.Kind;
import tap.type.TypeException;

/**
 * The timestamp columns of one file. Neither of Parquet's units suits all data: microseconds lose
 * digits, while nanoseconds end in 2262 and Spark refuses them. So unless a unit is named, a
 * rehearsal on the first records finds the columns that need nanoseconds.
 */
final class Timestamps {
  private final @Nullable ChronoUnit named;
  private final Set<List<String>> fineColumns = new HashSet<>();
  private boolean rehearsing;
  private boolean anyColumn;

  Timestamps(@Nullable ChronoUnit named) {
    this.named = named;
    this.rehearsing = named == null;
  }

  /** Whether there is a column whose unit is still open. Its shredders only take note of values. */
  boolean isRehearsing() {
    return rehearsing && anyColumn;
  }

  /** Fixes the units, for the shredders that are made from now on. */
  void settle() {
    rehearsing = false;
  }

  /**
   * A column for one member of the union in which Avro holds an instant or a local time and date.
   */
  Shredder column(Schema member, List<String> path, Repetition repetition) {
    anyColumn = true;
    String name = path.get(path.size() - 1);
    boolean nanos = named == ChronoUnit.NANOS || fineColumns.contains(path);
    AvroScalars from = AvroScalars.of(member);
    AvroScalars to =
        AvroScalars.of(
            (nanos ? LogicalTypes.timestampNanos() : LogicalTypes.timestampMicros())
                .addToSchema(Schema.create(Schema.Type.LONG)));
    return new Shredder(
        Types.primitive(PrimitiveTypeName.INT64, repetition)
            .as(
                LogicalTypeAnnotation.timestampType(
                    from.type().kind() == Kind.INSTANT, nanos ? TimeUnit.NANOS : TimeUnit.MICROS))
            .named(name),
        (in, out) -> {
          Object value = in.readJava(from);
          Instant instant =
              value instanceof LocalDateTime local
                  ? local.toInstant(ZoneOffset.UTC)
                  : (Instant) value;
          boolean fine = !instant.truncatedTo(ChronoUnit.MICROS).equals(instant);
          if (rehearsing && fine) {
            fineColumns.add(path);
            return;
          }
          try {
            out.addLong((Long) to.toAvro(instant));
          } catch (TypeException e) {
            throw FormatException.inField("", "", name, value.toString(), problem(nanos, fine));
          }
        });
  }

  private static String problem(boolean nanos, boolean fine) {
    if (nanos) {
      return "is outside the years 1677 to 2262 that this column's nanoseconds reach. Truncate its values to microseconds and use ParquetFormat's microseconds(), or write Avro";
    }
    return fine
        ? "does not fit this column's microseconds. Truncate it, or use ParquetFormat's nanoseconds()"
        : "is outside the years that a Parquet timestamp reaches. Write null in its place, or Avro";
  }
}
