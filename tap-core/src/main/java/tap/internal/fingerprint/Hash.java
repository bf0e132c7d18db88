package tap.internal.fingerprint;

import java.util.HexFormat;
import java.util.List;

/**
 * A running 128-bit hash that guards against accidental collisions, not crafted ones. The JDK's
 * digests take about as long to start as a whole fingerprint should.
 */
public final class Hash {
  private long high = 0x243F6A8885A308D3L;
  private long low = 0x13198A2E03707344L;

  Hash() {}

  /** Names a list of texts in 32 hex digits. */
  public static String of(List<String> texts) {
    Hash hash = new Hash();
    for (String text : texts) {
      hash.add(text);
    }
    return hash.hex();
  }

  public static String of(String... texts) {
    return of(List.of(texts));
  }

  public static String of(byte[] bytes) {
    return new Hash().add(bytes).hex();
  }

  Hash add(long value) {
    high = mix(high ^ value) + low;
    low = mix(low + high);
    return this;
  }

  Hash add(String text) {
    char[] chars = text.toCharArray();
    add(chars.length);
    long word = 0;
    for (int i = 0; i < chars.length; i++) {
      word = word << 16 | chars[i];
      if ((i & 3) == 3) {
        add(word);
      }
    }
    return add(word);
  }

  Hash add(byte[] bytes) {
    add(bytes.length);
    long word = 0;
    for (int i = 0; i < bytes.length; i++) {
      word = word << 8 | (bytes[i] & 0xFF);
      if ((i & 7) == 7) {
        add(word);
      }
    }
    return add(word);
  }

  Hash add(Hash other) {
    return add(other.high).add(other.low);
  }

  /** Adds a member of a set: a series of these calls gives the same hash in any order. */
  Hash addUnordered(Hash member) {
    high += member.high;
    low += member.low;
    return this;
  }

  long shortForm() {
    return low;
  }

  /** The state is mixed and then added to itself, so the steps cannot be run back to a secret. */
  String hex() {
    Hash mixed = new Hash().addUnordered(this).add(1).add(2).add(3).add(4).addUnordered(this);
    return HexFormat.of().toHexDigits(mixed.high).concat(HexFormat.of().toHexDigits(mixed.low));
  }

  /** The finaliser of SplitMix64. */
  static long mix(long value) {
    long z = (value ^ (value >>> 30)) * 0xBF58476D1CE4E5B9L;
    z = (z ^ (z >>> 27)) * 0x94D049BB133111EBL;
    return z ^ (z >>> 31);
  }
}
