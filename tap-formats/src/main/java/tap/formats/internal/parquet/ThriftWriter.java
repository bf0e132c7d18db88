package tap.formats.internal.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import tap.internal.codec.ByteSink;

/** Builds one structure in Thrift's compact protocol. Its fields must come in rising order. */
final class ThriftWriter {
  private final ByteSink out = new ByteSink(32);
  private int lastId;

  private void head(int id, int type) {
    out.writeByte((id - lastId) << 4 | type); // No two of Parquet's numbers are over 15 apart.
    lastId = id;
  }

  ThriftWriter flag(int id, boolean value) {
    head(id, value ? ThriftStruct.TRUE : ThriftStruct.FALSE);
    return this;
  }

  ThriftWriter smallInteger(int id, int value) {
    head(id, ThriftStruct.BYTE);
    out.writeByte(value);
    return this;
  }

  ThriftWriter integer(int id, int value) {
    head(id, ThriftStruct.I32);
    out.writeLong(value);
    return this;
  }

  ThriftWriter number(int id, long value) {
    head(id, ThriftStruct.I64);
    out.writeLong(value);
    return this;
  }

  ThriftWriter bytes(int id, byte[] value) {
    head(id, ThriftStruct.BINARY);
    binary(value);
    return this;
  }

  ThriftWriter text(int id, String value) {
    return bytes(id, value.getBytes(UTF_8));
  }

  ThriftWriter struct(int id, ThriftWriter value) {
    head(id, ThriftStruct.STRUCT);
    value.appendTo(out);
    return this;
  }

  ThriftWriter integers(int id, int... values) {
    list(id, ThriftStruct.I32, values.length);
    for (int value : values) {
      out.writeLong(value);
    }
    return this;
  }

  ThriftWriter texts(int id, List<String> values) {
    list(id, ThriftStruct.BINARY, values.size());
    for (String value : values) {
      binary(value.getBytes(UTF_8));
    }
    return this;
  }

  ThriftWriter structs(int id, List<ThriftWriter> values) {
    list(id, ThriftStruct.STRUCT, values.size());
    for (ThriftWriter value : values) {
      value.appendTo(out);
    }
    return this;
  }

  private void list(int id, int type, int size) {
    head(id, ThriftStruct.LIST);
    out.writeByte(Math.min(size, 15) << 4 | type);
    if (size >= 15) {
      out.writeVarInt(size);
    }
  }

  private void binary(byte[] value) {
    out.writeVarInt(value.length);
    out.write(value, 0, value.length);
  }

  void appendTo(ByteSink target) {
    target.write(out.array(), 0, out.size());
    target.writeByte(0);
  }
}
