import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CountDownLatch;
import jdk.jfr.Recording;

/** Records itself sorting, allocating and waiting for a lock, in several chunks, into args[0]. */
public class Busy {
    static final Object lock = new Object();

    static void sort(long milliseconds) {
        Random random = new Random(1);
        for (long end = System.nanoTime() + milliseconds * 1_000_000; System.nanoTime() < end; ) {
            List<Long> numbers = new ArrayList<>();
            for (int i = 0; i < 20_000; i++) numbers.add(random.nextLong());
            Collections.sort(numbers);
        }
    }

    static void contend() throws InterruptedException {
        CountDownLatch held = new CountDownLatch(1);
        Thread main = Thread.currentThread();
        Thread holder = new Thread(() -> {
            synchronized (lock) {
                held.countDown();
                while (main.getState() != Thread.State.BLOCKED) sort(1);
                sort(200);
            }
        }, "gr\u00f6\u00dfe");
        holder.start();
        held.await();
        synchronized (lock) {
            sort(200);
        }
    }

    public static void main(String[] args) throws Exception {
        try (Recording recording = new Recording()) {
            recording.enable("jdk.ActiveSetting");
            recording.enable("jdk.ExecutionSample").withPeriod(Duration.ofMillis(10));
            recording.enable("jdk.ObjectAllocationSample").withStackTrace();
            recording.enable("jdk.JavaMonitorEnter").withStackTrace();
            recording.start();
            contend();
            try (Recording other = new Recording()) {
                other.start(); // which ends the chunk
                contend();
            }
            recording.dump(Path.of(args[0]));
        }
    }
}
