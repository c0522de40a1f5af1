package com.example.sample;

import org.springframework.scheduling.annotation.Async;
import org.springframework.stereotype.Component;

/** Runs work on Boot's own executor. */
@Component
class Mailer {
  @Async
  void send(Runnable work) {
    work.run();
  }
}
