package tap.formats.internal.protobuf;

import com.google.protobuf.ByteString;
import com.google.protobuf.Descriptors.EnumDescriptor;
import com.google.protobuf.Descriptors.EnumValueDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Descriptors.OneofDescriptor;
import com.google.protobuf.Message;
import java.math.BigInteger;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tap.type.RecordType;
import tap.type.TypeException;

/**
 * A message's fields as plain Java values. An unsigned number is of the next wider class. An enum
 * is its name, or its number as text if the class does not know it.
 */
final class MessageFields {
  private MessageFields() {}

  static RecordType<?> type(Message owner, FieldDescriptor field) {
    if (field.isMapField()) {
      Message entry =
          owner.newBuilderForType().newBuilderForField(field).getDefaultInstanceForType();
      List<FieldDescriptor> parts = field.getMessageType().getFields();
      return RecordType.mapOf(type(entry, parts.get(0)), type(entry, parts.get(1)));
    }
    RecordType<?> one =
        switch (field.getType()) {
          case BOOL -> RecordType.of(Boolean.class);
          case INT32, SINT32, SFIXED32 -> RecordType.of(Integer.class);
          case INT64, SINT64, SFIXED64, UINT32, FIXED32 -> RecordType.of(Long.class);
          case UINT64, FIXED64 -> RecordType.of(BigInteger.class);
          case FLOAT -> RecordType.of(Float.class);
          case DOUBLE -> RecordType.of(Double.class);
          case STRING, ENUM -> RecordType.of(String.class);
          case BYTES -> RecordType.of(byte[].class);
          case MESSAGE, GROUP ->
              MessageTypes.of(
                  owner
                      .newBuilderForType()
                      .newBuilderForField(field)
                      .getDefaultInstanceForType()
                      .getClass());
        };
    return field.isRepeated() ? RecordType.listOf(one) : one;
  }

  static @Nullable Object get(Message message, FieldDescriptor field) {
    if (!field.isRepeated()) {
      return field.hasPresence() && !message.hasField(field)
          ? null
          : toJava(field, message.getField(field));
    }
    List<?> items = (List<?>) message.getField(field);
    if (!field.isMapField()) {
      return items.stream().map(item -> toJava(field, item)).toList();
    }
    List<FieldDescriptor> parts = field.getMessageType().getFields();
    Map<Object, Object> map = new LinkedHashMap<>();
    for (Object item : items) {
      Message entry = (Message) item;
      map.put(
          toJava(parts.get(0), entry.getField(parts.get(0))),
          toJava(parts.get(1), entry.getField(parts.get(1))));
    }
    return map;
  }

  private static Object toJava(FieldDescriptor field, Object value) {
    return switch (field.getType()) {
      case UINT32, FIXED32 -> Integer.toUnsignedLong((Integer) value);
      case UINT64, FIXED64 -> new BigInteger(Long.toUnsignedString((Long) value));
      case BYTES -> ((ByteString) value).toByteArray();
      case ENUM -> {
        EnumValueDescriptor symbol = (EnumValueDescriptor) value;
        yield symbol.getIndex() < 0 ? Integer.toString(symbol.getNumber()) : symbol.getName();
      }
      default -> value;
    };
  }

  static void set(Message.Builder builder, FieldDescriptor field, Object value) {
    OneofDescriptor oneof = field.getContainingOneof();
    if (oneof != null && builder.hasOneof(oneof)) {
      throw new TypeException(
          oneof.getFullName()
              + " holds one field, but both "
              + builder.getOneofFieldDescriptor(oneof).getName()
              + " and "
              + field.getName()
              + " are given");
    }
    if (field.isMapField()) {
      List<FieldDescriptor> parts = field.getMessageType().getFields();
      ((Map<?, ?>) value)
          .forEach(
              (key, each) ->
                  builder.addRepeatedField(
                      field,
                      builder
                          .newBuilderForField(field)
                          .setField(parts.get(0), toProto(parts.get(0), key))
                          .setField(parts.get(1), toProto(parts.get(1), each))
                          .buildPartial()));
    } else if (field.isRepeated()) {
      ((Collection<?>) value)
          .forEach(item -> builder.addRepeatedField(field, toProto(field, item)));
    } else {
      builder.setField(field, toProto(field, value));
    }
  }

  private static Object toProto(FieldDescriptor field, @Nullable Object value) {
    if (value == null) {
      throw new TypeException(field.getFullName() + " cannot hold a null element");
    }
    return switch (field.getType()) {
      case UINT32, FIXED32 -> unsigned(field, BigInteger.valueOf((Long) value), 32).intValue();
      case UINT64, FIXED64 -> unsigned(field, (BigInteger) value, 64).longValue();
      case BYTES -> ByteString.copyFrom((byte[]) value);
      case ENUM -> symbol(field.getEnumType(), (String) value);
      default -> value;
    };
  }

  private static BigInteger unsigned(FieldDescriptor field, BigInteger value, int bits) {
    if (value.signum() < 0 || value.bitLength() > bits) {
      throw new TypeException(
          field.getFullName()
              + " is an unsigned number of "
              + bits
              + " bits and cannot hold "
              + value);
    }
    return value;
  }

  private static EnumValueDescriptor symbol(EnumDescriptor type, String name) {
    EnumValueDescriptor known = type.findValueByName(name);
    if (known != null) {
      return known;
    }
    try {
      return type.findValueByNumberCreatingIfUnknown(Integer.parseInt(name));
    } catch (NumberFormatException e) {
      throw new TypeException(
          "\"" + name + "\" is not one of " + type.getName() + "'s values " + type.getValues(), e);
    }
  }
}
