package tap.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.verify;
import static org.mockito.Mockito.when;
import static tap.testing.TapAssertions.assertRows;

import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import tap.BaseMapper;
import tap.BaseReducer;
import tap.Lookup;
import tap.Pipe;
import tap.TapContext;
import tap.testing.Words.Count;
import tap.testing.Words.Sum;
import tap.testing.Words.Tokenize;
import tap.type.Key;
import tap.type.RecordType;

class RecordingContextTest {
  interface Geography {
    String countryOf(String address);
  }

  static final class Locate extends BaseMapper<String, String> {
    private final Geography geography;

    Locate(Geography geography) {
      this.geography = geography;
    }

    @Override
    public void map(String address, TapContext<String> context) {
      context.write(geography.countryOf(address));
    }
  }

  static final class Box {
    int number;
  }

  @Test
  void aMapperAlone() {
    RecordingContext<Count> context = new RecordingContext<>(Count.class);
    context.map(new Tokenize(), List.of("to be"));
    assertRows(context.written()).areInOrder(new Count("to", 1), new Count("be", 1));
  }

  @Test
  void aReducerAlone() {
    RecordingContext<Count> context = new RecordingContext<>(Count.class);
    context.reduce(new Sum(), List.of(new Count("be", 1), new Count("be", 2)));
    assertRows(context.written()).are(new Count("be", 3));
  }

  @Test
  void aMapperWithAMockedCollaborator() {
    Geography geography = mock(Geography.class);
    when(geography.countryOf("192.0.2.1")).thenReturn("NZ");

    RecordingContext<String> context = new RecordingContext<>(String.class);
    context.map(new Locate(geography), List.of("192.0.2.1"));

    assertRows(context.written()).are("NZ");
    verify(geography).countryOf("192.0.2.1");
  }

  @Test
  void eachWriteIsASnapshotAndEachOutIsFresh() {
    BaseMapper<Integer, Box> mapper =
        new BaseMapper<>() {
          @Override
          public void map(Integer step, Box out, TapContext<Box> context) {
            for (int i = 0; i < 2; i++) {
              out.number += step;
              context.write(out);
            }
          }
        };

    assertThat(new RecordingContext<>(Box.class).map(mapper, List.of(1, 10)).written())
        .map(box -> box.number)
        .containsExactly(1, 2, 10, 20);
  }

  @Test
  void sidesFurtherOutputsParametersAndThePeriodAreThere() {
    Pipe<Count> known = Pipe.of(Count.class);
    Pipe<String> unknown = Pipe.of(String.class);
    BaseMapper<String, String> mapper =
        new BaseMapper<>() {
          private Lookup<String, Count> counts;

          @Override
          public void setup(TapContext<String> context) {
            counts =
                context.lookup(known, Key.fields("word"), RecordType.of(String.class), Key.whole());
          }

          @Override
          public void map(String word, TapContext<String> context) {
            counts
                .matches(word)
                .forEach(count -> context.write(context.get("sign") + count.count()));
            if (!counts.contains(word)) {
              context.write(unknown, word);
              context.count("unknown", 1);
            }
          }

          @Override
          public void cleanup(TapContext<String> context) {
            context.write(context.inputPath() + " " + context.period().plus(1).date());
          }
        };

    RecordingContext<String> context =
        new RecordingContext<>(String.class)
            .with(known, List.of(new Count("a", 1), new Count("c", 2), new Count("a", 3)))
            .with("sign", "+")
            .withPeriod("2026-12-31")
            .withInputPath("in.txt")
            .map(mapper, List.of("a", "b"));

    assertRows(context.written()).areInOrder("+1", "+3", "in.txt 2027-01-01");
    assertRows(context.written(unknown)).are("b");
    assertThat(context.counters()).isEqualTo(Map.of("unknown", 1L));
  }

  @Test
  void aSecondPassOverAGroupFailsAsInTheEngine() {
    BaseReducer<String, String> twice =
        new BaseReducer<>() {
          @Override
          public void reduce(Iterable<String> group, TapContext<String> context) {
            group.forEach(context::write);
            group.forEach(context::write);
          }
        };

    assertThatThrownBy(() -> new RecordingContext<>(String.class).reduce(twice, List.of("a")))
        .hasMessageContaining("only once");
  }
}
