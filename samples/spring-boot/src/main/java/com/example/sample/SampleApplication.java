package com.example.sample;

import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;
import org.springframework.scheduling.annotation.EnableAsync;
import org.springframework.scheduling.annotation.EnableScheduling;
import org.springframework.security.crypto.password.PasswordEncoder;

/** Starts the sample on whichever server its jar holds. */
@SpringBootApplication(proxyBeanMethods = false)
@EnableAsync
@EnableScheduling
public class SampleApplication {
  public static void main(String[] arguments) {
    SpringApplication.run(SampleApplication.class, arguments);
  }

  @Bean
  PasswordEncoder passwords() {
    return Users.PASSWORDS;
  }

  /** A plain pool: no decorator and no wrapper. Not a default candidate, so Boot keeps its own. */
  @Bean(defaultCandidate = false, destroyMethod = "shutdownNow")
  ExecutorService pool() {
    return Executors.newFixedThreadPool(8);
  }
}
