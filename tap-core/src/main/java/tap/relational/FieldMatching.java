package tap.relational;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.StringJoiner;
import tap.type.BoundKey;
import tap.type.Field;
import tap.type.KeyPart;
import tap.type.Kind;
import tap.type.Pair;
import tap.type.RecordType;
import tap.type.Row;
import tap.type.TypeException;

/**
 * Decides which value fills each field of a result record. A mismatch is a {@link TypeException}
 * that names the field, the value and the fix.
 */
final class FieldMatching {
  /** A recursive type could be spread without end. */
  private static final int MAX_SPREAD_DEPTH = 16;

  private FieldMatching() {}

  /** A value that is still to be placed, and what a message calls it. */
  private record Offer(FieldSource source, String label) {
    RecordType<?> type() {
      return source.type();
    }
  }

  /** The parts of a group's key, then its results, fill the fields in order. */
  static <K, R, O> RecordFiller<K, R, O> inOrder(
      RecordType<O> result, RecordType<K> key, RecordType<R> results, List<String> names) {
    Deque<Offer> offers = new ArrayDeque<>();
    offers.add(new Offer(FieldSource.of(false, key), "the key"));
    FieldSource all = FieldSource.of(true, results);
    for (int i = 0; i < names.size(); i++) {
      FieldSource one = names.size() == 1 ? all : all.then(results.fields().get(i));
      offers.add(new Offer(one, "aggregate " + (i + 1) + " (" + names.get(i) + ")"));
    }
    String rule = "The key's parts, then the results, fill the fields in order";
    List<FieldSource> sources = new ArrayList<>();
    List<Field> fields = fieldsOf(result);
    for (Field field : fields) {
      while (!offers.isEmpty() && mustSpread(offers.element(), field.type())) {
        spread(offers);
      }
      if (offers.isEmpty()) {
        throw new TypeException(
            "nothing is left to fill %s.%s. %s, so add an aggregate or remove the field"
                .formatted(result, field.name(), rule));
      }
      sources.add(placed(offers.remove(), result, field, rule));
    }
    if (!offers.isEmpty()) {
      throw new TypeException(
          "%s has %d fields, and none is left for %s. %s, so add a field"
              .formatted(result, fields.size(), offers.element().label(), rule));
    }
    return new RecordFiller<>(result, List.copyOf(sources));
  }

  /** Whether a value is a record that fills several fields, one with each of its own. */
  private static boolean mustSpread(Offer offer, RecordType<?> field) {
    RecordType<?> value = offer.type();
    return value.kind() == Kind.RECORD
        && (!fits(value, field) || (value.isTuple() && field.kind() == Kind.ANY))
        && (value.isTuple() || field.kind() != Kind.RECORD)
        && offer.source().path().size() < MAX_SPREAD_DEPTH;
  }

  private static void spread(Deque<Offer> offers) {
    Offer whole = offers.remove();
    List<Field> parts = whole.type().fields();
    for (int i = parts.size() - 1; i >= 0; i--) {
      String part = whole.type().isTuple() ? "part " + (i + 1) : parts.get(i).name();
      offers.push(new Offer(whole.source().then(parts.get(i)), part + " of " + whole.label()));
    }
  }

  /** The input's fields fill those of the same name, and window functions the rest, in order. */
  static <T, O> RecordFiller<T, Row, O> windowed(
      RecordType<O> result, RecordType<T> input, List<FrameFunction.Bound<T>> functions) {
    List<String> names = new ArrayList<>();
    List<RecordType<?>> types = new ArrayList<>();
    for (FrameFunction.Bound<T> function : functions) {
      names.add(function.name());
      types.add(function.result());
    }
    RecordType<Row> row = Combinations.columns(types);
    FieldSource record = FieldSource.of(false, input);
    List<String> rest = new ArrayList<>();
    for (Field field : fieldsOf(result)) {
      if (input.field(field.name()).isEmpty()) {
        rest.add(field.name());
      }
    }
    String rule =
        "The fields of %s fill those of the same name, and the functions fill the rest in order"
            .formatted(input);
    boolean holdsRecord =
        rest.size() == functions.size() + 1
            && fits(input, result.field(rest.get(0)).orElseThrow().type());
    if (rest.size() != functions.size() && !holdsRecord) {
      throw new TypeException(
          "%s has %d fields to fill, %s, but there are %d functions, %s. %s"
              .formatted(result, rest.size(), rest, names.size(), names, rule));
    }
    List<FieldSource> sources = new ArrayList<>();
    for (Field field : result.fields()) {
      int index = rest.indexOf(field.name()) - (holdsRecord ? 1 : 0);
      Offer offer;
      if (!rest.contains(field.name())) {
        Field own = input.field(field.name()).orElseThrow();
        offer = new Offer(record.then(own), input + "." + own.name());
      } else if (index < 0) {
        offer = new Offer(record, "the record");
      } else {
        FieldSource column = FieldSource.of(true, row).then(row.fields().get(index));
        offer = new Offer(column, "function " + (index + 1) + " (" + names.get(index) + ")");
        if (functions.get(index).nullAtEdge()) {
          requireNullable(result, field, offer.label() + " is null at the edge of each group");
        }
      }
      sources.add(placed(offer, result, field, rule));
    }
    return new RecordFiller<>(result, List.copyOf(sources));
  }

