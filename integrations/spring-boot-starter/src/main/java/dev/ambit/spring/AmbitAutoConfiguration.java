package dev.ambit.spring;

import dev.ambit.Scope;
import org.springframework.beans.factory.config.BeanFactoryPostProcessor;
import org.springframework.boot.actuate.autoconfigure.endpoint.condition.ConditionalOnAvailableEndpoint;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/**
 * Everything that the starter adds to an application. To do without it, set {@code
 * ambit.enabled=false}.
 */
@AutoConfiguration
@ConditionalOnProperty(name = "ambit.enabled", matchIfMissing = true)
public final class AmbitAutoConfiguration {
  private static final String SECURITY =
      "org.springframework.security.core.context.SecurityContextHolder";

  private AmbitAutoConfiguration() {}

  /** A factory post-processor runs before any bean is made or any port is opened. */
  @Bean
  static BeanFactoryPostProcessor ambitOperations() {
    return beans -> {
      if (!Scope.isAgentActive()) {
        throw StartFailure.missingAgent();
      }
      beans.registerScope("request", new RequestBeanScope(beans.getRegisteredScope("request")));
      Jobs.enable();
    };
  }

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.SERVLET)
  static class Servlet {
    @Bean
    RequestFilter.Registration ambitRequestFilter() {
      return new RequestFilter.Registration();
    }
  }

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.REACTIVE)
  static class Reactive {
    @Bean
    ReactiveRequests ambitReactiveRequests() {
      return new ReactiveRequests();
    }

    @Bean
    ReactiveHoldersFilter ambitReactiveHoldersFilter() {
      return new ReactiveHoldersFilter();
    }

    @Bean
    ReactiveLastFilter ambitReactiveLastFilter() {
      return new ReactiveLastFilter();
    }
  }

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.REACTIVE)
  @ConditionalOnClass(name = SECURITY)
  static class ReactiveSecurity {
    @Bean
    ReactiveSecurityFilter ambitReactiveSecurityFilter() {
      return new ReactiveSecurityFilter();
    }
  }

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnClass(ConditionalOnAvailableEndpoint.class)
  static class Actuator {
    @Bean
    @ConditionalOnAvailableEndpoint
    OperationsEndpoint ambitOperationsEndpoint() {
      return new OperationsEndpoint();
    }
  }

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnClass(name = "io.micrometer.core.instrument.binder.MeterBinder")
  static class Meters {
    @Bean
    OperationMeters ambitOperationMeters() {
      return new OperationMeters();
    }
  }
}
