package tap.internal.fingerprint;

import java.util.HexFormat;
import java.util.List;

/**
 * SipHash-2-4 with a 128-bit result, over a sequence of 64-bit words. The key is fixed, so it
 * guards against accidental collisions only. The JDK's digests take about as long to start as a
 * whole fingerprint should.
 */
public final class Hash {
  private static final long KEY_0 = 0x0706050403020100L;
  private static final long KEY_1 = 0x0F0E0D0C0B0A0908L;

  private long v0 = KEY_0 ^ 0x736F6D6570736575L;
  private long v1 = KEY_1 ^ 0x646F72616E646F6DL ^ 0xEE;
  private long v2 = KEY_0 ^ 0x6C7967656E657261L;
  private long v3 = KEY_1 ^ 0x7465646279746573L;
  private int words;

  /** The sum of the members that were added in no order. */
  private long firstSum;

  private long secondSum;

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

  public Hash add(long word) {
    v3 ^= word;
    rounds(2);
    v0 ^= word;
    words++;
    return this;
  }

  public Hash add(String text) {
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

  public Hash add(byte[] bytes) {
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

  public Hash add(Hash other) {
    long[] result = other.result();
    return add(result[0]).add(result[1]);
  }

  /** Adds a member of a set: a series of these calls gives the same hash in any order. */
  public Hash addUnordered(Hash member) {
    long[] result = member.result();
    firstSum += result[0];
    secondSum += result[1];
    return this;
  }

  public long shortForm() {
    return result()[0];
  }

  public String hex() {
    long[] result = result();
    HexFormat hex = HexFormat.of();
    return hex.toHexDigits(Long.reverseBytes(result[0]))
        .concat(hex.toHexDigits(Long.reverseBytes(result[1])));
  }

  private long[] result() {
    Hash end = new Hash();
    end.v0 = v0;
    end.v1 = v1;
    end.v2 = v2;
    end.v3 = v3;
    end.words = words;
    if (firstSum != 0 || secondSum != 0) {
      end.add(firstSum).add(secondSum);
    }
    end.add((long) end.words << 59);
    end.v2 ^= 0xEE;
    long first = end.rounds(4);
    end.v1 ^= 0xDD;
    return new long[] {first, end.rounds(4)};
  }

  private long rounds(int count) {
    for (int i = 0; i < count; i++) {
      v0 += v1;
      v1 = (v1 << 13 | v1 >>> 51) ^ v0;
      v0 = v0 << 32 | v0 >>> 32;
      v2 += v3;
      v3 = (v3 << 16 | v3 >>> 48) ^ v2;
      v0 += v3;
      v3 = (v3 << 21 | v3 >>> 43) ^ v0;
      v2 += v1;
      v1 = (v1 << 17 | v1 >>> 47) ^ v2;
      v2 = v2 << 32 | v2 >>> 32;
    }
    return v0 ^ v1 ^ v2 ^ v3;
  }
}
