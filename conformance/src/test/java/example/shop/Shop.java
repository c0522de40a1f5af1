package example.shop;

import dev.ambit.Operation;
import java.sql.Connection;
import java.text.SimpleDateFormat;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Serves two users, and prints what their tasks and callbacks saw. */
@SuppressWarnings("ThreadLocalUsage")
public final class Shop {
  // These should follow.
  private static final ThreadLocal<String> TENANT = new ThreadLocal<>();
  private static final ThreadLocal<String> NEVER_REMOVED = ThreadLocal.withInitial(() -> "none");
  private static final ThreadLocal<String> INHERITED = new InheritableThreadLocal<>();
  private static final ThreadLocal<Map<String, String>> TAGS =
      ThreadLocal.withInitial(HashMap::new);
  private final ThreadLocal<String> ofAnObject = new ThreadLocal<>();

  // These should not.
  private static final ThreadLocal<String> NEVER_READ_BY_A_TASK = new ThreadLocal<>();
  private static final ThreadLocal<Object> CACHE = new ThreadLocal<>();
  private static final ThreadLocal<Integer> DEPTH = ThreadLocal.withInitial(() -> 0);
  private static final ThreadLocal<SimpleDateFormat> FORMAT =
      ThreadLocal.withInitial(SimpleDateFormat::new);
  private static final ThreadLocal<Work> WORK = new ThreadLocal<>();
  private static final ThreadLocal<List<Work>> NESTED_WORK = new ThreadLocal<>();

  private record Work(@Nullable Connection connection) {}

  private final ExecutorService pool = Executors.newFixedThreadPool(1);
  private final ReentrantReadWriteLock lock = new ReentrantReadWriteLock();
  private final Stock stock = new Stock();

  private Shop() {}

  public static void main(String[] arguments) throws Exception {
    Shop shop = new Shop();
    for (String user : List.of("secret-ann", "secret-bob")) {
      try (Operation request = Operation.start(user)) {
        request.call(() -> shop.handle(user));
      }
    }
    shop.stock.close();
    shop.pool.shutdown();
  }

  private boolean handle(String user) throws Exception {
    List<ThreadLocal<String>> removed =
        List.of(TENANT, INHERITED, ofAnObject, NEVER_READ_BY_A_TASK);
    removed.forEach(variable -> variable.set(user));
    NEVER_REMOVED.set(user);
    TAGS.get().put("user", user);
    WORK.set(new Work(null));
    NESTED_WORK.set(new ArrayList<>());
    NESTED_WORK.get().add(WORK.get());
    DEPTH.set(DEPTH.get() + 1);
    useScratch();
    lock.readLock().lock();
    try {
      System.out.println("task " + user + pool.submit(this::task).get());
      useStock(user);
    } finally {
      lock.readLock().unlock();
      DEPTH.set(DEPTH.get() - 1);
      removed.forEach(ThreadLocal::remove);
      List.of(TAGS, WORK, NESTED_WORK).forEach(ThreadLocal::remove);
    }
    Locale.setDefault(Locale.ITALY);
    Thread sweeper = new Thread(new Semaphore(0)::acquireUninterruptibly, "sweeper-7\ncarry a.B#C");
    sweeper.setDaemon(true);
    sweeper.start();
    return true;
  }

  private String task() {
    DEPTH.set(DEPTH.get() + 1);
    useScratch();
    DEPTH.set(DEPTH.get() - 1);
    if (WORK.get() != null || NESTED_WORK.get() != null) {
      throw new IllegalStateException("A connection has left its thread");
    }
    return String.format(
        " %s %s %s %s %s",
        TENANT.get(),
        NEVER_REMOVED.get(),
        INHERITED.get(),
        TAGS.get().get("user"),
        ofAnObject.get());
  }

  private static void useScratch() {
    FORMAT.get().setLenient(false);
    if (CACHE.get() == null) {
      CACHE.set(new Object());
    }
  }

  private void useStock(String user) {
    stock.restock();
    stock.whenRestocked(
        "tea", item -> System.out.println("restocked " + user + " " + TENANT.get()));
    stock.atClosing(() -> System.out.println("closed " + user + " " + TENANT.get()));
    Stock.Watcher withdrawn = item -> System.out.println("withdrawn " + user);
    stock.whenRestocked("tea", withdrawn);
    stock.cancel(withdrawn);
    stock.label(Function.identity());
    stock.lowestWith(new Stock.Discount(user.length()));
    stock.withinThisCall(() -> stock.label(item -> item + user));
  }
}
