#define REAL float
#define OF_REAL(name) name##f
#include "kernels/linalg/by_thread.h"

CAP_REGISTERS(96);

static void matrices_by_thread_f32_region(const void *plan, uint32_t first_tile, int teams,
                                          int threads) {
#pragma omp target teams ompx_bare num_teams(teams) thread_limit(threads) is_device_ptr(plan)
  work_by_thread(plan, first_tile + ot_team());
}

const kernel thread_matrices_f32_kernel = {"matrices_by_thread_f32", matrices_by_thread_f32_region,
                                           MATRIX_THREADS};
