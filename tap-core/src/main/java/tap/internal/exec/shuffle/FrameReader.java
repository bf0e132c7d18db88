package tap.internal.exec.shuffle;

import java.io.IOException;

/** Reads the frames in a range of a spill file. */
final class FrameReader extends RecordCursor {
  private final SpillFile file;
  private final long end;
  private long position;
  private byte[] buffer;
  private int at;
  private int limit;

  FrameReader(SpillFile file, long start, long end, int bufferSize) {
    this.file = file;
    this.position = start;
    this.end = end;
    buffer = new byte[(int) Math.min(bufferSize, end - start) + MAX_HEADER];
  }

  @Override
  public boolean next() throws IOException {
    if (limit - at < MAX_HEADER) {
      refill(MAX_HEADER);
      if (limit == 0) {
        return false;
      }
    }
    parse(buffer, at);
    if (end() > limit) {
      refill(end() - at);
      parse(buffer, 0);
    }
    at = end();
    return true;
  }

  private void refill(int needed) throws IOException {
    byte[] target = needed > buffer.length ? new byte[needed] : buffer;
    int kept = limit - at;
    System.arraycopy(buffer, at, target, 0, kept);
    int count = (int) Math.min(target.length - kept, end - position);
    file.read(position, target, kept, count);
    position += count;
    buffer = target;
    at = 0;
    limit = kept + count;
  }
}
