/* A few ops for the compiler's tests. */
#include <math.h>

#pragma omp begin declare target

float op_add(float a, float b) { return a + b; }
float op_multiply(float a, float b) { return a * b; }
float op_sin(float a) { return sinf(a); }

#pragma omp end declare target
