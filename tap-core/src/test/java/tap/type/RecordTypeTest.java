package tap.type;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.apache.avro.generic.GenericRecord;
import org.junit.jupiter.api.Test;
import tap.RecordUtils;
import tap.internal.type.Values;
import tap.type.Samples.Point;

class RecordTypeTest {
  static class Base {
    @SuppressWarnings("UnusedVariable")
    private long id = 7;

    static int ignored;
    transient String cache = "warm";
  }

  static final class Visit extends Base {
    Point where;
    List<Point> trail = new ArrayList<>();
    byte[] token;
  }

  record Dated(java.util.Date when) {}

  record Maybe(List<Optional<String>> names) {}

  record Task(Runnable work) {}

  interface Pet {}

  record Owner(Pet pet) {}

  @SuppressWarnings("ClassCanBeStatic")
  final class Inner {}

  static final class Shadow extends Base {
    @SuppressWarnings("HidingField")
    long id;
  }

  record Endless<T>(Endless<List<T>> next) {}

  static final class Money {
    final long cents;

    Money(long cents) {
      this.cents = cents;
    }
  }

  @Test
  void fieldsArePrivateAndInheritedButNotStaticOrTransient() {
    RecordType<Visit> type = RecordType.of(Visit.class);
    assertThat(type.fields())
        .map(Field::toString)
        .containsExactly("id: Long", "where: Point", "trail: List<Point>", "token: byte[]");
    assertThat(type.fields())
        .map(field -> field.type().isNullable())
        .containsExactly(false, true, true, true);
    assertThat(type.fields().get(0).get(type.newInstance())).isEqualTo(7L);
    assertThat(type.create(new Object[] {1L, null, null, null}).cache).isEqualTo("warm");
  }

  @Test
  void whatCannotBeStoredIsRefusedWithTheFix() {
    Map.of(
            Dated.class,
            "Dated.when: Tap cannot store a java.util.Date. Use java.time.Instant",
            Maybe.class,
            "a reference field may be null",
            Task.class,
            "mark the field transient",
            Owner.class,
            "make it sealed",
            Inner.class,
            "Make it a static nested class",
            Shadow.class,
            "two fields named id",
            Endless.class,
            "grows without end",
            GenericRecord.class,
            "RecordType.of(schema)")
        .forEach(
            (type, fix) ->
                assertThatThrownBy(() -> RecordType.of(type))
                    .isInstanceOf(TypeException.class)
                    .hasMessageContaining(fix));
  }

  @Test
  void aValueThatDoesNotFitIsNamed() {
    assertThatThrownBy(() -> RecordType.of(Point.class).create(new Object[] {null, "a"}))
        .hasMessageContainingAll("Point.x", "null");
  }

  @Test
  void aClassWithoutAnEmptyConstructorIsImmutable() {
    RecordType<Money> type = RecordType.of(Money.class);
    assertThat(type.isMutable()).isFalse();
    assertThat(type.create(new Object[] {5L}).cents).isEqualTo(5);
    assertThat(type.isFixedSize()).isTrue();
    assertThat(RecordType.of(Point.class).isFixedSize()).isFalse();
  }

  @Test
  void copiesShareOnlyWhatCannotChange() {
    Visit from = new Visit();
    from.where = new Point(1, "a");
    from.trail.add(from.where);
    from.token = new byte[] {1};
    Visit to = new Visit();
    RecordUtils.copy(from, to);
    from.trail.clear();
    from.token[0] = 2;
    assertThat(to.where).isSameAs(from.where);
    assertThat(to.trail).containsExactly(new Point(1, "a"));
    assertThat(to.token).containsExactly(1);
    Row row = Row.of("a", 1L);
    assertThat(RecordType.any().copy(row)).isSameAs(row);
    assertThatThrownBy(() -> RecordUtils.copy(from.where, new Point(2, "b")))
        .hasMessageContaining("Point is immutable");
    assertThatThrownBy(() -> RecordUtils.copy(from, new Base()))
        .hasMessageContaining("Cannot copy a Visit into a Base");
  }

  @Test
  void typesSurviveSerializationAndKeepTheirSignature() throws Exception {
    for (RecordType<?> type :
        List.of(
            RecordType.of(Samples.Everything.class),
            RecordType.of(tap.generated.Order.class),
            RecordType.of(tap.generated.Order.getClassSchema()),
            Values.rowType(2))) {
      ByteArrayOutputStream bytes = new ByteArrayOutputStream();
      try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
        out.writeObject(type);
      }
      RecordType<?> copy =
          (RecordType<?>)
              new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
      assertThat(copy).isEqualTo(type).hasSameHashCodeAs(type);
      assertThat(copy.signature()).isEqualTo(type.signature());
      assertThat(copy.schema()).isEqualTo(type.schema());
    }
    assertThat(RecordType.listOf(RecordType.of(Point.class)).signature())
        .isEqualTo("java.util.List<tap.type.Samples$Point{x:int,label:string?}?>");
  }

  @Test
  void aClassOfAnotherLoaderWorks() throws Exception {
    URL classes = Visit.class.getProtectionDomain().getCodeSource().getLocation();
    try (URLClassLoader loader =
        new URLClassLoader(new URL[] {classes}, ClassLoader.getPlatformClassLoader())) {
      RecordType<?> type = RecordType.of(loader.loadClass(Point.class.getName()));
      Object point = type.create(new Object[] {3, "c"});
      assertThat(point.getClass().getClassLoader()).isSameAs(loader);
      assertThat(type.fields()).map(field -> field.get(point)).containsExactly(3, "c");
      assertThat(type).isNotEqualTo(RecordType.of(Point.class));
    }
  }

  @Test
  void keysNameFieldsAndInferTheTypesOfFunctions() {
    RecordType<Visit> type = RecordType.of(Visit.class);
    BoundKey<Visit, Object> key = Key.<Visit>fields(" id , where.label DESC").bind(type);
    assertThat(key.apply(new Visit())).isEqualTo(Row.of(7L, null));
    assertThat(key.hasNull(new Visit())).isTrue();
    assertThat(key.signature()).isEqualTo("id long asc, where.label string? desc");
    assertThat(Key.of((Visit v) -> v.where).bind(type).type())
        .isEqualTo(RecordType.of(Point.class).nullable());
    assertThat(Key.of((Visit v) -> v.trail).bind(type).type()).isEqualTo(RecordType.any());
    assertThatThrownBy(() -> Key.<Visit>fields("where.lable").bind(type))
        .hasMessage("Point has no field lable. Its fields: x, label");
  }

  @Test
  void onlyLikeKeysCanEqual() {
    BoundKey<Visit, ?> id = Key.<Visit>fields("id").bind(RecordType.of(Visit.class));
    RecordType<Point> points = RecordType.of(Point.class);
    assertThat(id.canEqual(Key.of(Point::x).bind(points))).isTrue();
    assertThat(id.canEqual(Key.of(Point::label).bind(points))).isFalse();
    assertThat(id.canEqual(Key.of((Point p) -> p.x() * 1.0).bind(points))).isFalse();
    assertThat(id.canEqual(Key.<Point>fields("x, label").bind(points))).isFalse();
  }
}
