package tap.formats.internal.nested;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import tap.format.FormatException;
import tap.internal.format.FieldDefaults;
import tap.internal.format.FieldNames;
import tap.internal.type.Projection;
import tap.type.Field;
import tap.type.RecordType;

/**
 * Refuses an input in which no record has some field, while keys fill no field: most likely the key
 * was renamed, and every value would be null. It reads only until each field has been seen.
 */
public final class AbsentFields {
  /** If so many records have no stray key beside an unseen field, the rest are not looked at. */
  private static final int RECORDS_WITHOUT_DOUBT = 10_000;

  /** Inner objects with none of the fields may be sparse, as tags are. This many are evidence. */
  private static final int UNRELATED_OBJECTS = 100;

  private final RecordType<?> root;
  private final KeySurvey survey;

  /** The fields without a default that no record has had so far. */
  private final Map<KeySurvey.Seen, List<Field>> unseen = new LinkedHashMap<>();

  private long records;
  private @Nullable NestedValue first;

  private AbsentFields(RecordType<?> type) {
    this.root = Projection.declared(type).nonNull();
    this.survey = new KeySurvey(type);
    for (KeySurvey.Seen seen : survey.all()) {
      FieldDefaults defaults = new FieldDefaults(seen.type);
      List<Field> fields =
          new ArrayList<>(defaults.canBeDeclared() ? seen.type.fields() : List.of());
      // A projection leaves out the fields that folders supply.
      fields.removeIf(field -> seen.type.equals(root) && type.field(field.name()).isEmpty());
      unseen.put(seen, fields);
    }
  }

  /** Checks the files of one input. */
  public static void check(List<ValueFile> files, RecordType<?> type) throws IOException {
    AbsentFields check = new AbsentFields(type);
    for (ValueFile file : files) {
      try {
        if (!check.isOpen() || !file.visit(Long.MAX_VALUE, check::add)) {
          return;
        }
      } catch (FormatException malformed) {
        if (check.records == 0 && file.json() && malformed.reason().equals(file.text().tooLong())) {
          throw new FormatException(
              malformed.path(),
              malformed.position(),
              malformed.reason() + ". " + NodeBinder.pointerAdvice(null),
              malformed);
        }
        return; // The run reports it.
      }
    }
    for (KeySurvey.Seen seen : check.unseen.keySet()) {
      if (check.isDoubtful(seen)) {
        throw check.refusal(seen, files);
      }
    }
  }

  private boolean add(NestedValue record) {
    first = first == null ? record : first;
    survey.add(record);
    records++;
    unseen.forEach((seen, fields) -> fields.removeIf(field -> seen.fits[field.index()] != null));
    if (records == 1) {
      // Only now, since working out a default may load Avro's schemas.
      unseen.forEach((seen, fields) -> fields.removeIf(new FieldDefaults(seen.type)::has));
    }
    return isOpen()
        && (records < RECORDS_WITHOUT_DOUBT || unseen.keySet().stream().anyMatch(this::isDoubtful));
  }

  private boolean isOpen() {
    for (List<Field> fields : unseen.values()) {
      if (!fields.isEmpty()) {
        return true;
      }
    }
    return false;
  }

  private boolean isDoubtful(KeySurvey.Seen seen) {
    return !requireNonNull(unseen.get(seen)).isEmpty()
        && !seen.strays.isEmpty()
        && (seen.type.equals(root)
            || seen.objects >= UNRELATED_OBJECTS
            || Arrays.stream(seen.fits).anyMatch(Objects::nonNull));
  }

  private FormatException refusal(KeySurvey.Seen seen, List<ValueFile> files) throws IOException {
    List<Field> fields = requireNonNull(unseen.get(seen));
    List<String> strays = List.copyOf(seen.strays);
    Field field = fields.get(0);
    String pointer =
        records <= files.size() && first != null ? NodeBinder.pointerToRecords(first, 0) : null;
    boolean unrelated = Arrays.stream(seen.fits).allMatch(Objects::isNull);
    return new FormatException(
        files.get(0).file().path(),
        files.get(0).firstPosition(),
        "no record %shas %s %s of %s, while %s %s no field. %s%s"
            .formatted(
                files.size() > 1 ? "in the input's " + files.size() + " files " : "",
                fields.size() == 1 ? "the field" : "the fields",
                String.join(", ", fields.stream().map(Field::name).toList()),
                seen.type,
                (strays.size() == 1 ? "the key " : "the keys ") + FieldNames.list(strays),
                strays.size() == 1 ? "fills" : "fill",
                new FieldDefaults(seen.type).advice(field, FieldNames.nearest(field, strays)),
                files.get(0).json() && seen.type.equals(root) && (pointer != null || unrelated)
                    ? ". " + NodeBinder.pointerAdvice(pointer)
                    : ""));
  }
}
