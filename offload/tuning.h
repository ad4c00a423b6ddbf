/* The thresholds and costs by which the planners choose kernels and tiles. A stream has the table
   of its device: nvidia/, amd/ and cpu/ each have one. Sizes are in bytes unless they name a count.
 */
#pragma once

#include <stdint.h>

typedef struct {
  int64_t min_unaligned_run;     /* moves in chunks; a shorter one in its widest unit */
  int64_t min_interleaved_bytes; /* a smaller matrix would leave its tile mostly empty */
  int64_t min_own_launch_bytes;  /* from which a part of a copy may get a launch that suits it */
  /* A copy is rearranged in tiles if its runs are shorter than this, and it is this large. A roll
     or a pad is, for the axes of rows up to this long. */
  int64_t max_tiled_run, min_tiled_bytes, max_tiled_row;
  int64_t rearranged_run; /* that such a tile aims at */
} copy_tuning;

/* The first rule applies whose three sizes a reduction or a scan reaches. Inner bytes are those of
   the kept axes that lie inside every reduced one. */
typedef struct {
  int64_t bytes, reduced, inner_bytes;
  int64_t whole_run_bytes; /* a tile takes whole lines if it can have runs of this length */
  int64_t run_bytes;       /* else it has these */
  int64_t teams;     /* that a split reduction aims at; with so many, the others walk their lines */
  int64_t max_lines; /* of a tile whose lines go on in another; 0 for one a thread */
} reduce_rule;

enum { MAX_REDUCE_RULES = 4 };

typedef struct {
  int64_t tile_bytes;
  reduce_rule reduce_rules[MAX_REDUCE_RULES], scan_rules[MAX_REDUCE_RULES]; /* and softmax's */
  int64_t min_tiles; /* tiles shrink, down to a quarter, to make so many */
  /* No second launch is made for so few tiles along a line, or if there are so many teams. */
  int64_t max_unsplit_tiles, min_unsplit_teams;
  int64_t min_walking_teams; /* may walk along their lines, if all else takes too much memory */
  int64_t max_short_line;    /* elements, up to which a tile must have runs in its output too */
  int64_t output_first_bias; /* a short write costs so much more than a short read */
  int64_t transposed_run;    /* that a tile has of a formula's transposed input */
  int fused_min_teams;       /* on a multiprocessor */
} reduce_tuning;

/* The time of a tile on one multiprocessor, and how many tiles keep that busy. */
typedef struct {
  int64_t rows, columns, resident;
  double cycles_a_k, fixed_cycles;
} tile_cost;

enum { MAX_TILE_COSTS = 3 };

typedef struct {
  /* Each list ends in zeros. */
  tile_cost half_tiles[MAX_TILE_COSTS], full_tiles[MAX_TILE_COSTS], integer_tiles[MAX_TILE_COSTS];
  /* The direct kernel takes a product that has so few results in a tile, or multiplications. */
  int64_t max_direct_area, max_direct_volume;
  int64_t direct_lanes; /* that fill the device */
  /* No split has less of k, in a tile and in a lane of the direct kernel. */
  int64_t min_split_k, min_lane_k;
  /* What adding up the splits costs: a launch, and the sums that a cycle moves. */
  double finish_cycles, finished_a_cycle, bytes_a_cycle;
  int64_t max_skipping_side;  /* becomes the columns, where a tile can skip fragments */
  int64_t min_repacked_bytes; /* a smaller operand is never copied to a better layout */
  int64_t min_coalesced_run;  /* shorter ones waste most of each sector */
  /* A copy of halves pays for wider loads if each meets so many elements of the other operand. */
  int64_t min_reuse_to_widen;
  /* A result with short runs is written densely and then copied, unless it is small or k is long.
   */
  int64_t min_scattered_bytes, min_k_to_scatter;
} gemm_tuning;

typedef struct {
  int64_t halo_bytes;
  int64_t max_folded_bytes; /* of an inner axis that is folded into the window's axis outside it */
  /* In a thread's instructions: starting a pass, finding a unit of the halo tile, moving a byte. */
  double pass_cost, unit_cost, byte_cost;
  /* In a CPU's cycles: reaching another row of a tensor, and starting a loop along one. */
  double row_cost, loop_cost;
} conv_tuning;

/* The teams among which a radix sort and a scatter share their tiles. */
typedef struct {
  int64_t sort_teams, scatter_teams;
} index_tuning;

/* What a thread of a specialised kernel may take on. */
typedef struct {
  int thread_instructions; /* which bound the time to compile */
  int alive_bytes, elements;
  /* It takes more vectors than it needs only within so many instructions. */
  int map_instructions, reduce_instructions;
  int max_gathered_width; /* of a vector with an input whose elements are loaded singly */
  int max_vector_unroll, max_single_unroll, min_patch_unroll, max_patch_unroll;
  int min_loaded_bytes;         /* with less in flight, memory would stand idle */
  int instructions_a_byte;      /* that the device runs while it moves one */
  int launch_bytes;             /* a small launch costs about as much as moving so many */
  double instructions_a_second; /* of the device. It only decides when to compile and to wait */
} fused_tuning;

/* What a card says of itself. */
typedef struct {
  int multiprocessors;
  int shared_bytes; /* in each */
} resources;

typedef struct {
  resources resources;
  copy_tuning copy;
  reduce_tuning reduce;
  gemm_tuning gemm;
  conv_tuning conv;
  index_tuning index;
  fused_tuning fused;
} tuning;

/* Each is for the device that its `resources` describe. */
tuning nvidia_tuning(void);
tuning amd_tuning(void);
tuning cpu_tuning(void);

/* The vendor's table, with its counts of teams and lanes scaled to a card, unless that is NULL. */
tuning choose_tuning(int vendor, const resources *card);
