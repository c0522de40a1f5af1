package dev.ambit.spring;

import static dev.ambit.spring.Requests.later;
import static dev.ambit.spring.Requests.onThePool;
import static dev.ambit.spring.Requests.serve;
import static org.assertj.core.api.Assertions.assertThat;

import dev.ambit.Scope;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.springframework.mock.web.MockHttpServletRequest;
import org.springframework.security.authentication.TestingAuthenticationToken;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.context.SecurityContext;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.security.core.context.SecurityContextImpl;

/** Who can change whose security context. */
class SecurityCases {
  @BeforeAll
  static void install() {
    TaskSecurityContexts.install();
  }

  @AfterEach
  void clear() {
    SecurityContextHolder.clearContext();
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
  void aRequestCannotChangeTheContextThatItsSessionShares() throws Exception {
    SecurityContext inSession = contextOf("ada");

    serve(
        new MockHttpServletRequest(),
        () -> {
          SecurityContextHolder.setDeferredContext(() -> inSession);
          return become("eve");
        });

    assertThat(inSession.getAuthentication().getName()).isEqualTo("ada");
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
