@file:JvmName("KotlinCounter")

package dev.ambit.benchmarks.coroutines

/** The benchmark's sequence, as Kotlin's compiler turns it into a state machine. */
fun count(mask: Int): Iterator<Int> =
  sequence {
      var count = 0
      while (true) yield(count++ and mask)
    }
    .iterator()
