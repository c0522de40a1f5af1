package com.example.shop;

import static java.util.concurrent.TimeUnit.DAYS;

import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpSession;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import org.slf4j.MDC;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.context.i18n.LocaleContext;
import org.springframework.context.i18n.LocaleContextHolder;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.security.authentication.TestingAuthenticationToken;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.context.SecurityContext;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.security.web.context.HttpSessionSecurityContextRepository;
import org.springframework.web.context.annotation.RequestScope;
import org.springframework.web.context.annotation.SessionScope;
import org.springframework.web.context.request.RequestAttributes;
import org.springframework.web.context.request.RequestContextHolder;
import org.springframework.web.context.request.ServletRequestAttributes;

/** What a request can be told to do. A step is a name, after the ways in which it is handed off. */
class Steps implements DisposableBean {
  /** What work can read after the response. */
  static final List<String> READS = List.of("who", "principal", "tags", "locale", "headers", "uri");

  /** What any thread can do before the response. */
  static final List<String> WRITES =
      List.of(
          "demote",
          "drop",
          "replace",
          "clear",
          "put",
          "get",
          "remove",
          "add",
          "items",
          "count",
          "tag-a",
          "tag-b",
          "untag",
          "untagAll",
          "log");

  /** What only the request's own thread does. */
  static final List<String> OWN =
      List.of("isSessions", "save", "logout", "loop", "invalidate", "newId", "promote");

  final ExecutorService pool = Executors.newFixedThreadPool(2);
  final CompletableFuture<String> scheduledRun = new CompletableFuture<>();

  /** Completed by the client, once it has the response. */
  volatile CompletableFuture<Boolean> answered = new CompletableFuture<>();

  final Queue<CompletableFuture<String>> lateWork = new ConcurrentLinkedQueue<>();

  private final Cart cart;
  private final Receipt receipt;
  private final HttpServletRequest request;

  @SessionScope
  static class Cart implements Serializable {
    private static final long serialVersionUID = 1;
    private int items;

    int add(int more) {
      items += more;
      return items;
    }

    @Override
    public String toString() {
      return items + " items";
    }
  }

  @RequestScope
  static class Receipt implements DisposableBean {
    static final Queue<Receipt> MADE = new ConcurrentLinkedQueue<>();

    final CompletableFuture<String> destroyed = new CompletableFuture<>();
    private int lines;

    int count() {
      if (lines == 0) {
        MADE.add(this);
      }
      return ++lines;
    }

    @Override
    public void destroy() {
      destroyed.complete("has a request: " + (RequestContextHolder.getRequestAttributes() != null));
    }
  }

  Steps(Cart cart, Receipt receipt, HttpServletRequest request) {
    this.cart = cart;
    this.receipt = receipt;
    this.request = request;
  }

  @Override
  public void destroy() {
    pool.shutdownNow();
  }

  @Scheduled(fixedDelay = 1, timeUnit = DAYS)
  void onSchedule() {
    scheduledRun.complete(run("count"));
  }

  String run(String step) {
    try {
      int colon = step.indexOf(':');
      return colon < 0
          ? String.valueOf(take(step))
          : handOff(step.substring(0, colon), () -> run(step.substring(colon + 1)));
    } catch (Exception refused) {
      return refused.getClass().getSimpleName();
    }
  }

  private String handOff(String way, Supplier<String> work) {
    return switch (way) {
      case "task" -> CompletableFuture.supplyAsync(task(work), pool).join();
      case "decorated" -> CompletableFuture.supplyAsync(decorated(work), pool).join();
      case "bare" -> CompletableFuture.supplyAsync(work, pool).join();
      case "late" -> {
        // Without Ambit, late work must read what it needs at the hand-off.
        Supplier<String> task = task(work);
        lateWork.add(
            Shop.HAS_AMBIT
                ? answered.thenApply(done -> task.get())
                : CompletableFuture.completedFuture(handOff("bare", task)));
        yield "later";
      }
      default -> throw new AssertionError(way);
    };
  }

  /** Returns work that has its submitter's state: through Ambit, or else by hand. */
  static Supplier<String> task(Supplier<String> work) {
    // Making the decorator loads the user, which a later step could tell, so both runs make it.
    Supplier<String> byHand = decorated(work);
    return Shop.HAS_AMBIT ? work : byHand;
  }

