package com.example.sample;

import org.springframework.security.core.userdetails.User;
import org.springframework.security.core.userdetails.UserDetails;
import org.springframework.security.crypto.password.PasswordEncoder;
import org.springframework.security.crypto.password.Pbkdf2PasswordEncoder;
import org.springframework.security.crypto.password.Pbkdf2PasswordEncoder.SecretKeyFactoryAlgorithm;

/**
 * In this sample, which listens on loopback only, anyone may sign in with the password "secret".
 */
final class Users {
  /** One round of hashing, so that a load test measures more than passwords. */
  static final PasswordEncoder PASSWORDS =
      new Pbkdf2PasswordEncoder("", 8, 1, SecretKeyFactoryAlgorithm.PBKDF2WithHmacSHA256);

  private Users() {}

  static UserDetails named(String name) {
    return User.withUsername(name)
        .password("secret")
        .passwordEncoder(PASSWORDS::encode)
        .roles("USER")
        .build();
  }
}
