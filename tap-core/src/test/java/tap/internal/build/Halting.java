package tap.internal.build;

import java.io.IOException;
import java.io.OutputStream;
import java.util.concurrent.atomic.AtomicInteger;
import tap.internal.storage.ForwardingStorage;
import tap.spi.Storage;

/** A real storage that changes nothing more once its steps are used up. */
final class Halting extends ForwardingStorage {
  private final AtomicInteger stepsLeft;

  Halting(Storage target, AtomicInteger stepsLeft) {
    super(target);
    this.stepsLeft = stepsLeft;
  }

  private void step() throws IOException {
    if (stepsLeft.decrementAndGet() < 0) {
      throw new IOException("Halted");
    }
  }

  @Override
  public OutputStream create(String path) throws IOException {
    step();
    return super.create(path);
  }

  @Override
  public void sync(String path) throws IOException {
    step();
    super.sync(path);
  }

  @Override
  public void rename(String from, String to) throws IOException {
    step();
    super.rename(from, to);
  }

  @Override
  public void delete(String path) throws IOException {
    step();
    super.delete(path);
  }
}
