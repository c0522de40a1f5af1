package dev.ambit.engine.operations;

import dev.ambit.engine.support.Chain;
import java.util.Comparator;
import java.util.List;

/**
 * The coroutines that an operation must close. A generator is listed only while closing it would
 * run some code, so each has a number that keeps its turn, however often it comes and goes.
 */
public final class OpenCoroutines extends Chain<OpenCoroutines.Place> {
  /** Guarded by this. */
  private int made;

  /** One coroutine's place. Only the thread that runs the coroutine lists or withdraws it. */
  public static final class Place {
    private final AutoCloseable coroutine;
    private final int number;
    private final Link<Place> link = new Link<>();

    public Place(AutoCloseable coroutine, int number) {
      this.coroutine = coroutine;
      this.number = number;
    }
  }

  OpenCoroutines() {}

  /** Returns a new coroutine's number, which is positive. Past the largest, they share a turn. */
  public synchronized int nextNumber() {
    return made == Integer.MAX_VALUE ? made : ++made;
  }

  /** Lists a coroutine that is not listed; returns false if the end has closed them all. */
  public boolean list(Place place) {
    return addAt(place.link, place);
  }

  /** Takes a coroutine off the list, if it is on it. */
  public void withdraw(Place place) {
    remove(place.link);
  }

  /** Closes them, newest first, and refuses any more. */
  void closeAll(OperationState operation) {
    while (!sealIfEmpty()) {
      List<Place> places = snapshot();
      places.sort(Comparator.comparingInt(place -> -place.number));
      for (Place place : places) {

        if (remove(place.link) != null) {
          Ties.close(operation, place.coroutine, operation.scope);
        }
      }
    }
  }
}
