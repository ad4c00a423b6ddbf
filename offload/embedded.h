/* The compiler's program and the bitcode, which omptensor_add_bitcode puts in the library. */
#pragma once

typedef struct {
  const char *begin, *end; /* NULL for what is not built */
} embedded_file;

extern const struct embedded_files {
  embedded_file compiler, libomp, cpu, nvptx, wave32, wave64;
} embedded;
