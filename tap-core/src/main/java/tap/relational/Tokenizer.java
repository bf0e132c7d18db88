package tap.relational;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Splits text into words. What it captures must be serializable. */
@FunctionalInterface
public interface Tokenizer extends Serializable {
  /** The words of a text, in order, repeats included. */
  Iterable<String> split(String text);

  /** Splits at white space and keeps case. */
  static Tokenizer whitespace() {
    return splittingAt("");
  }

  /** Splits at white space and at {@code [ ] ( ) , . \}, and gives lower case. */
  static Tokenizer words() {
    return splittingAt("[](),.\\").lowerCase();
  }

  /** Splits at runs of white space and of the given characters. No word is empty. */
  static Tokenizer splittingAt(String separators) {
    return text -> {
      List<String> words = new ArrayList<>();
      int start = 0;
      for (int at = 0; at <= text.length(); ) {
        int next = at < text.length() ? text.codePointAt(at) : ' ';
        int end = at;
        at += Character.charCount(next);
        if (Character.isWhitespace(next) || separators.indexOf(next) >= 0) {
          if (end > start) {
            words.add(text.substring(start, end));
          }
          start = at;
        }
      }
      return words;
    };
  }

  /** This tokenizer's words in lower case, whatever the machine's locale. */
  default Tokenizer lowerCase() {
    return text -> {
      List<String> words = new ArrayList<>();
      for (String word : split(text)) {
        words.add(word.toLowerCase(Locale.ROOT));
      }
      return words;
    };
  }
}
