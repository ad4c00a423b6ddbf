#define OT_LONG_PLAN
#define REAL double
#include "kernels/fft/fft_tile.h"

CAP_REGISTERS(80);

static void fft_c128_region(const void *plan, uint32_t first_tile, int teams, int threads) {
#pragma omp target teams ompx_bare num_teams(teams) thread_limit(threads) is_device_ptr(plan)
  transform_tile(plan, first_tile + ot_team());
}

const kernel fft_c128_kernel = {"fft", fft_c128_region, FFT_THREADS};