  /** Each field is taken from the side that has one of its name. */
  static <L, R, O> RecordFiller<L, R, O> joined(
      RecordType<O> result,
      JoinKind kind,
      RecordType<L> left,
      BoundKey<L, ?> leftKey,
      RecordType<R> right,
      BoundKey<R, ?> rightKey) {
    List<FieldSource> all = new ArrayList<>();
    addRecords(FieldSource.of(false, left), all);
    addRecords(FieldSource.of(true, right), all);
    List<FieldSource> sources = new ArrayList<>();
    for (Field field : fieldsOf(result)) {
      List<Offer> found = named(field, all);
      if (found.isEmpty()) {
        throw new TypeException(
            "neither side has a field %s. Their fields: %s. Rename it, or give the join a function"
                .formatted(field.name(), String.join(", ", fieldNames(all))));
      }
      Offer offer = found.get(0);
      boolean missing =
          offer.source().isSecond() ? kind.keepsUnmatchedLeft : kind.keepsUnmatchedRight;
      if (found.size() == 2 && areKeys(offer, found.get(1), leftKey, rightKey)) {
        if (kind.keepsUnmatchedRight) {
          FieldSource other = placed(found.get(1), result, field, "Make the two agree");
          offer = new Offer(offer.source().orElse(other), offer.label());
        }
      } else if (found.size() > 1) {
        throw new TypeException(
            ("%s could be %s or %s, and the join is not on it. Give the join a function that says"
                    + " which")
                .formatted(field.name(), offer.label(), found.get(1).label()));
      } else if (missing) {
        requireNullable(result, field, offer.label() + " is null where there is no match");
      }
      sources.add(placed(offer, result, field, "Make the two agree, or give the join a function"));
    }
    return new RecordFiller<>(result, List.copyOf(sources));
  }

  /** Adds a side and, if it is the pair that an earlier join gave, the records in it. */
  private static void addRecords(FieldSource side, List<FieldSource> records) {
    records.add(side);
    if (side.type().javaClass() == Pair.class) {
      for (Field half : side.type().fields()) {
        addRecords(side.then(half), records);
      }
    }
  }

  /** The fields of a name or else, if there are none, the whole records of the field's class. */
  private static List<Offer> named(Field wanted, List<FieldSource> records) {
    List<Offer> fields = new ArrayList<>();
    List<Offer> wholes = new ArrayList<>();
    for (FieldSource record : records) {
      String owner = (record.isSecond() ? "the right " : "the left ") + record.type();
      Optional<Field> field = record.type().field(wanted.name());
      if (field.isPresent()) {
        fields.add(new Offer(record.then(field.get()), owner + "." + wanted.name()));
      } else if (wanted.type().kind() == Kind.RECORD && fits(record.type(), wanted.type())) {
        wholes.add(new Offer(record, owner));
      }
    }
    return fields.isEmpty() ? wholes : fields;
  }

  private static Set<String> fieldNames(List<FieldSource> records) {
    Set<String> names = new LinkedHashSet<>();
    for (FieldSource record : records) {
      record.type().fields().forEach(field -> names.add(field.name()));
    }
    return names;
  }

  /** Whether the join makes a left field equal to a right one. */
  private static boolean areKeys(
      Offer left, Offer right, BoundKey<?, ?> leftKey, BoundKey<?, ?> rightKey) {
    boolean found = false;
    for (int i = 0; i < leftKey.parts().size() && i < rightKey.parts().size(); i++) {
      found |= is(left, leftKey.parts().get(i)) && is(right, rightKey.parts().get(i));
    }
    return found && !left.source().isSecond() && right.source().isSecond();
  }

  private static boolean is(Offer offer, KeyPart<?> part) {
    StringJoiner path = new StringJoiner(".");
    offer.source().path().forEach(field -> path.add(field.name()));
    return part.sameField().map(Field::name).orElse(part.name()).equals(path.toString());
  }

  private static List<Field> fieldsOf(RecordType<?> result) {
    if (result.fields().isEmpty()) {
      throw new TypeException(result + " has no fields to fill. Give a record class");
    }
    return result.fields();
  }

  private static FieldSource placed(Offer offer, RecordType<?> result, Field field, String fix) {
    if (!fits(offer.type(), field.type()) && !widens(offer.type().kind(), field.type().kind())) {
      throw new TypeException(
          "%s.%s is %s, but %s is %s. %s"
              .formatted(result, field.name(), field.type(), offer.label(), offer.type(), fix));
    }
    return offer.source().into(field);
  }

  private static void requireNullable(RecordType<?> result, Field field, String reason) {
    if (!field.type().isNullable()) {
      throw new TypeException(
          "%s.%s cannot hold null, but %s. Declare it as %s"
              .formatted(result, field.name(), reason, field.type().javaClass().getSimpleName()));
    }
  }

  /** Whether a field can hold a value as it is. What is only known to be an object may fit. */
  private static boolean fits(RecordType<?> value, RecordType<?> field) {
    if (value.kind() == Kind.ANY
        || field.kind() == Kind.ANY
        || value.nonNull().equals(field.nonNull())) {
      return true;
    } else if (field.kind() == Kind.UNION) {
      return field.branches().stream().anyMatch(branch -> fits(value, branch));
    } else if (!field.javaClass().isAssignableFrom(value.javaClass())) {
      return false;
    } else if (field.kind().hasElements()) {
      return fits(value.element(), field.element());
    } else if (field.kind() == Kind.MAP) {
      return fits(value.mapKey(), field.mapKey()) && fits(value.mapValue(), field.mapValue());
    }
    boolean fits = field.isTuple() && value.fields().size() == field.fields().size();
    for (int i = 0; fits && i < field.fields().size(); i++) {
      fits = fits(value.fields().get(i).type(), field.fields().get(i).type());
    }
    return fits;
  }

  private static boolean widens(Kind from, Kind to) {
    boolean small = from == Kind.BYTE || from == Kind.SHORT;
    return (to == Kind.LONG && (small || from == Kind.INT))
        || (to == Kind.INT && small)
        || (to == Kind.DOUBLE && from == Kind.FLOAT);
  }
}
