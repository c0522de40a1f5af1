package com.example.sample;

import static org.springframework.security.config.Customizer.withDefaults;

import java.util.Objects;
import org.slf4j.MDC;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;
import org.springframework.security.config.web.server.ServerHttpSecurity;
import org.springframework.security.core.userdetails.ReactiveUserDetailsService;
import org.springframework.security.web.server.SecurityWebFilterChain;
import org.springframework.web.server.WebFilter;
import reactor.core.publisher.Mono;

/** WebFlux's filters. */
@Configuration(proxyBeanMethods = false)
@ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.REACTIVE)
class ReactiveSetup {
  /** Tags the log and fills the request bean, before any other filter of the application's runs. */
  @Bean
  @Order(Ordered.HIGHEST_PRECEDENCE)
  WebFilter visits(Visit visit) {
    return (exchange, chain) -> {
      String id = exchange.getRequest().getHeaders().getFirst("X-Visit");
      MDC.put("visit", id);
      visit.begin(Objects.requireNonNullElse(id, ""));
      return chain.filter(exchange);
    };
  }

  @Bean
  SecurityWebFilterChain security(ServerHttpSecurity http) {
    return http.authorizeExchange(
            exchanges -> exchanges.pathMatchers("/work").permitAll().anyExchange().authenticated())
        .httpBasic(withDefaults())
        .formLogin(withDefaults())
        .csrf(csrf -> csrf.disable())
        .build();
  }

  @Bean
  ReactiveUserDetailsService users() {
    return name -> Mono.just(Users.named(name));
  }
}
