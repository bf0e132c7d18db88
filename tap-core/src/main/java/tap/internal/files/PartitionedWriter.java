package tap.internal.files;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.Closeable;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.channels.Channels;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import tap.format.RecordWriter;
import tap.format.WriteContext;
import tap.internal.codec.ByteSink;
import tap.internal.codec.ByteSource;
import tap.internal.codec.Codec;
import tap.internal.storage.PathNames;
import tap.spi.Storage;

/**
 * Writes one part into a folder for each value of some fields, with few files open however many
 * values there are. The first values get their files at once. Records with other values are dealt
 * by hash into overflow files, and each of those is written out the same way at the end. So a
 * partition gets one file from each task, with its records in order.
 */
final class PartitionedWriter<T> implements RecordWriter<T> {
  /** Few, because a Parquet writer holds a whole row group in memory. */
  private static final int OPEN_PARTITIONS = 4;

  private static final int OVERFLOW_BITS = 4;

  private final PartFiles<T> files;
  private final PartitionFields<T> fields;
  private final int part;
  private final WriteContext context;
  private final int round;
  private final Storage storage;
  private final Codec<T> codec;
  private final ByteSink encoded = new ByteSink(256);
  private final Map<List<PartitionName>, RecordWriter<T>> partitions = new HashMap<>();
  private final Map<Integer, DataOutputStream> overflows = new TreeMap<>();

  PartitionedWriter(PartFiles<T> files, PartitionFields<T> fields, int part, WriteContext context) {
    this(files, fields, part, context, 0);
  }

  private PartitionedWriter(
      PartFiles<T> files, PartitionFields<T> fields, int part, WriteContext context, int round) {
    this.files = files;
    this.fields = fields;
    this.part = part;
    this.context = context;
    this.round = round;
    this.storage = files.storages().of(files.folder());
    this.codec = Codec.of(files.type());
  }

  @Override
  public void write(T record) throws IOException {
    List<PartitionName> partition = fields.partitionOf(record);
    RecordWriter<T> writer = partitions.get(partition);
    if (writer == null && partitions.size() < OPEN_PARTITIONS) {
      writer = fields.create(files, partition, part, context);
      partitions.put(partition, writer);
    }
    if (writer == null) {
      overflow(bucket(partition), record);
    } else {
      writer.write(record);
    }
  }

  private int bucket(List<PartitionName> partition) {
    long hash = round;
    for (PartitionName level : partition) {
      String value = level.value() + "/";
      for (int i = 0; i < value.length(); i++) {
        hash = (Long.rotateLeft(hash, 23) + value.charAt(i)) * 0x9E3779B97F4A7C15L;
      }
    }
    return (int) (hash >>> (Long.SIZE - OVERFLOW_BITS));
  }

  private void overflow(int bucket, T record) throws IOException {
    DataOutputStream out = overflows.get(bucket);
    if (out == null) {
      out = new DataOutputStream(new BufferedOutputStream(storage.create(overflowPath(bucket))));
      overflows.put(bucket, out);
    }
    encoded.clear();
    codec.write(record, encoded);
    out.writeInt(encoded.size());
    out.write(encoded.array(), 0, encoded.size());
  }

  private String overflowPath(int bucket) {
    return PathNames.child(files.folder(), "_overflow-" + part + "-" + round + "-" + bucket);
  }

  @Override
  public void close() throws IOException {
    List<Integer> buckets = List.copyOf(overflows.keySet());
    List<Closeable> open = new ArrayList<>(partitions.values());
    open.addAll(overflows.values());
    partitions.clear();
    overflows.clear();
    closeAll(open);
    for (int bucket : buckets) {
      writeOut(overflowPath(bucket));
    }
  }

  private static void closeAll(List<Closeable> open) throws IOException {
    if (!open.isEmpty()) {
      Closeable first = open.get(0);
      try (first) {
        closeAll(open.subList(1, open.size()));
      }
    }
  }

  private void writeOut(String path) throws IOException {
    ByteSource source = new ByteSource();
    try (RecordWriter<T> next = new PartitionedWriter<>(files, fields, part, context, round + 1);
        DataInputStream in =
            new DataInputStream(
                new BufferedInputStream(Channels.newInputStream(storage.read(path))))) {
      for (int high = in.read(); high >= 0; high = in.read()) {
        byte[] bytes = new byte[high << 24 | in.readUnsignedByte() << 16 | in.readUnsignedShort()];
        in.readFully(bytes);
        source.reset(bytes, 0, bytes.length);
        next.write(codec.read(source));
      }
    }
    storage.delete(path);
  }
}
