package tap.internal.spark;

import java.io.Serializable;
import java.util.List;
import java.util.Map;
import tap.internal.remote.JobPayload;

/**
 * What the driver broadcasts for one job. Unlike the application's configuration, a broadcast is
 * shown on no page and written to no log.
 *
 * @param payload a {@link JobPayload}
 * @param files the bytes of the files that are delivered to each executor, by name
 * @param mapBounds the first unit of each map task, and then the number of units
 */
record Shipment(
    byte[] payload,
    Map<String, String> secrets,
    Map<String, byte[]> files,
    List<Integer> mapBounds,
    int reducers)
    implements Serializable {}
