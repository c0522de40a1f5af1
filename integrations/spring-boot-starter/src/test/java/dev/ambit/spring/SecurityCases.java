package dev.ambit.spring;

import static dev.ambit.spring.Requests.later;
import static dev.ambit.spring.Requests.onThePool;
import static dev.ambit.spring.Requests.serve;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ambit.Operation;
import dev.ambit.Scope;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.mock.web.MockHttpServletRequest;
import org.springframework.scheduling.support.ScheduledMethodRunnable;
import org.springframework.security.authentication.TestingAuthenticationToken;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.context.SecurityContext;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.security.core.context.SecurityContextImpl;

/** Who can change whose security context. */
class SecurityCases {
  @AfterEach
  void clear() {
    SecurityContextHolder.clearContext();
    SecurityContextHolder.setStrategyName(SecurityContextHolder.MODE_THREADLOCAL);
  }

  private static SecurityContext contextOf(String user) {
    return new SecurityContextImpl(new TestingAuthenticationToken(user, ""));
  }

  private static String become(String user) {
    SecurityContextHolder.getContext().setAuthentication(contextOf(user).getAuthentication());
    return user;
  }

  private static String user() {
    Authentication user = SecurityContextHolder.getContext().getAuthentication();
    return user == null ? "nobody" : user.getName();
  }

  @Test
  void aScopeKeepsTheUserOfItsCreationWhenItsCreatorMovesOn() {
    assertThat(user()).isEqualTo("nobody");
    Scope nobodys = new Scope();
    become("ada");
    Scope adas = new Scope();
    become("bob");

    assertThat(nobodys.call(SecurityCases::user)).isEqualTo("nobody");
    assertThat(adas.call(SecurityCases::user)).isEqualTo("ada");
  }

  @Test
  void aScopeCannotChangeItsCreatorsUserOrItsSiblings() {
    become("ada");
    Scope sibling = new Scope();

    new Scope().call(() -> become("eve"));

    assertThat(sibling.call(SecurityCases::user)).isEqualTo("ada");
    assertThat(user()).isEqualTo("ada");
  }

  @Test
  void aTaskHasTheUserOfItsHandOffAndItsChangesAreItsOwn() throws Exception {
    new Scope()
        .call(
            () -> {
              become("ada");
              Callable<String> early = later(SecurityCases::user);
              become("bob");
              onThePool(() -> become("eve"));

              assertThat(early.call()).isEqualTo("ada");
              return assertThat(user()).isEqualTo("bob");
            });
  }

  @Test
  void theOwnerKeepsOneContextThatItCanChangeInPlace() throws Exception {
    new Scope()
        .call(
            () -> {
              SecurityContext context = SecurityContextHolder.createEmptyContext();
              SecurityContextHolder.setContext(context);
              assertThat(SecurityContextHolder.getContext()).isSameAs(context);
              context.setAuthentication(contextOf("ada").getAuthentication());

              return assertThat(onThePool(SecurityCases::user)).isEqualTo("ada");
            });
  }

  @Test
  void aRequestChangesItsSessionsContextAndItsTasksDoNot() throws Exception {
    SecurityContext inSession = contextOf("admin");

    serve(
        new MockHttpServletRequest(),
        () -> {
          SecurityContextHolder.setDeferredContext(() -> inSession);
          Callable<String> beforeLoading = later(SecurityCases::user);
          assertThat(SecurityContextHolder.getContext()).isSameAs(inSession);
          become("demoted");
          onThePool(() -> become("eve"));
          return assertThat(beforeLoading.call()).isEqualTo("admin");
        });

    assertThat(inSession.getAuthentication().getName()).isEqualTo("demoted");
  }

  @Test
  void aStageOnTheRequestsOwnThreadDoesNotPartItFromItsSession() throws Exception {
    SecurityContext inSession = contextOf("admin");

    serve(
        new MockHttpServletRequest(),
        () -> {
          SecurityContextHolder.setContext(inSession);
          CompletableFuture<String> name = new CompletableFuture<>();
          CompletableFuture<String> stage = name.thenApply(SecurityCases::become);
          name.complete("demoted");
          assertThat(user()).isEqualTo(stage.join());
          return assertThat(SecurityContextHolder.getContext()).isSameAs(inSession);
        });
  }

  @Test
  void lateWorkOnTheRequestsFormerThreadHasNoShareInTheSession() throws Exception {
    SecurityContext inSession = contextOf("admin");
    CompletableFuture<String> name = new CompletableFuture<>();
    CompletableFuture<String> stage =
        serve(
            new MockHttpServletRequest(),
            () -> {
              SecurityContextHolder.setContext(inSession);
              return name.thenApply(next -> user() + " becomes " + become(next));
            });
    inSession.setAuthentication(contextOf("demoted").getAuthentication());

    name.complete("eve");

    assertThat(stage).isCompletedWithValue("admin becomes eve");
    assertThat(inSession.getAuthentication().getName()).isEqualTo("demoted");
  }

  @ParameterizedTest
  @ValueSource(strings = {"MODE_THREADLOCAL", "MODE_INHERITABLETHREADLOCAL"})
  void eachJobOfALoopThatKeepsItsContextHasItsOwnUser(String mode) throws Exception {
    SecurityContextHolder.setStrategyName(mode);
    List<Callable<String>> jobs = new ArrayList<>();
    new Scope()
        .run(
            () -> {
              SecurityContext kept = contextOf("nobody yet");
              SecurityContextHolder.setContext(kept);
              for (String user : List.of("ada", "bo", "cy")) {
                jobs.add(later(SecurityCases::user));
                kept.setAuthentication(contextOf(user).getAuthentication());
              }
            });

    assertThat(jobs).map(Callable::call).containsExactly("nobody yet", "ada", "bo");
  }

