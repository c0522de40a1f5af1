package dev.ambit.spring;

import static dev.ambit.spring.Requests.later;
import static dev.ambit.spring.Requests.onThePool;
import static dev.ambit.spring.Requests.serve;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.springframework.web.context.request.RequestAttributes.SCOPE_SESSION;

import dev.ambit.Operation;
import dev.ambit.Scope;
import dev.ambit.testing.Gc;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationRegistry;
import jakarta.servlet.AsyncEvent;
import jakarta.servlet.AsyncListener;
import jakarta.servlet.Filter;
import jakarta.servlet.http.Cookie;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import java.lang.ref.WeakReference;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.springframework.context.i18n.LocaleContextHolder;
import org.springframework.mock.web.MockAsyncContext;
import org.springframework.mock.web.MockHttpServletRequest;
import org.springframework.mock.web.MockHttpServletResponse;
import org.springframework.mock.web.MockHttpSession;
import org.springframework.web.context.request.RequestAttributes;
import org.springframework.web.context.request.RequestContextHolder;
import org.springframework.web.context.request.ServletRequestAttributes;

/** Spring's static holders, for a request object that is reused as a container would reuse it. */
class HolderCases {
  private final MockHttpServletRequest request = new MockHttpServletRequest();

  HolderCases() {
    become("ada", Locale.GERMANY);
  }

  private void become(String user, Locale locale) {
    request.setMethod("GET");
    request.setRequestURI("/" + user);
    request.setQueryString("q=" + user);
    request.setParameter("q", user);
    request.removeHeader("X-User");
    request.addHeader("X-User", user);
    request.setCookies(new Cookie("name", user));
    request.setAttribute("name", user);
    request.setRemoteAddr(user + ".test");
    request.setUserPrincipal(() -> user);
    request.setPreferredLocales(List.of(locale));
    request.setSession(new MockHttpSession());
    request.getSession().setAttribute("name", user);
  }

  private void recycle() {
    become("eve", Locale.JAPAN);
  }

  private static ServletRequestAttributes attributes() {
    return (ServletRequestAttributes) RequestContextHolder.currentRequestAttributes();
  }

  private static List<Object> everything() {
    HttpServletRequest seen = attributes().getRequest();
    return List.of(
        seen.getMethod(),
        seen.getRequestURL().toString(),
        seen.getQueryString(),
        seen.getParameter("q"),
        List.of(seen.getParameterMap().get("q")),
        Collections.list(seen.getHeaders("x-USER")),
        seen.getCookies()[0].getValue(),
        seen.getAttribute("name"),
        seen.getRemoteAddr(),
        seen.getUserPrincipal().getName(),
        seen.getLocale(),
        attributes().getAttribute("name", SCOPE_SESSION),
        LocaleContextHolder.getLocale());
  }

  @Test
  void workSeesTheSameRequestBeforeAndAfterItIsRecycled() throws Exception {
    CompletableFuture<List<Object>> own = new CompletableFuture<>();
    Callable<List<Object>> work =
        serve(
            request,
            () -> {
              own.complete(everything());
              assertThat(onThePool(HolderCases::everything)).isEqualTo(own.join());
              return later(HolderCases::everything);
            });
    recycle();

    assertThat(work.call()).isEqualTo(own.join()).contains("ada", Locale.GERMANY);
  }

  @Test
  void lateWorkSeesTheRequestThroughTheApplicationsWrappers() throws Exception {
    Filter sanitiser =
        (in, out, chain) ->
            chain.doFilter(
                new HttpServletRequestWrapper((HttpServletRequest) in) {
                  @Override
                  public String getHeader(String name) {
                    return "checked " + super.getHeader(name);
                  }

                  @Override
                  public String getParameter(String name) {
                    return "the protocol is " + super.getProtocol();
                  }
                },
                out);
    HttpServletRequest late =
        serve(
                request,
                new MockHttpServletResponse(),
                sanitiser,
                () -> later(() -> attributes().getRequest()))
            .call();
    recycle();

    assertThat(late.getHeader("X-User")).isEqualTo("checked ada");
    assertThatIllegalStateException()
        .as("a wrapper cannot reach the container's request either")
        .isThrownBy(() -> late.getParameter("q"));
  }

  @Test
  void theQueryOutlivesAFormThatNobodyParsed() throws Exception {
    request.setMethod("POST");
    request.setContentType("application/x-www-form-urlencoded");
    request.setParameter("field", "sent");
    HttpServletRequest late = serve(request, () -> later(() -> attributes().getRequest())).call();
    recycle();

    assertThat(late.getParameter("q")).isEqualTo("ada");
    assertThat(late.getParameterValues("q")).containsExactly("ada");
    assertThatIllegalStateException()
        .as("a field that was sent must not seem absent")
        .isThrownBy(() -> late.getParameter("field"))
        .withMessageContaining("before handing work off");
  }

  @Test
  void anAsynchronousRequestThatFailsIsProtectedThoughItNeverCompletes() throws Exception {
    request.setAsyncSupported(true);
    Callable<String> address =
        serve(
            request,
            () -> {
              attributes().getRequest().startAsync();
              return later(() -> attributes().getRequest().getRemoteAddr());
            });
    MockAsyncContext cycle = (MockAsyncContext) request.getAsyncContext();
    for (AsyncListener listener : List.copyOf(cycle.getListeners())) {
      listener.onError(new AsyncEvent(cycle));
    }
    recycle();

    assertThat(address.call()).isEqualTo("ada.test");
  }

