package dev.ambit.spring;

import dev.ambit.Diagnostics;
import dev.ambit.Registration;
import dev.ambit.Scope;
import io.micrometer.core.instrument.MeterRegistry;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.BeanFactoryPostProcessor;
import org.springframework.boot.actuate.autoconfigure.endpoint.condition.ConditionalOnAvailableEndpoint;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.env.Environment;
import org.springframework.util.ClassUtils;

/**
 * Everything that the starter adds to an application. To do without it, set {@code
 * ambit.enabled=false}.
 */
@AutoConfiguration
@ConditionalOnProperty(name = "ambit.enabled", matchIfMissing = true)
public final class AmbitAutoConfiguration {
  private static final String SECURITY =
      "org.springframework.security.core.context.SecurityContextHolder";
  private static final String REGISTRY = "io.micrometer.context.ContextRegistry";

  private AmbitAutoConfiguration() {}

  private static boolean abortsAbandoned(Environment environment) {
    return environment.getProperty("ambit.abort-abandoned-requests", Boolean.class, false);
  }

  /** A factory post-processor runs before any bean is made or any port is opened. */
  @Bean
  static BeanFactoryPostProcessor ambitOperations(Environment environment) {
    return beans -> {
      if (!Scope.isAgentActive()) {
        throw StartFailure.missingAgent();
      }
      beans.registerScope("request", new RequestBeanScope(beans.getRegisteredScope("request")));
      Jobs.enable();
      CarriedFields.adopt(environment, beans.getBeanClassLoader());
      if (ClassUtils.isPresent(REGISTRY, AmbitAutoConfiguration.class.getClassLoader())) {
        Accessors.enable();
      }
    };
  }

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.SERVLET)
  static class Servlet {
    @Bean
    RequestFilter.Registration ambitRequestFilter(Environment environment) {
      return new RequestFilter.Registration(abortsAbandoned(environment));
    }
  }

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.REACTIVE)
  static class Reactive {
    @Bean
    ReactiveRequests ambitReactiveRequests(Environment environment) {
      return new ReactiveRequests(abortsAbandoned(environment));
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

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnProperty(name = "ambit.meter-usage")
  static class Usage {
    @Bean
    Registration ambitMetering() {
      return Diagnostics.meterUsage();
    }
  }

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnProperty(name = "ambit.meter-usage")
  @ConditionalOnClass(name = "io.micrometer.core.instrument.MeterRegistry")
  @ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.SERVLET)
  static class ServletUsage {
    @Bean
    RouteUsageFilter ambitRouteUsageFilter(ObjectProvider<MeterRegistry> registry) {
      return new RouteUsageFilter(new RouteUsage(registry));
    }
  }

  @Configuration(proxyBeanMethods = false)
  @ConditionalOnProperty(name = "ambit.meter-usage")
  @ConditionalOnClass(name = "io.micrometer.core.instrument.MeterRegistry")
  @ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.REACTIVE)
  static class ReactiveUsage {
    @Bean
    ReactiveRouteUsageFilter ambitReactiveRouteUsageFilter(ObjectProvider<MeterRegistry> registry) {
      return new ReactiveRouteUsageFilter(new RouteUsage(registry));
    }
  }
}
