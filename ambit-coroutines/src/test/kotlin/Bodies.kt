import dev.ambit.coroutines.Emitter
import dev.ambit.coroutines.Generator

fun Emitter<Any>.twice(element: Any, suffix: String = "!") {
  repeat(2) { emit("$element$suffix") }
}

class Countdown(private val from: Int) : Generator.Body<Any> {
  override fun run(out: Emitter<Any>) {
    for (n in from downTo 1) out.emit(n)
  }
}

fun named(out: Emitter<Any>?) {
  out!!.emit("named")
}

fun show(body: Generator.Body<Any>) = println(Generator.of(body).toList())

fun main() {
  show { out -> out.emit(1); out.emit(2) }
  show { it.twice("a") }
  show(Countdown(3))
  show(::named)
  show { out -> listOf("x", "y").forEach { out.emit(it) } }
  show { out -> with(out) { emit("with"); emitAll(listOf(1, 2)) } }
  show { out ->
    // The compiler knows more of this variable than its declaration says, and omits the cast.
    val text: Any = StringBuilder("abc")
    out.emit("first")
    out.emit((text as StringBuilder).length)
  }
  show { out -> out.emit(Pair(out.emit("inner"), try { out.emit("try"); 1 } finally { out.emit("finally") })) }
  val resource = AutoCloseable { println("closed") }
  Generator.of<Any> { out -> resource.use { out.emit("open"); out.emit("never") } }.use { println(it.next()) }
}
