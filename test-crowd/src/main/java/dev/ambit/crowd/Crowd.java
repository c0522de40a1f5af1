package dev.ambit.crowd;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.ambit.Operation;
import dev.ambit.ScopeLocal;
import dev.ambit.TaskLocal;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * Two hundred users who are all inside a server at once, and a count of who was taken for whom.
 *
 * <p>The application calls {@link #signIn} in one callback and {@link #serve} in a later one. No
 * request is answered until all have arrived, and each leaves a task that waits for {@link
 * #report}.
 */
public final class Crowd {
  /** How many users there are. */
  public static final int USERS = 200;

  /** How many checks {@link #serve} makes. */
  public static final int CHECKS = 6;

  private final ScopeLocal<String> scopeValue = new ScopeLocal<>();
  private final TaskLocal<String> taskValue = new TaskLocal<>();
  private final Map<String, Operation> operations = new ConcurrentHashMap<>();
  private final Set<String> open = ConcurrentHashMap.newKeySet();
  private final AtomicInteger right = new AtomicInteger();
  private final Map<String, Integer> lost = new ConcurrentHashMap<>();
  private final Map<String, Integer> wrong = new ConcurrentHashMap<>();

  private final ExecutorService pool = Executors.newFixedThreadPool(4);
  private final ExecutorService afterwards = Executors.newSingleThreadExecutor();
  private final AtomicInteger arrived = new AtomicInteger();
  private final CompletableFuture<Boolean> everyoneIsIn = new CompletableFuture<>();
  private final CompletableFuture<Boolean> answered = new CompletableFuture<>();

  /**
   * What the checks found.
   *
   * @param right how many found their own user, and that user's service still open
   * @param lost by place, how many found no user
   * @param wrong by place, how many found another user, or a closed service
   * @param open how many services were never closed
   */
  public record Report(int right, Map<String, Integer> lost, Map<String, Integer> wrong, int open) {
    /** Returns the report of a run with no fault, and so many checks for each user. */
    public static Report flawless(int checks) {
      return new Report(USERS * checks, Map.of(), Map.of(), 0);
    }
  }

  /** Makes each user's call, all at once, and fails unless each is answered with its own name. */
  public static void send(Function<String, CompletableFuture<String>> call) {
    List<String> users = IntStream.range(0, USERS).mapToObj(i -> "user" + i).toList();
    List<String> answers =
        users.stream().map(call).toList().stream()
            .map(answer -> answer.orTimeout(90, SECONDS).join())
            .toList();
    if (!answers.equals(users)) {
      throw new AssertionError("The answers were " + answers);
    }
  }

  /** Notes the user in a scope value and a task value, and opens a service. */
  public void signIn(String user) {
    scopeValue.set(user);
    taskValue.set(user);
    open.add(user);
    Operation.getCurrent()
        .ifPresent(
            operation -> {
              operations.put(user, operation);
              operation.closeAtEnd(() -> open.remove(user));
            });
  }

  /** Counts whether the calling code is taken for the user whom it serves. */
  public void check(String place, String user) {
    String ofScope = scopeValue.get();
    String ofTask = taskValue.get();
    if (user.equals(ofScope) && user.equals(ofTask) && open.contains(user)) {
      right.incrementAndGet();
    } else {
      boolean isLost = ofTask == null && (ofScope == null || ofScope.equals(user));
      (isLost ? lost : wrong).merge(place, 1, Integer::sum);
    }
  }

  /** Waits for everyone, fans out, and completes with the user's name. Does not block. */
  public CompletableFuture<String> serve(String user) {
    check("handler", user);
    afterwards.execute(
        () -> {
          answered.join();
          check("after the response", user);
        });
    if (arrived.incrementAndGet() == USERS) {
      everyoneIsIn.complete(true);
    }
    return everyoneIsIn
        .thenCompose(all -> fanOut(user))
        .thenApply(
            done -> {
              check("stage", user);
              return user;
            });
  }

  private CompletableFuture<?> fanOut(String user) {
    return CompletableFuture.allOf(
        IntStream.range(0, 3)
            .mapToObj(i -> CompletableFuture.runAsync(() -> check("fan-out", user), pool))
            .toArray(CompletableFuture<?>[]::new));
  }

  /** Lets the work after the responses run, and waits for it and for the operations' ends. */
  public Report report() throws InterruptedException {
    answered.complete(true);
    pool.shutdown();
    afterwards.shutdown();
    if (!afterwards.awaitTermination(60, SECONDS)) {
      throw new AssertionError("The work after the responses did not finish");
    }
    CompletableFuture.allOf(
            operations.values().stream()
                .map(operation -> operation.whenEnded().toCompletableFuture())
                .toArray(CompletableFuture<?>[]::new))
        .completeOnTimeout(null, 30, SECONDS)
        .join();
    return new Report(right.get(), new TreeMap<>(lost), new TreeMap<>(wrong), open.size());
  }
}
