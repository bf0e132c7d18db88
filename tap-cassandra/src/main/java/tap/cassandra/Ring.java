package tap.cassandra;

import com.datastax.oss.driver.api.core.type.DataType;
import com.datastax.oss.driver.api.core.type.DataTypes;
import java.math.BigInteger;
import java.util.Optional;
import tap.spi.Scalars;
import tap.type.RecordType;

/**
 * The tokens of a partitioner: those above {@code least}, up to {@code greatest}. Slices of this
 * line, unlike the nodes' own ranges, never wrap around and do not change with the cluster.
 */
record Ring(BigInteger least, BigInteger greatest, DataType tokenType) {
  static final int MAX_SLICES = 1 << 16;

  /** Empty for a partitioner whose tokens are not spread evenly. */
  static Optional<Ring> of(String partitioner) {
    if (partitioner.endsWith(".Murmur3Partitioner")) {
      return Optional.of(
          new Ring(
              BigInteger.valueOf(Long.MIN_VALUE),
              BigInteger.valueOf(Long.MAX_VALUE),
              DataTypes.BIGINT));
    } else if (partitioner.endsWith(".RandomPartitioner")) {
      return Optional.of(
          new Ring(BigInteger.valueOf(-1), BigInteger.ONE.shiftLeft(127), DataTypes.VARINT));
    }
    return Optional.empty();
  }

  /** The last token before slice {@code index} of {@code count}. */
  BigInteger bound(int index, int count) {
    return greatest
        .subtract(least)
        .multiply(BigInteger.valueOf(index))
        .divide(BigInteger.valueOf(count))
        .add(least);
  }

  byte[] encode(BigInteger token) {
    return (byte[]) Scalars.plain(Encoders.of(RecordType.any(), tokenType).encode(token));
  }
}
