package dev.ambit.conformance.misfit;

/**
 * Runs inside a {@link SabotagedAgent}, and misspells the rows that the property {@code hide}
 * names, so that to the agent it looks as if a new version had renamed them. A row is "class" or
 * "class#method". With no such property it prints every row that has to fit.
 */
public final class Saboteur {
  private static final String HIDDEN = System.getProperty("hide");

  private Saboteur() {}

  public static String type(String name) {
    return hides(name) ? name + "Renamed" : name;
  }

  public static String[] methods(String type, String[] names) {
    String[] changed = names.clone();
    for (int i = 0; i < names.length; i++) {
      if (!type.isEmpty() && !type.endsWith("$$Ambit") && !names[i].startsWith("?")) {
        if (HIDDEN == null) {
          System.out.println("ROW " + type + "\nROW " + type + "#" + names[i]);
        } else if (hides(type + "#" + names[i]) && !names[i].equals("<init>")) {
          changed[i] = "renamed_" + names[i];
        }
      }
    }
    return changed;
  }

  private static boolean hides(String row) {
    return HIDDEN != null && ("," + HIDDEN + ",").contains("," + row + ",");
  }
}
