/* As tuning.h, for products and convolutions. */
#pragma once

#include <omptensor/offload/primitives.h>

/* The portable product. A step is so many bytes of k, and a ring holds a few. */
#define HAS_ROOMY_TEAMS (OT_SHARED_BYTES >= 128 << 10)
#define PRODUCT_STAGES(side) (HAS_ROOMY_TEAMS && (side) > 64 ? 3 : 2)

enum {
  STEP_BYTES = HAS_ROOMY_TEAMS ? 128 : 64,
  MAX_ROW_PADDING = HAS_ROOMY_TEAMS ? 32 : 16,
  BAND_TILES = 16,
  /* The inner loop is unrolled so far. AMD would spill elements of 8 bytes. */
  MAX_PRODUCTS_A_TURN = 4,
  WIDE_PRODUCTS_A_TURN = OT_VENDOR == OT_VENDOR_AMD ? 1 : MAX_PRODUCTS_A_TURN,

  /* The direct kernel takes a product that has so few results in a tile, or multiplications. */
  MAX_DIRECT_AREA = 16,
  MAX_DIRECT_VOLUME = 1024,
  /* So many multiprocessors are assumed, threads that fill them, and cores. */
  PRODUCT_PROCESSORS = 132,
  DIRECT_LANES = PRODUCT_PROCESSORS * 4096,
  HOST_PROCESSORS = 8,
  /* No split is shallower, in a tile and in a lane of the direct kernel. */
  MIN_SPLIT_K = 256,
  MIN_LANE_K = 32,
  /* What adding up the splits costs: a launch, and the sums that a cycle moves. */
  FINISH_CYCLES = 6000,
  FINISHED_A_CYCLE = 120,
  BYTES_A_CYCLE = 1600,
  /* A side this short becomes the columns, where a tile can skip fragments. */
  MAX_SKIPPING_SIDE = 16,
  /* OpenBLAS uses one core up to so many multiplications. */
  MAX_SERIAL_BLAS_WORK = 1 << 18,

  /* A smaller operand is never copied to a better layout, nor one that would grow past the limit.
   */
  MIN_REPACKED_BYTES = 256 << 10,
  MAX_EXPANDED_BYTES = 256 << 20,
  /* Shorter runs waste most of each sector. */
  MIN_COALESCED_RUN = 32,
  /* A copy of halves pays for wider loads if each meets so many elements of the other operand. */
  MIN_REUSE_TO_WIDEN = 192,
  /* A result with short runs is written densely and then copied, unless it is small or deep. */
  MIN_SCATTERED_BYTES = 4 << 20,
  MIN_K_TO_SCATTER = 8192,

  /* Convolution. */
  CONVOLVE_THREADS = 256,
  CONVOLVE_RUN_BYTES = 64, /* of sums, in a thread */
  CONVOLVE_BLOCK_BYTES = 2 << 10,
  CONVOLVE_RUNNING_TAPS = 1024,     /* the most in one running sum, which bounds the error */
  CONVOLVE_TEAMS_WITH_TOTALS = 960, /* they take 15 MiB */
  /* In a thread's instructions: starting a pass, finding a unit of the halo tile, and moving a
     byte. */
  CONVOLVE_PASS_COST = 400,
  CONVOLVE_UNIT_COST = 25,
  CONVOLVE_BYTE_COST = 2,
  /* In a CPU's cycles: reaching another row of a tensor, and starting a loop along one. */
  CONVOLVE_CPU_ROW_COST = 150,
  CONVOLVE_CPU_LOOP_COST = 40,
  /* An inner axis up to this long is folded into the window's axis outside it. */
  MAX_FOLDED_BYTES = 128,
};

/* An H100's multiprocessor holds as many teams as its registers allow, and AMD's 64 KiB two. */
#define HALO_TILE_BYTES(vendor) ((vendor) == OT_VENDOR_AMD ? 29 << 10 : 40 << 10)

/* The time of a tile on one multiprocessor, and how many tiles keep that busy. */
typedef struct {
  int64_t rows, columns, resident;
  double cycles_a_k, fixed_cycles;
} tile_cost;

/* Each list ends in zeros. */
static const tile_cost half_tiles[] = {{128, 128, 1, 24, 5000}, {64, 64, 4, 9, 1200}, {0}};
static const tile_cost full_tiles[] = {{128, 128, 1, 150, 8000}, {64, 64, 4, 40, 1600}, {0}};
static const tile_cost integer_tiles[] = {{64, 64, 4, 80, 1600}, {0}};
