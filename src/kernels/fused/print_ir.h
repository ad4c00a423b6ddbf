/* Prints a formula as LLVM IR: calls of the functions of the *_bitcode.c files, and constants. */
#pragma once

#include <stdio.h>

/* `key` is a formula_key. */
void print_formula(const void *key, FILE *ir);
