package dev.ambit.spring;

import static dev.ambit.spring.Requests.later;
import static dev.ambit.spring.Requests.onThePool;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.example.shop.Sessions;
import dev.ambit.Operation;
import dev.ambit.Scope.CallableOp;
import jakarta.servlet.http.Cookie;
import jakarta.servlet.http.HttpSession;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.mock.web.MockHttpServletRequest;
import org.springframework.mock.web.MockHttpServletResponse;
import org.springframework.session.web.http.SessionRepositoryFilter;
import org.springframework.web.context.request.RequestAttributes;
import org.springframework.web.context.request.RequestContextHolder;
import org.springframework.web.context.request.SessionScope;

/** What work does to a session that is in Spring Session's JDBC store. */
class SessionCases {
  private static final SessionRepositoryFilter<?> STORE =
      new SessionRepositoryFilter<>(Sessions.newDatabase());

  private final CompletableFuture<Boolean> workIsDone = new CompletableFuture<>();
  private Cookie[] cookies = {};
  private MockHttpServletRequest request;
  private Operation held;

  @BeforeEach
  void beginASession() throws Exception {
    serve(() -> cart().incrementAndGet());
  }

  private <T> T serve(CallableOp<T, Exception> controller) throws Exception {
    request = new MockHttpServletRequest();
    MockHttpServletResponse response = new MockHttpServletResponse();
    request.setCookies(cookies);
    T result = Requests.serve(request, response, STORE, controller);
    cookies = response.getCookies().length == 0 ? cookies : response.getCookies();
    return result;
  }

  /** Serves a request whose operation lasts until {@link #end}. */
  private <T> T serveAndHold(CallableOp<T, Exception> controller) throws Exception {
    return serve(
        () -> {
          held = Operation.getCurrent().orElseThrow();
          held.holdUntil(workIsDone);
          return controller.call();
        });
  }

  private void end() {
    workIsDone.complete(true);
    held.whenEnded().toCompletableFuture().join();
  }

  private static AtomicInteger cart() {
    return (AtomicInteger) new SessionScope().get("cart", AtomicInteger::new);
  }

  private int storedItems() throws Exception {
    return serve(() -> cart().get());
  }

  private static HttpSession session() {
    return (HttpSession)
        RequestContextHolder.currentRequestAttributes()
            .resolveReference(RequestAttributes.REFERENCE_SESSION);
  }

  @Test
  void aTasksChangeBeforeTheResponseIsSavedWithTheRequests() throws Exception {
    serveAndHold(() -> onThePool(() -> cart().incrementAndGet()));

    assertThat(storedItems()).isEqualTo(2);
    end();
  }

  @Test
  void aChangeAfterTheResponseIsSavedAtTheEnd() throws Exception {
    serveAndHold(() -> later(() -> cart().incrementAndGet())).call();
    end();

    assertThat(storedItems()).isEqualTo(2);
  }

  @Test
  void soIsOneToABeanThatWasTakenBeforeTheResponse() throws Exception {
    serveAndHold(() -> onThePool(SessionCases::cart)).incrementAndGet();
    end();

    assertThat(storedItems()).isEqualTo(2);
  }

  @Test
  void aLateReadDoesNotUndoTheSessionsNextRequest() throws Exception {
    serveAndHold(() -> later(() -> cart().get())).call();
    serve(() -> cart().addAndGet(10));
    end();

    assertThat(storedItems()).isEqualTo(11);
  }

  @Test
  void aLateChangeDoesNotUndoALogout() throws Exception {
    serveAndHold(() -> later(() -> cart().incrementAndGet())).call();
    Cookie[] stolen = cookies;
    serve(
        () -> {
          session().invalidate();
          return true;
        });
    end();
    cookies = stolen;

    assertThat(storedItems()).isZero();
  }

  @Test
  void afterTheEndAnAttributeIsSavedAtOnceAndABeanIsRefused() throws Exception {
    record Late(Callable<HttpSession> session, Callable<AtomicInteger> cart) {}
    Late late = serve(() -> new Late(later(SessionCases::session), later(SessionCases::cart)));

    assertThatThrownBy(late.cart::call).rootCause().hasMessageContainingAll("'cart'", "holdUntil");
    late.session.call().setAttribute("note", "late");
    late.session.call().removeAttribute("cart");

    assertThat(serve(() -> session().getAttribute("note"))).isEqualTo("late");
    assertThat(storedItems()).isZero();
  }

  @Test
  void aLateLogoutHoldsAndLeavesTheContainersRequestAlone() throws Exception {
    HttpSession late = serve(() -> later(SessionCases::session)).call();
    List<String> attributes = Collections.list(request.getAttributeNames());

    late.invalidate();

    assertThat(Collections.list(request.getAttributeNames())).isEqualTo(attributes);
    assertThat(storedItems()).isZero();
  }

  @Test
  void aRequestBeanCanChangeTheSessionAsItIsDestroyed() throws Exception {
    serveAndHold(
        () -> {
          new RequestBeanScope(null)
              .registerDestructionCallback("audit", () -> cart().incrementAndGet());
          return true;
        });
    end();

    assertThat(storedItems()).isEqualTo(2);
  }
}
