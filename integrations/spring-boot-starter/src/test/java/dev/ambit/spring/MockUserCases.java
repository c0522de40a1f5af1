package dev.ambit.spring;

import static org.assertj.core.api.Assertions.assertThat;

import dev.ambit.Scope;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Import;
import org.springframework.mock.web.MockHttpServletRequest;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.EnableAsync;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.security.test.context.support.TestExecutionEvent;
import org.springframework.security.test.context.support.WithMockUser;
import org.springframework.web.context.annotation.RequestScope;
import org.springframework.web.context.request.RequestContextHolder;
import org.springframework.web.context.request.ServletRequestAttributes;

@SpringBootTest(
    classes = MockUserCases.Application.class,
    properties = {"spring.main.banner-mode=off", "spring.main.web-application-type=servlet"})
class MockUserCases {
  @Configuration(proxyBeanMethods = false)
  @EnableAsync
  @Import({Mailer.class, Basket.class})
  @ImportAutoConfiguration(AmbitAutoConfiguration.class)
  static class Application {}

  static class Mailer {
    @Async
    public CompletableFuture<String> sender() {
      Authentication user = SecurityContextHolder.getContext().getAuthentication();
      return CompletableFuture.completedFuture(user == null ? "nobody" : user.getName());
    }
  }

  @RequestScope
  static class Basket {
    private int items;

    public int add() {
      return ++items;
    }
  }

  @Autowired Mailer mailer;
  @Autowired Basket basket;
  @Autowired MockHttpServletRequest request;

  @AfterEach
  void theScopeHasBeenLeft() {
    assertThat(Scope.getCurrent()).isSameAs(Scope.getRootScope());
  }

  @Test
  @WithMockUser("ann")
  void theUserReachesAnAsyncMethodAndTheMockRequestStays() {
    assertThat(mailer.sender().join()).isEqualTo("ann");
    assertThat(((ServletRequestAttributes) RequestContextHolder.currentRequestAttributes()))
        .extracting(ServletRequestAttributes::getRequest)
        .isSameAs(request);
    assertThat(basket.add() + basket.add()).isEqualTo(3);
  }

  @Test
  @WithMockUser(value = "bo", setupBefore = TestExecutionEvent.TEST_EXECUTION)
  void soDoesOneThatIsSetAtTheLastMoment() {
    assertThat(mailer.sender().join()).isEqualTo("bo");
  }

  @Test
  void aTestWithoutAUserStaysInTheRoot() {
    assertThat(Scope.getCurrent()).isSameAs(Scope.getRootScope());
    assertThat(mailer.sender().join()).isEqualTo("nobody");
  }
}
