package com.acme.app

import java.io.File

/** Kotlin's collections, lazy values and file helpers. */
object Words {
    private val stop by lazy { setOf("the", "a") }

    // added: fun unused() = listOf(2).map { it + 1 }

    @JvmStatic
    fun tidy(line: String) =
        line.split(Regex("\\s+")).filter { it !in stop }.sortedBy { it.length }.joinToString(" ") { it.uppercase() }

    @JvmStatic
    fun fromFile() = File("rate.cfg").readText()
}