  /** The usual {@code TaskDecorator}. */
  private static Supplier<String> decorated(Supplier<String> work) {
    RequestAttributes attributes = RequestContextHolder.getRequestAttributes();
    LocaleContext locale = LocaleContextHolder.getLocaleContext();
    Authentication user = SecurityContextHolder.getContext().getAuthentication();
    Map<String, String> tags = MDC.getCopyOfContextMap();
    return () -> {
      RequestContextHolder.setRequestAttributes(attributes);
      LocaleContextHolder.setLocaleContext(locale);
      SecurityContextHolder.setContext(contextOf(user));
      if (tags != null) {
        MDC.setContextMap(tags);
      }
      try {
        return work.get();
      } finally {
        RequestContextHolder.resetRequestAttributes();
        LocaleContextHolder.resetLocaleContext();
        SecurityContextHolder.clearContext();
        MDC.clear();
      }
    };
  }

  private @Nullable Object take(String step) throws Exception {
    switch (step) {
      case "demote" -> context().setAuthentication(user("demoted", "ROLE_USER"));
      case "promote" -> context().setAuthentication(user("promoted", "ROLE_ADMIN"));
      case "drop" -> context().setAuthentication(null);
      case "replace" -> SecurityContextHolder.setContext(contextOf(user("other", "ROLE_USER")));
      case "clear" -> SecurityContextHolder.clearContext();
      case "save" ->
          new HttpSessionSecurityContextRepository()
              .saveContext(context(), attributes().getRequest(), attributes().getResponse());
      case "logout" -> request.logout();
      case "put" -> request.getSession().setAttribute("note", request.getHeader("X-Number"));
      case "remove" -> request.getSession().removeAttribute("note");
      case "invalidate" -> request.getSession().invalidate();
      case "newId" -> request.changeSessionId();
      case "tag-a", "tag-b" -> MDC.put(step.substring(4), request.getHeader("X-Number"));
      case "untag" -> MDC.remove("a");
      case "untagAll" -> MDC.clear();
      case "log" -> LoggerFactory.getLogger("shop").info("a line");
      default -> {
        return read(step);
      }
    }
    return "done";
  }

  private @Nullable Object read(String step) {
    return switch (step) {
      case "who" -> describe(context());
      case "principal" -> request.getRemoteUser();
      case "isSessions" -> context() == inSession("SPRING_SECURITY_CONTEXT");
      case "loop" -> oneJobForEachUser();
      case "get" -> inSession("note");
      case "add" -> cart.add(1);
      case "items" -> cart.add(0);
      case "count" -> receipt.count();
      case "tags" ->
          MDC.getCopyOfContextMap() == null ? null : new TreeMap<>(MDC.getCopyOfContextMap());
      case "locale" -> LocaleContextHolder.getLocale();
      case "headers" -> request.getHeader("X-Number") + " " + request.getHeader("X-Internal");
      case "uri" -> request.getMethod() + " " + request.getRequestURI();
      default -> throw new AssertionError(step);
    };
  }

  private List<String> oneJobForEachUser() {
    Semaphore go = new Semaphore(0);
    List<CompletableFuture<String>> jobs = new ArrayList<>();
    SecurityContext kept = context();
    for (String name : List.of("ada", "bo", "cy")) {
      kept.setAuthentication(user(name, "ROLE_USER"));
      Supplier<String> job =
          () -> {
            go.acquireUninterruptibly();
            return describe(context());
          };
      jobs.add(CompletableFuture.supplyAsync(task(job), pool));
    }
    go.release(jobs.size());
    return jobs.stream().map(CompletableFuture::join).toList();
  }

  private @Nullable Object inSession(String name) {
    HttpSession session = request.getSession(false);
    return session == null ? null : session.getAttribute(name);
  }

  static ServletRequestAttributes attributes() {
    return (ServletRequestAttributes) RequestContextHolder.currentRequestAttributes();
  }

  private static SecurityContext context() {
    return SecurityContextHolder.getContext();
  }

  private static Authentication user(String name, String role) {
    return new TestingAuthenticationToken(name, "", role);
  }

  private static SecurityContext contextOf(@Nullable Authentication user) {
    SecurityContext context = SecurityContextHolder.createEmptyContext();
    context.setAuthentication(user);
    return context;
  }

  static String describe(SecurityContext context) {
    Authentication user = context.getAuthentication();
    return context.getClass().getSimpleName() + " of " + (user == null ? "nobody" : user.getName());
  }
}
