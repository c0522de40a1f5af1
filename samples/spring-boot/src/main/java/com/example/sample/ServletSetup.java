package com.example.sample;

import static org.springframework.security.config.Customizer.withDefaults;

import jakarta.servlet.DispatcherType;
import jakarta.servlet.Filter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.util.EnumSet;
import java.util.Objects;
import org.slf4j.MDC;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.boot.web.servlet.FilterRegistrationBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.Ordered;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.core.userdetails.UserDetailsService;
import org.springframework.security.web.SecurityFilterChain;

/** Spring MVC's filters. */
@Configuration(proxyBeanMethods = false)
@ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.SERVLET)
class ServletSetup {
  /** The injected request stands for whichever is in {@code RequestContextHolder}. */
  ServletSetup(Witness witness, HttpServletRequest request) {
    witness.probe("header", () -> request.getHeader("x-visit"));
    witness.probe("parameter", () -> request.getParameter("id"));
    witness.probe("attribute", () -> request.getAttribute("visit"));
    witness.probe("remoteUser", request::getRemoteUser);
  }

  /** Tags the log before any other filter of the application's runs. */
  @Bean
  FilterRegistrationBean<Filter> logTag() {
    Filter filter =
        (request, response, chain) -> {
          MDC.put("visit", ((HttpServletRequest) request).getHeader("X-Visit"));
          try {
            chain.doFilter(request, response);
          } finally {
            MDC.clear();
          }
        };
    return everyDispatch(filter, Ordered.HIGHEST_PRECEDENCE);
  }

  /** Fills the request bean on the first dispatch, and reports it on an async or error dispatch. */
  @Bean
  FilterRegistrationBean<Filter> visits(Visit visit) {
    Filter filter =
        (request, response, chain) -> {
          if (request.getDispatcherType() == DispatcherType.REQUEST) {
            visit.begin(Objects.requireNonNullElse(MDC.get("visit"), ""));
            request.setAttribute("visit", visit.id());
          } else {
            ((HttpServletResponse) response).setHeader("X-Visit-Later", visit.id());
          }
          chain.doFilter(request, response);
        };
    return everyDispatch(filter, 0);
  }

  private static FilterRegistrationBean<Filter> everyDispatch(Filter filter, int order) {
    FilterRegistrationBean<Filter> registration = new FilterRegistrationBean<>(filter);
    registration.setDispatcherTypes(EnumSet.allOf(DispatcherType.class));
    registration.setOrder(order);
    return registration;
  }

  /**
   * Nothing checks the user of /work, so a session's context is still unloaded in its controller.
   */
  @Bean
  SecurityFilterChain security(HttpSecurity http) throws Exception {
    return http.authorizeHttpRequests(
            requests -> requests.requestMatchers("/work").permitAll().anyRequest().authenticated())
        .httpBasic(withDefaults())
        .formLogin(withDefaults())
        .csrf(csrf -> csrf.disable())
        .build();
  }

  @Bean
  UserDetailsService users() {
    return Users::named;
  }
}
