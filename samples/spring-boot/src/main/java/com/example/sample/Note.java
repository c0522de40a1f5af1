package com.example.sample;

import jakarta.persistence.Entity;
import jakarta.persistence.Id;

/** A row, to show who can see an uncommitted one. */
@Entity
public class Note {
  @Id private String id = "";

  protected Note() {}

  Note(String id) {
    this.id = id;
  }

  public String getId() {
    return id;
  }
}
