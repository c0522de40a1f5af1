package com.example.shop;

import static org.springframework.security.config.Customizer.withDefaults;

import jakarta.servlet.DispatcherType;
import jakarta.servlet.Filter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import java.util.EnumSet;
import org.jspecify.annotations.Nullable;
import org.slf4j.MDC;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.SpringBootConfiguration;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.web.servlet.FilterRegistrationBean;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;
import org.springframework.scheduling.annotation.EnableScheduling;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.core.userdetails.User;
import org.springframework.security.core.userdetails.UserDetailsService;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.session.web.http.SessionRepositoryFilter;

/** Starts the shop and visits it. Its arguments are the seed and the number of requests. */
@SpringBootConfiguration(proxyBeanMethods = false)
// Boot 3 would put every session in a database.
@EnableAutoConfiguration(
    excludeName = "org.springframework.boot.autoconfigure.session.SessionAutoConfiguration")
@EnableScheduling
@Import({Pages.class, Steps.class, Steps.Cart.class, Steps.Receipt.class, Sessions.class})
public class Shop {
  /** Whether Ambit is there to do what the application otherwise does by hand. */
  static final boolean HAS_AMBIT = Shop.class.getResource("/dev/ambit/Scope.class") != null;

  public static void main(String[] arguments) throws Exception {
    try (ConfigurableApplicationContext shop =
        SpringApplication.run(
            Shop.class,
            "--server.address=127.0.0.1",
            "--server.port=0",
            "--server.servlet.session.tracking-modes=cookie",
            "--spring.application.name=shop",
            "--spring.main.banner-mode=off",
            "--logging.config=classpath:com/example/shop/logback-spring.xml")) {
      new Visitors(shop, Long.parseLong(arguments[0])).send(Integer.parseInt(arguments[1]));
    }
  }

  /** Its encoder leaves the password as it is, so signing in takes no time. */
  @Bean
  UserDetailsService users() {
    return name ->
        User.withUsername(name)
            .password("{noop}secret")
            .roles(name.equals("root") ? "ADMIN" : "USER")
            .build();
  }

  @Bean
  @Order(1)
  SecurityFilterChain savingEachChange(HttpSecurity http) throws Exception {
    return secure(
        http.securityMatcher(request -> request.getHeader("X-Implicit-Save") != null)
            .securityContext(context -> context.requireExplicitSave(false)));
  }

  @Bean
  @Order(2)
  SecurityFilterChain secure(HttpSecurity http) throws Exception {
    return http.csrf(csrf -> csrf.disable())
        .requestCache(cache -> cache.disable())
        .formLogin(withDefaults())
        .httpBasic(withDefaults())
        .logout(logout -> logout.invalidateHttpSession(false))
        .authorizeHttpRequests(
            paths -> paths.requestMatchers("/admin").hasRole("ADMIN").anyRequest().permitAll())
        .build();
  }

  /** Hides a header that a client could forge, and tidies the MDC as any application must. */
  @Bean
  FilterRegistrationBean<Filter> outermost(Pages pages) {
    return register(
        Ordered.HIGHEST_PRECEDENCE,
        (request, response, chain) -> {
          Runnable returned = pages.dispatching();
          try {
            chain.doFilter(
                new HttpServletRequestWrapper((HttpServletRequest) request) {
                  @Override
                  public @Nullable String getHeader(String name) {
                    return name.equals("X-Internal") ? null : super.getHeader(name);
                  }
                },
                response);
          } finally {
            MDC.clear();
            returned.run();
          }
        });
  }

  /** A visitor's session is in the database, or else in the container's memory. */
  @Bean
  FilterRegistrationBean<Filter> storedSessions(Sessions sessions) {
    Filter springSession = new SessionRepositoryFilter<>(sessions.database);
    return register(
        SessionRepositoryFilter.DEFAULT_ORDER,
        (request, response, chain) -> {
          if (((HttpServletRequest) request).getHeader("X-Database") == null) {
            chain.doFilter(request, response);
          } else {
            springSession.doFilter(request, response, chain);
          }
        });
  }

  private static FilterRegistrationBean<Filter> register(int order, Filter filter) {
    FilterRegistrationBean<Filter> registration = new FilterRegistrationBean<>(filter);
    registration.setOrder(order);
    registration.setDispatcherTypes(
        EnumSet.of(DispatcherType.REQUEST, DispatcherType.ASYNC, DispatcherType.ERROR));
    return registration;
  }
}
