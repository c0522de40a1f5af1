package dev.ambit.coroutines.examples;

/** A library whose methods take and return a class that other packages cannot name. */
public final class Vault {
  private Vault() {}

  /** What other packages can name. */
  public static class Item {}

  static final class Secret extends Item {
    final String text;

    Secret(String text) {
      this.text = text;
    }
  }

  public static Secret hide(String text) {
    return new Secret(text);
  }

  public static Secret[] hideAll(String text) {
    return new Secret[] {hide(text)};
  }

  public static String reveal(Secret secret, Object suffix) {
    return secret.text + suffix;
  }

  public static String revealFirst(Secret[] secrets, Object suffix) {
    return reveal(secrets[0], suffix);
  }

  public static String reveal(Item item) {
    return ((Secret) item).text;
  }
}
