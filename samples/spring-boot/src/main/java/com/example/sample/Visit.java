package com.example.sample;

import org.springframework.stereotype.Component;
import org.springframework.web.context.annotation.RequestScope;

/** A request bean that is filled as the request arrives. */
@Component
@RequestScope
class Visit {
  private volatile String id = "";

  String id() {
    return id;
  }

  void begin(String id) {
    this.id = id;
  }
}