  @Test
  void aTaskThatRunsOnItsSubmittersThreadStillHasTheUserOfItsHandOff() throws Exception {
    ExecutorService oneThread = Executors.newSingleThreadExecutor();
    FutureTask<String> task = new FutureTask<>(SecurityCases::user);
    Runnable submitter =
        () -> {
          become("ada");
          oneThread.execute(task);
          become("bob");
        };

    new Scope().run(() -> oneThread.execute(submitter));

    assertThat(task.get()).isEqualTo("ada");
    oneThread.shutdown();
  }

  private static final class Own implements SecurityContext {
    private static final long serialVersionUID = 1;
    private Authentication user;

    @Override
    public Authentication getAuthentication() {
      return user;
    }

    @Override
    public void setAuthentication(Authentication next) {
      user = next;
    }
  }

  /** Has the setter's signature, and is no context. */
  private static final class Login {
    void setAuthentication(Authentication user) {
      Statics.setAuthentication(user);
    }
  }

  private static final class Statics {
    static void setAuthentication(Authentication user) {
      SecurityContextHolder.getContext().setAuthentication(user);
    }
  }

  @Test
  void eachJobOfALoopThatKeepsAContextOfItsOwnClassHasItsOwnUser() {
    List<Callable<String>> jobs = new ArrayList<>();
    new Scope()
        .run(
            () -> {
              SecurityContext kept = new Own();
              SecurityContextHolder.setContext(kept);
              for (String user : List.of("ada", "bo", "cy")) {
                jobs.add(later(SecurityCases::user));
                kept.setAuthentication(contextOf(user).getAuthentication());
              }
              new Login().setAuthentication(contextOf("di").getAuthentication());
              jobs.add(later(SecurityCases::user));
            });

    assertThat(jobs).map(Callable::call).containsExactly("nobody", "ada", "bo", "di");
  }

  @Test
  void aContextOfTheApplicationsOwnClassIsTheOwnersAndTasksGetItsUser() throws Exception {
    new Scope()
        .call(
            () -> {
              SecurityContextHolder.setContext(new Own());
              become("ada");
              Callable<String> early = later(SecurityCases::user);
              become("bob");

              assertThat(early.call()).isEqualTo("ada");
              assertThat(onThePool(SecurityCases::user)).isEqualTo("bob");
              return assertThat(SecurityContextHolder.getContext()).isInstanceOf(Own.class);
            });
  }

  private static <T> T onANewThread(Callable<T> body) throws Exception {
    FutureTask<T> task = new FutureTask<>(body);
    new Thread(task).start();
    return task.get();
  }

  @Test
  void inTheRootAThreadInheritsOnlyInInheritableMode() throws Exception {
    become("system");
    assertThat(onANewThread(SecurityCases::user)).isEqualTo("nobody");
    SecurityContextHolder.clearContext();

    SecurityContextHolder.setStrategyName(SecurityContextHolder.MODE_INHERITABLETHREADLOCAL);
    become("system");

    assertThat(onANewThread(SecurityContextHolder::getContext))
        .isSameAs(SecurityContextHolder.getContext());
    assertThat(onANewThread(() -> onANewThread(SecurityCases::user))).isEqualTo("system");
  }

  @Test
  void aScheduledRunHasTheUserThatItsThreadInherited() throws Exception {
    SecurityContextHolder.setStrategyName(SecurityContextHolder.MODE_INHERITABLETHREADLOCAL);
    become("system");
    Jobs.enable();
    FutureTask<String> job =
        new FutureTask<>(() -> user() + " in an operation: " + Operation.getCurrent().isPresent());

    new Thread(new ScheduledMethodRunnable(job, "run")).start();

    assertThat(job.get()).isEqualTo("system in an operation: true");
  }

  @Test
  void aLoginDoesNotReachWorkThatWasHandedOffBeforeTheUserWasLoaded() throws Exception {
    AtomicReference<SecurityContext> inSession = new AtomicReference<>(contextOf("guest"));
    Callable<String> work =
        serve(
            new MockHttpServletRequest(),
            () -> {
              SecurityContextHolder.setDeferredContext(inSession::get);
              Callable<String> handedOff = later(SecurityCases::user);
              SecurityContextHolder.setContext(contextOf("admin"));
              inSession.set(SecurityContextHolder.getContext());
              return handedOff;
            });

    assertThat(work.call()).isEqualTo("guest");
  }

  @Test
  void aContextThatNobodyLoadedIsNotLoadedFromTheNextClientsSession() throws Exception {
    AtomicReference<SecurityContext> viaRequest = new AtomicReference<>(contextOf("ada"));
    Callable<String> work =
        serve(
            new MockHttpServletRequest(),
            () -> {
              SecurityContextHolder.setDeferredContext(viaRequest::get);
              Callable<String> handedOff = later(SecurityCases::user);
              SecurityContextHolder.clearContext();
              return handedOff;
            });
    viaRequest.set(contextOf("eve"));

    assertThat(work.call()).isEqualTo("ada");
  }
}