  @Test
  void theDispatchingThreadGetsSpringsOwnObjects() throws Exception {
    serve(
        request,
        () -> {
          assertThat(attributes()).isExactlyInstanceOf(ServletRequestAttributes.class);
          return assertThat(RequestLease.unwrap(attributes().getRequest())).isSameAs(request);
        });
  }

  @Test
  void whatWasNotCopiedIsRefusedAfterTheResponse() throws Exception {
    ServletRequestAttributes late = serve(request, () -> later(HolderCases::attributes)).call();

    assertThatIllegalStateException()
        .isThrownBy(late.getRequest()::getInputStream)
        .withMessageContainingAll("getInputStream", "before the work is handed off");
    assertThatIllegalStateException().isThrownBy(() -> late.getResponse().setStatus(500));
  }

  @Test
  void whatWorkTookBeforeTheResponseDoesNotShowTheNextClient() throws Exception {
    record Taken(Enumeration<String> headerNames, Map<String, String[]> parameters) {
      Taken(HttpServletRequest from) {
        this(from.getHeaderNames(), from.getParameterMap());
      }
    }
    Taken taken = serve(request, () -> onThePool(() -> new Taken(attributes().getRequest())));
    recycle();

    assertThat(taken.parameters.get("q")).containsExactly("ada");
    assertThat(Collections.list(taken.headerNames)).contains("X-User");
  }

  @Test
  void aLateWriteDoesNotReachTheNextClient() throws Exception {
    HttpServletRequest late = serve(request, () -> later(() -> attributes().getRequest())).call();
    recycle();

    late.setAttribute("name", "late");

    assertThat(late.getAttribute("name")).isEqualTo("late");
    assertThat(request.getAttribute("name")).isEqualTo("eve");
  }

  @Test
  void anAsynchronousRequestStaysRealUntilItCompletes() throws Exception {
    request.setAsyncSupported(true);
    Callable<String> protocol =
        serve(
            request,
            () -> {
              attributes().getRequest().startAsync();
              return later(() -> attributes().getRequest().getProtocol());
            });

    assertThat(protocol.call()).isEqualTo("HTTP/1.1");
    request.getAsyncContext().complete();
    assertThatThrownBy(protocol::call).hasRootCauseInstanceOf(IllegalStateException.class);
  }

  @Test
  void attributesThatTheApplicationCopiesOrMakesInheritableAreProtectedToo() throws Exception {
    Callable<List<Object>> work =
        serve(
            request,
            () -> {
              RequestAttributes captured = attributes();
              RequestContextHolder.setRequestAttributes(captured, true);
              return later(
                  () -> {
                    List<Object> inherited = everything();
                    RequestContextHolder.setRequestAttributes(captured);
                    assertThat(everything()).isEqualTo(inherited);
                    return inherited;
                  });
            });
    recycle();

    assertThat(work.call()).contains("ada").doesNotContain("eve");
    assertThat(onThePool(RequestContextHolder::getRequestAttributes)).isNull();
  }

  @Test
  void attributesFromARequestListenerReachTheFiltersAndAreProtected() throws Exception {
    RequestContextHolder.setRequestAttributes(new ServletRequestAttributes(request));
    CompletableFuture<Callable<String>> work = new CompletableFuture<>();
    try {
      new RequestFilter()
          .doFilter(
              request,
              new MockHttpServletResponse(),
              (in, out) -> work.complete(later(() -> attributes().getRequest().getRemoteAddr())));
    } finally {
      RequestContextHolder.resetRequestAttributes();
    }
    recycle();

    assertThat(work.join().call()).isEqualTo("ada.test");
  }

  @Test
  void aLocaleThatIsReadFromTheRequestIsItsLastOne() throws Exception {
    Callable<Locale> work =
        serve(
            request,
            () -> {
              LocaleContextHolder.setLocaleContext(request::getLocale);
              request.setPreferredLocales(List.of(Locale.FRANCE));
              return later(LocaleContextHolder::getLocale);
            });
    recycle();

    assertThat(work.call()).isEqualTo(Locale.FRANCE);
  }

  @Test
  void aTasksDestructionCallbackRunsAtTheEnd() throws Exception {
    AtomicBoolean ran = new AtomicBoolean();
    Operation operation =
        serve(
            request,
            () -> {
              onThePool(() -> attributes())
                  .registerDestructionCallback(
                      "cache", () -> ran.set(true), RequestAttributes.SCOPE_REQUEST);
              assertThat(ran).isFalse();
              return Operation.getCurrent().orElseThrow();
            });

    operation.whenEnded().toCompletableFuture().join();
    assertThat(ran).isTrue();
  }

  @Test
  void nothingKeepsARequestOnceItsWorkIsDone() throws Exception {
    WeakReference<Scope> scope =
        serve(
            new MockHttpServletRequest(),
            () -> {
              onThePool(() -> attributes().getRequest().getMethod());
              return new WeakReference<>(Scope.getCurrent());
            });

    Gc.awaitCollected(scope);
  }

  @Test
  void aStageHasItsOwnRequestsObservationAndNotItsCompleters() {
    ObservationRegistry registry = ObservationRegistry.create();
    registry.observationConfig().observationHandler(context -> true);
    Observation adder = Observation.start("adder", registry);
    CompletableFuture<String> shared = new CompletableFuture<>();

    CompletableFuture<Observation> seen =
        new Scope()
            .call(
                () -> adder.scoped(() -> shared.thenApply(x -> registry.getCurrentObservation())));
    new Scope().call(() -> Observation.start("other", registry).scoped(() -> shared.complete("")));

    assertThat(seen).isCompletedWithValue(adder);
  }
}
