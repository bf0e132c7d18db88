package tap.formats.internal.protobuf;

import com.google.protobuf.DynamicMessage;
import com.google.protobuf.Message;
import java.lang.reflect.Modifier;
import java.util.Optional;
import tap.type.RecordType;
import tap.type.TypeProvider;

/** Makes every generated Protobuf message class a record type. */
public final class MessageTypes implements TypeProvider {
  private static final ClassValue<RecordType<?>> TYPES =
      new ClassValue<>() {
        @Override
        protected RecordType<?> computeValue(Class<?> type) {
          return RecordType.ofModel(new MessageModel<>(type.asSubclass(Message.class)));
        }
      };

  static RecordType<?> of(Class<?> messageClass) {
    return TYPES.get(messageClass);
  }

  @Override
  public Optional<RecordType<?>> typeOf(Class<?> javaClass) {
    boolean message =
        Message.class.isAssignableFrom(javaClass)
            && javaClass != DynamicMessage.class
            && !Modifier.isAbstract(javaClass.getModifiers());
    return message ? Optional.of(of(javaClass)) : Optional.empty();
  }
}
