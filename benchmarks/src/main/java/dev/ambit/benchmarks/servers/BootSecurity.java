package dev.ambit.benchmarks.servers;

import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.security.config.Customizer;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.config.http.SessionCreationPolicy;
import org.springframework.security.crypto.password.PasswordEncoder;
import org.springframework.security.web.SecurityFilterChain;

/** Each request is authenticated, with no session. */
@Configuration(proxyBeanMethods = false)
class BootSecurity {
  @Bean
  SecurityFilterChain chain(HttpSecurity http) {
    return http.authorizeHttpRequests(requests -> requests.anyRequest().authenticated())
        .httpBasic(Customizer.withDefaults())
        .sessionManagement(none -> none.sessionCreationPolicy(SessionCreationPolicy.STATELESS))
        .build();
  }

  /** A real hash would take nearly all of a request's time, and hide any other cost. */
  @Bean
  @SuppressWarnings("deprecation")
  PasswordEncoder encoder() {
    return org.springframework.security.crypto.password.NoOpPasswordEncoder.getInstance();
  }
}
