package tap;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.io.IOException;
import java.nio.file.Files;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DeclarationTest extends PipelineFixture {
  static class Mutable {
    int value;
  }

  static class Neither extends BaseMapper<Item, Item> {}

  static class Both extends BaseMapper<Item, Mutable> {
    @Override
    public void map(Item in, Mutable out, TapContext<Mutable> context) {}

    @Override
    public void map(Item in, TapContext<Mutable> context) {}
  }

  static class FillsARecord extends BaseReducer<Item, Item> {
    @Override
    public void reduce(Iterable<Item> in, Item out, TapContext<Item> context) {}
  }

  static class MakesAMutable extends BaseMapper<Item, Mutable> {
    @Override
    public void map(Item in, TapContext<Mutable> context) {}
  }

  static class ReadsText extends BaseMapper<String, Item> {
    ReadsText(int unused) {}

    @Override
    public void map(String in, TapContext<Item> context) {}
  }

  private String mistakes(Pipe<?> pipe, Pipe<?>... more) {
    return catchThrowableOfType(TapException.class, tap().produces(pipe, more)::run).getMessage();
  }

  private String mistakes(Phase phase) {
    Pipe<Object> output = new Pipe<>(path("out"));
    phase.writes(output);
    return mistakes(output);
  }

  @Test
  void allMistakesAreReportedTogetherWithTheirLinesAndNothingIsTouched() {
    Object unserializable = new Object();
    MapFunction<Item, Item> capturing = (item, context) -> context.count("" + unserializable, 1);
    int line = new Throwable().getStackTrace()[0].getLineNumber();
    Phase first = new Phase().reads(items("a1")).groupBy("kye");
    Phase second = new Phase().reads(output(Item.class, first)).map(capturing);
    Phase third = new Phase().reads(output(Item.class, second)).map(new ReadsText(0));

    assertThat(mistakes(third))
        .contains("3 mistakes")
        .contains(
            "DeclarationTest.java:" + (line + 1) + ": groupBy(\"kye\"): Item has no field kye")
        .contains("key, value")
        .contains(":" + (line + 2) + ": the mapper holds or captures a java.lang.Object")
        .contains(":" + (line + 3) + ": mismatched types: mapper ReadsText reads String");
    assertThat(dir).isEmptyDirectory();
  }

  @Test
  void exactlyTheRightMethodMustBeOverridden() {
    assertThat(mistakes(new Phase().reads(items("")).map(Neither.class)))
        .contains("overrides neither", "Override only map(in, context)");
    assertThat(mistakes(new Phase().reads(items("")).map(Both.class)))
        .contains("overrides both", "Override only map(in, out, context)");
    assertThat(mistakes(new Phase().reads(items("")).groupAll().reduce(FillsARecord.class)))
        .contains("Item is immutable", "Override reduce(in, context)");
    assertThat(mistakes(new Phase().reads(items("")).map(MakesAMutable.class)))
        .contains("Mutable is a mutable class", "Override map(in, out, context)");
  }

  @Test
  void codeMustBeUsable() {
    assertThat(mistakes(new Phase().reads(new Pipe<>("in.txt")).map(ReadsText.class)))
        .contains("ReadsText cannot be created");
    assertThat(mistakes(new Phase().reads(items("")).map(FillsARecord.class)))
        .contains("FillsARecord must extend BaseMapper");
    assertThat(mistakes(new Phase().reads(items("")).reduce(FillsARecord.class)))
        .contains("Add groupBy");
    assertThat(mistakes(new Phase().reads(items(""), Pipe.of(String.class).at("in.txt"))))
        .contains("mismatched types");
  }

  @Test
  void noPartOfAPhaseIsDroppedQuietly() {
    MapFunction<Item, Item> same = (item, context) -> context.write(item);
    assertThat(mistakes(new Phase().reads(items("")).map(same).map(same)))
        .contains("map is called twice on one phase. Give each step a phase of its own");
    assertThat(mistakes(new Phase().reads(items("")).sortBy("key").sortBy(Item::value)))
        .contains("sortBy is called twice on one phase. List all fields in one call");
    assertThat(mistakes(new Phase().reads(items(""), same).map(same)))
        .contains("the mapper would never run");
  }

  @Test
  void aLambdaMustTakeTheRecordsThatItIsGiven() {
    MapFunction<String, String> text = (line, context) -> context.write(line);
    assertThat(mistakes(new Phase().reads(items("")).map(text).shuffles(String.class)))
        .contains("the mapper reads String", "holds Item");
    assertThat(mistakes(new Phase().reads(items("")).sortBy(String::length)))
        .contains("sortBy: the function takes String, but the records are Item");
  }

  @Test
  void aPipeWithNoClassTakesThatOfALambda() {
    Pipe<Item> stored = Pipe.of(Item.class).at(path("items.avro"));
    new Phase().reads(items("b2 a1")).writes(stored);
    tap().produces(stored).run();

    MapFunction<Item, String> key = (item, context) -> context.write(item.key());
    assertThat(rows(output(String.class, new Phase().reads(new Pipe<>(path("items.avro")), key))))
        .containsExactly("b", "a");
    Pipe<Item> sorted = new Pipe<>(path("sorted"));
    new Phase().reads(new Pipe<>(path("items.avro"))).sortBy(Item::value).writes(sorted);
    assertThat(rows(sorted)).isEqualTo(list("a1 b2"));
  }

  @Test
  void aShortcutMayReadOnlyWhatItsOwnerHasOrWhatIsMadeFromThatForIt() {
    Pipe<Item> in = items("a1");
    Pipe<Item> foreign = output(Item.class, new Phase().reads(items("b2")));
    assertThat(mistakes(new Phase().reads(in).whenSmall(in, 1, new Phase().reads(foreign))))
        .contains("whenSmall takes one of its owner's inputs");
  }

  @Test
  void theGraphMustBeSound() {
    Pipe<Item> a = Pipe.of(Item.class);
    Pipe<Item> b = Pipe.of(Item.class).at(path("b"));
    new Phase().named("there").reads(a).writes(b);
    assertThat(mistakes(b)).contains("has no path and no phase writes it");
    new Phase().named("back").reads(b).writes(a);
    assertThat(mistakes(b)).contains("there -> back -> there");
    new Phase().named("again").reads(items("")).writes(b);
    assertThat(mistakes(b)).contains("two producers: phase there", "phase again");
    assertThat(mistakes(Pipe.of(Item.class).at(path("c")))).contains("no phase writes it");
    assertThat(mistakes(new Phase())).contains("has no input");
  }

  private Pipe<String> copy(String from, String to) {
    Pipe<String> output = Pipe.of(String.class).at(path(to));
    new Phase().reads(Pipe.of(String.class).at(path(from))).writes(output);
    return output;
  }

  @ParameterizedTest
  @CsvSource({
    "in, in/out, is inside input",
    "in, in/../in/deep/out.txt, is inside input",
    "link, in/out, is inside input",
    "in, link/out, is inside input",
    "in/*, in/out, is inside input",
    "in/*.txt, in/out.txt, is inside input",
    "in/**/*.txt, in/x/y/out.txt, is inside input",
    "in/a.txt, in, is inside output",
    "in/a.txt, in/a.txt, reads its own output",
  })
  void anOutputAndAnInputMayNotOverlap(String from, String to, String message) throws IOException {
    file("in/a.txt", "a\n");
    Files.createSymbolicLink(dir.resolve("link"), dir.resolve("in"));
    assertThat(mistakes(copy(from, to))).contains(message);
  }

  @ParameterizedTest
  @CsvSource({"in, in2", "in, in/_out", "in/*.txt, in/out"})
  void anOutputMayLieWhereTheInputDoesNotLook(String from, String to) {
    file("in/a.txt", "a\n");
    assertThat(rows(copy(from, to))).containsExactly("a");
    assertThat(tap().produces(copy(from, to)).run().ran()).isEmpty();
  }

  @Test
  void outputsMayNotOverlap() {
    assertThat(mistakes(copy("a.txt", "out"), copy("b.txt", "./out"))).contains("two producers");
    assertThat(mistakes(copy("a.txt", "out"), copy("b.txt", "out/b"))).contains("inside the other");
  }
}
