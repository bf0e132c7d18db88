package tap.relational;

import java.time.Instant;

/** The times from {@code start} up to, but not including, {@code end}. */
public record Window(Instant start, Instant end) {}
