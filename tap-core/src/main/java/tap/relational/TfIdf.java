package tap.relational;

import java.util.Objects;
import org.jspecify.annotations.Nullable;
import tap.type.Key;
import tap.type.KeyFunction;
import tap.type.RecordType;

/**
 * Weighs each word in each document as tf × ln(N / (1 + df)): tf is its count in the document, df
 * the number of documents that hold it, and N the number of documents with any word that is not a
 * stop word. Changing the stop words does not read the documents again.
 */
public final class TfIdf {
  /** The weight of a word in a document. It may be zero or negative. */
  public record Score(String document, String word, double tfidf) {}

  record Occurrence(String document, String word) {}

  record Term(String document, String word, long count) {}

  record Rarity(String word, double idf) {}

  private final Tokenizer tokenizer;
  private final @Nullable Relation<String> stopWords;

  private TfIdf(Tokenizer tokenizer, @Nullable Relation<String> stopWords) {
    this.tokenizer = tokenizer;
    this.stopWords = stopWords;
  }

  /** Weighs the words that a tokenizer finds. */
  public static TfIdf using(Tokenizer tokenizer) {
    return new TfIdf(tokenizer, null);
  }

  /** Leaves out these words, compared as written with what the tokenizer gives. */
  public TfIdf without(Relation<String> stopWords) {
    return new TfIdf(tokenizer, stopWords);
  }

  /** The scores. Records with the same id are one document, and a null text has no words. */
  public <T> Relation<Score> score(
      Relation<T> documents, KeyFunction<T, String> id, KeyFunction<T, String> text) {
    Relation<Term> terms = countTerms(documents, id, text, tokenizer);
    if (stopWords != null) {
      terms =
          terms
              .antiJoin(stopWords, On.keys(Key.<Term>field("word"), Key.<String>whole()))
              .named("drop stop words");
    }
    Relation<Long> documentCount =
        terms
            .groupBy(Term::document)
            .keys(RecordType.of(String.class).nullable())
            .named("list documents")
            .count()
            .named("count documents");
    Relation<Rarity> rarities =
        terms
            .groupBy(Term::word)
            .count()
            .named("document frequency")
            .crossJoin(
                documentCount,
                Rarity.class,
                // StrictMath gives the same digits on every machine.
                (df, n) -> new Rarity(df.first(), StrictMath.log(n / (1.0 + df.second()))))
            .named("idf");
    return terms
        .join(
            rarities,
            Term::word,
            Rarity::word,
            Score.class,
            (term, rarity) -> new Score(term.document(), term.word(), term.count() * rarity.idf()))
        .named("tf-idf");
  }

  private static <T> Relation<Term> countTerms(
      Relation<T> documents,
      KeyFunction<T, String> id,
      KeyFunction<T, String> text,
      Tokenizer tokenizer) {
    return documents
        .<Occurrence>process(
            RecordType.of(Occurrence.class),
            (document, out) -> {
              String name = id.apply(document);
              for (String word :
                  tokenizer.split(Objects.requireNonNullElse(text.apply(document), ""))) {
                out.write(new Occurrence(name, word));
              }
            })
        .named("split words")
        .groupBy(Key.whole())
        .aggregate(
            Aggregates.count(),
            Term.class,
            (occurrence, count) -> new Term(occurrence.document(), occurrence.word(), count))
        .named("term frequency");
  }
}
