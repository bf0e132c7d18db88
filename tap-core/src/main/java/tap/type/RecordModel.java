package tap.type;

import java.io.Serializable;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tap.internal.type.Mismatch;

/**
 * How to take apart and build the records of one type. Implement it, and a {@link TypeProvider},
 * for classes that are neither POJOs nor Java records.
 *
 * <p>Two models of the same type must be equal, and {@code equals} must not look at the members.
 */
public interface RecordModel<T> extends Serializable {
  /**
   * A field's name and type.
   *
   * @param storedName its name in files and tables
   * @param aliases other names under which it is read
   */
  record Member(String name, RecordType<?> type, String storedName, List<String> aliases) {
    /** A field that has one name everywhere. */
    public Member(String name, RecordType<?> type) {
      this(name, type, name, List.of());
    }
  }

  /** The class of the records. */
  Class<T> javaClass();

  /** The full name, which tells this type from others. */
  default String name() {
    return javaClass().getName();
  }

  /** The fields. Asked for late, so a member may have this very type. */
  List<Member> members();

  /**
   * Members that users do not see, but that shuffles and binary files must keep. They are numbered
   * after the others, and {@link #create} is given an array with or without them.
   */
  default List<Member> hiddenMembers() {
    return List.of();
  }

  /** The value of a member, as an instance of its type's class. */
  @Nullable Object get(T record, int member);

  /** A record with these members. Does not keep the array. */
  T create(@Nullable Object[] values);

  /** Throws a {@link TypeException} unless the members hold all that there is to this value. */
  default void check(Object record) {
    if (record.getClass() != javaClass()) {
      throw Mismatch.of(javaClass(), record);
    }
  }

  /** Whether {@link #newInstance} and {@link #set} work. */
  default boolean isMutable() {
    return false;
  }

  /** Whether a record never changes once built, provided that the values of its members do not. */
  default boolean isFrozen() {
    return !isMutable();
  }

  /**
   * Whether a record never changes, even though {@link #get} gives lists or arrays made from it.
   */
  default boolean isDeeplyFrozen() {
    return false;
  }

  /** An empty record to fill in. */
  default T newInstance() {
    throw Mismatch.immutable(javaClass());
  }

  /** Changes a member. */
  default void set(T record, int member, @Nullable Object value) {
    throw Mismatch.immutable(javaClass());
  }
}
