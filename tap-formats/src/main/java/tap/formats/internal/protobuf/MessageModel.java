package tap.formats.internal.protobuf;

import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.Message;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tap.type.RecordModel;
import tap.type.RecordType;
import tap.type.TypeException;

/**
 * A message as a record with the fields of its {@code .proto}. An unset field that tracks presence
 * is null. Unknown fields and extensions are one hidden member, in Protobuf's own bytes.
 */
final class MessageModel<T extends Message> implements RecordModel<T> {
  private static final long serialVersionUID = 1L;

  private final Class<T> javaClass;
  private final transient Message empty;
  private final transient List<FieldDescriptor> fields;

  MessageModel(Class<T> javaClass) {
    this.javaClass = javaClass;
    this.empty = defaultInstance(javaClass);
    this.fields = empty.getDescriptorForType().getFields();
    KnownExtensions.addThoseOf(empty.getDescriptorForType().getFile());
  }

  private Object readResolve() {
    return new MessageModel<>(javaClass);
  }

  static Message defaultInstance(Class<?> messageClass) {
    try {
      return (Message) messageClass.getMethod("getDefaultInstance").invoke(null);
    } catch (ReflectiveOperationException e) {
      throw new TypeException(
          messageClass.getName()
              + " is not a class that protoc generated for this version of protobuf-java",
          e);
    }
  }

  @Override
  public Class<T> javaClass() {
    return javaClass;
  }

  @Override
  public List<Member> members() {
    return fields.stream()
        .map(field -> new Member(field.getName(), MessageFields.type(empty, field).nullable()))
        .toList();
  }

  @Override
  public List<Member> hiddenMembers() {
    return List.of(new Member("tap_unknown_fields", RecordType.of(byte[].class).nullable()));
  }

  @Override
  public @Nullable Object get(T message, int member) {
    return member < fields.size()
        ? MessageFields.get(message, fields.get(member))
        : unknown(message);
  }

  private byte @Nullable [] unknown(Message message) {
    if (message.getDescriptorForType().isExtendable()) {
      KnownExtensions.addThoseOf(message);
    } else if (message.getUnknownFields().getSerializedSize() == 0) {
      return null;
    }
    Message.Builder rest = message.toBuilder();
    fields.forEach(rest::clearField);
    byte[] bytes = rest.buildPartial().toByteArray();
    return bytes.length == 0 ? null : bytes;
  }

  @Override
  public T create(@Nullable Object[] values) {
    Message.Builder builder = empty.newBuilderForType();
    for (int i = 0; i < fields.size(); i++) {
      Object value = values[i];
      if (value != null) {
        MessageFields.set(builder, fields.get(i), value);
      }
    }
    if (values.length > fields.size() && values[fields.size()] instanceof byte[] unknown) {
      try {
        builder.mergeFrom(unknown, KnownExtensions.registry());
      } catch (InvalidProtocolBufferException e) {
        throw new TypeException("The unknown fields of a " + this + " are damaged", e);
      }
    }
    return javaClass.cast(builder.buildPartial());
  }

  @Override
  public boolean isDeeplyFrozen() {
    return true;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof MessageModel<?> model && javaClass == model.javaClass;
  }

  @Override
  public int hashCode() {
    return javaClass.getName().hashCode();
  }

  @Override
  public String toString() {
    return javaClass.getSimpleName();
  }
}
