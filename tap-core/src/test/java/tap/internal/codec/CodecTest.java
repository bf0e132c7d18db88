package tap.internal.codec;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.lang.reflect.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import tap.type.BoundKey;
import tap.type.Key;
import tap.type.RecordType;
import tap.type.Row;
import tap.type.Samples;
import tap.type.TypeException;

class CodecTest {
  @ParameterizedTest
  @MethodSource("tap.type.Samples#types")
  void everyTypeComesBackExactly(Type javaType) {
    RecordType<Object> type = RecordType.of(javaType).nullable().erased();
    List<Object> values =
        new Samples(1, true).many(javaType, javaType == Object.class ? 2000 : 100);
    Codec<Object> codec = Codec.of(type);
    ByteSink out = new ByteSink(0);
    values.forEach(value -> codec.write(value, out));
    ByteSource in = source(out);
    for (Object value : values) {
      assertThat(Samples.show(codec.read(in))).isEqualTo(Samples.show(value));
      assertThat(Samples.show(type.copy(value))).isEqualTo(Samples.show(value));
    }
    assertThat(in.hasMore()).isFalse();
  }

  @Test
  void aGroupedRecordIsPutTogetherFromKeyAndValue() {
    RecordType<Samples.Everything> type = RecordType.of(Samples.Everything.class);
    for (String spec :
        List.of(
            "text",
            "text desc, aLong desc, color",
            "boxedInt, aBoolean desc, anInt, boxedLong",
            "aDouble, text",
            "text, decimal, anInt",
            "point.label",
            "text, text")) {
      BoundKey<Samples.Everything, ?> key = Key.<Samples.Everything>fields(spec).bind(type);
      for (Object value : new Samples(2, true).many(Samples.Everything.class, 60)) {
        if (value != null) {
          assertThat(Samples.show(throughGroup(type, key, (Samples.Everything) value)))
              .as(spec)
              .isEqualTo(Samples.show(value));
        }
      }
    }
  }

  @Test
  void rowsAndScalarsAreGroupedToo() {
    RecordType<Row> rows =
        RecordType.tuple(
            List.of("a", "b", "c"),
            List.of(RecordType.any(), RecordType.of(String.class), RecordType.of(long.class)));
    for (String spec : List.of("a", "c desc, b", "b, a")) {
      assertThat(throughGroup(rows, Key.<Row>fields(spec).bind(rows), Row.of(1, "x", null)))
          .isEqualTo(Row.of(1, "x", null));
    }
    RecordType<String> strings = RecordType.of(String.class).nullable();
    for (String text : Arrays.asList("", "word", null)) {
      assertThat(throughGroup(strings, Key.<String>whole().bind(strings), text)).isEqualTo(text);
      assertThat(throughGroup(strings, Key.<String>none().bind(strings), text)).isEqualTo(text);
    }
  }

  @Test
  void whatTheKeyHoldsIsNotWrittenTwice() {
    RecordType<Samples.Point> type = RecordType.of(Samples.Point.class);
    ByteSink out = new ByteSink(0);
    GroupedCodec.of(type, Key.<Samples.Point>fields("label").bind(type))
        .write(new Samples.Point(1, "a long label"), out);
    assertThat(out.size()).isEqualTo(1);
  }

  record Person(String name, String city, long age) {
    @Override
    public String city() {
      return city.strip();
    }

    String alias() {
      return name;
    }
  }

  @Test
  void aPlainGetterInTheKeyStandsForItsField() {
    RecordType<Person> type = RecordType.of(Person.class);
    Person person = new Person("Name", " City ", 7);
    Map<Key<Person, ?>, Integer> valueBytes =
        Map.of(
            Key.none(), 13,
            Key.of(Person::name), 8,
            Key.of(Person::alias).descending(), 8,
            Key.of(Person::age).then(Key.of(Person::name)), 7,
            Key.of(Person::city), 13,
            Key.<Person, Object>of(Person::name, RecordType.any()), 13,
            Key.<Person, String>of(each -> each.name().substring(1)), 13);
    valueBytes.forEach(
        (key, size) -> {
          ByteSink out = new ByteSink(0);
          GroupedCodec.of(type, key.bind(type)).write(person, out);
          assertThat(out.size()).isEqualTo(size);
          assertThat(throughGroup(type, key.bind(type), person)).isEqualTo(person);
        });
  }

  static class Animal {
    String name;
    Animal friend;
  }

  static final class Dog extends Animal {
    int tricks;
  }

  @Test
  void aSubclassIsRefusedNotSliced() {
    Animal animal = new Animal();
    animal.friend = new Dog();
    assertThatThrownBy(() -> Codec.of(RecordType.of(Animal.class)).write(animal, new ByteSink(0)))
        .isInstanceOf(TypeException.class)
        .hasMessageContainingAll("Dog", "sealed");
    assertThatThrownBy(() -> RecordType.of(Animal.class).copy(animal))
        .isInstanceOf(TypeException.class)
        .hasMessageContaining("Dog");
  }

  @Test
  void aValueThatContainsItselfIsRefused() {
    Animal animal = new Animal();
    animal.friend = animal;
    List<Object> list = new ArrayList<>();
    list.add(list);
    refusesCycle(RecordType.of(Animal.class), animal);
    refusesCycle(RecordType.any(), list);
  }

  private static <T> void refusesCycle(RecordType<T> type, T value) {
    assertThatThrownBy(() -> Codec.of(type).write(value, new ByteSink(0)))
        .hasMessageContaining("contains itself");
    assertThatThrownBy(() -> KeyWriter.of(Key.<T>whole().bind(type)).write(value, new ByteSink(0)))
        .hasMessageContaining("contains itself");
    assertThatThrownBy(() -> type.copy(value)).hasMessageContaining("contains itself");
  }

  @Test
  void nullIsRefusedUnlessTheTypeAllowsIt() {
    for (Class<?> type : List.of(String.class, Animal.class, long.class)) {
      assertThatThrownBy(() -> Codec.of(RecordType.of(type)).write(null, new ByteSink(0)))
          .isInstanceOf(TypeException.class)
          .hasMessageContaining("nullable()");
    }
  }

  private static <T> T throughGroup(RecordType<T> type, BoundKey<T, ?> key, T record) {
    ByteSink keyBytes = new ByteSink(0);
    ByteSink valueBytes = new ByteSink(0);
    GroupedCodec<T> codec = GroupedCodec.of(type, key);
    KeyWriter.of(key).write(record, keyBytes);
    codec.write(record, valueBytes);
    return codec.read(codec.readGroup(source(keyBytes)), source(valueBytes));
  }

  private static ByteSource source(ByteSink sink) {
    ByteSource source = new ByteSource();
    source.reset(sink.toByteArray(), 0, sink.size());
    return source;
  }
}
