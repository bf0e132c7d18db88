package tap.internal.plan;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.NotSerializableException;
import java.io.Serializable;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class FrozenTest {
  record Box(Object content) implements Serializable {}

  @Test
  void whatCannotChangeIsLookedAtInPlaceButStillCopied() throws IOException {
    Box box = new Box(List.of("a", 1, new Box(null)));
    Frozen<Box> frozen = Frozen.of(box);

    assertThat(frozen.peek()).isSameAs(box);
    assertThat(Frozen.of(frozen).thaw().thaw()).isEqualTo(box).isNotSameAs(box);
  }

  @Test
  void whatCanChangeIsTakenAtOnce() throws IOException {
    List<String> list = new ArrayList<>(List.of("a"));
    Frozen<Box> frozen = Frozen.of(new Box(List.of(list)));
    list.add("b");

    assertThat(frozen.peek()).isEqualTo(frozen.thaw()).isEqualTo(new Box(List.of(List.of("a"))));
    assertThatThrownBy(() -> Frozen.of(new Box(List.of(new Object()))))
        .isInstanceOf(NotSerializableException.class);
  }

  static final class Counter implements Serializable {
    private static final long serialVersionUID = 1;

    final BigDecimal step = BigDecimal.TEN;
    transient int count = 7;
  }

  @Test
  void eachCopyHasTransientFieldsOfItsOwnAtAnyDepth() throws IOException {
    Frozen<Counter> alone = Frozen.of(new Counter());
    Frozen<Box> inside = Frozen.of(new Box(new Counter()));
    alone.thaw().count++;
    ((Counter) inside.thaw().content()).count++;

    assertThat(alone.thaw().step).isEqualTo(BigDecimal.TEN);
    assertThat(alone.thaw().count).isZero();
    assertThat(((Counter) inside.thaw().content()).count).isZero();
  }
}
