package tap.relational;

import java.util.List;
import org.jspecify.annotations.Nullable;
import tap.type.Key;

/**
 * Counts words. Stop words go after the counting, so changing them does not read the text again.
 */
public final class WordCount {
  /** How often a word occurs. */
  public record Count(String word, long count) {}

  private final Tokenizer tokenizer;
  private final @Nullable Relation<String> stopWords;

  private WordCount(Tokenizer tokenizer, @Nullable Relation<String> stopWords) {
    this.tokenizer = tokenizer;
    this.stopWords = stopWords;
  }

  /** Counts the words that a tokenizer finds. */
  public static WordCount using(Tokenizer tokenizer) {
    return new WordCount(tokenizer, null);
  }

  /** Leaves out these words, compared as written with what the tokenizer gives. */
  public WordCount without(Relation<String> stopWords) {
    return new WordCount(tokenizer, stopWords);
  }

  /** Each word of the texts and its count. A null text has no words. */
  public Relation<Count> count(Relation<String> texts) {
    Tokenizer words = tokenizer;
    Relation<Count> counts =
        texts
            .flatMap(String.class, text -> text == null ? List.of() : words.split(text))
            .named("split words")
            .groupBy(Key.whole())
            .aggregate(Aggregates.count(), Count.class, Count::new)
            .named("count words");
    return stopWords == null
        ? counts
        : counts
            .antiJoin(stopWords, On.keys(Key.<Count>field("word"), Key.<String>whole()))
            .named("drop stop words");
  }
}
