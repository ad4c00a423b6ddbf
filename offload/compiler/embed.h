#pragma once

/* Puts the bytes of a file between the symbols `name` and `name_end`. */
#define EMBED(name, path)                                                                          \
  __asm__(".pushsection .rodata\n.balign 16\n" #name ":\n.incbin \"" path "\"\n" #name "_end:\n"   \
          ".popsection");                                                                          \
  __attribute__((visibility("hidden"))) extern const char name[], name##_end[]
