#define KEY uint64_t
#include "kernels/sort/distribute.h"
#include "kernels/sort/merge_sort.h"
#include "kernels/sort/search.h"

CAP_REGISTERS(80);

static void sort_in_tiles_64_region(const void *plan, uint32_t first_tile, int teams, int threads) {
#pragma omp target teams ompx_bare num_teams(teams) thread_limit(threads) is_device_ptr(plan)
  sort_in_tile(plan, first_tile + ot_team());
}

static void count_digits_64_region(const void *plan, uint32_t first_tile, int teams, int threads) {
#pragma omp target teams ompx_bare num_teams(teams) thread_limit(threads) is_device_ptr(plan)
  count_digits(plan, first_tile + ot_team());
}

static void place_strips_64_region(const void *plan, uint32_t first_tile, int teams, int threads) {
#pragma omp target teams ompx_bare num_teams(teams) thread_limit(threads) is_device_ptr(plan)
  place_strip(plan, first_tile + ot_team());
}

static void distribute_64_region(const void *plan, uint32_t first_tile, int teams, int threads) {
#pragma omp target teams ompx_bare num_teams(teams) thread_limit(threads) is_device_ptr(plan)
  distribute(plan, first_tile + ot_team());
}

static void search_64_region(const void *plan, uint32_t first_tile, int teams, int threads) {
#pragma omp target teams ompx_bare num_teams(teams) thread_limit(threads) is_device_ptr(plan)
  search(plan, first_tile + ot_team());
}

const sort_kernels sort_64_kernels = {{"sort_in_tiles", sort_in_tiles_64_region, SORT_THREADS},
                                      {"count_digits", count_digits_64_region, SORT_THREADS},
                                      {"place_strips", place_strips_64_region, SORT_THREADS},
                                      {"distribute", distribute_64_region, SORT_THREADS},
                                      {"search", search_64_region, SORT_THREADS}};
