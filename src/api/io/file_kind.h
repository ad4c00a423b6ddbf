#pragma once

/* What a file of the wrong format appears to be, and what to do with it. */
const char *describe_foreign_file(int descriptor);
/* The same for one of NumPy's type codes, without its byte order. NULL if it is none. */
const char *describe_foreign_dtype(const char *code);
