/* Measured on an H100. */
#include "kernel_shapes.h"
#include "tuning.h"

tuning nvidia_tuning(void) {
  return (tuning){
      .resources = {132, 228 << 10},
      .copy = {.min_unaligned_run = 48,
               .min_interleaved_bytes = 2048,
               .min_own_launch_bytes = 1 << 20,
               .max_tiled_run = 64,
               .min_tiled_bytes = 16 << 10,
               .max_tiled_row = 1024,
               .rearranged_run = 128},
      .reduce =
          {.tile_bytes = REDUCE_TILE_BYTES(OT_VENDOR_NVIDIA),
           .reduce_rules =
               {
                   /* Columns. With half the teams, argmax falls from 97% of a copy to 93%. */
                   {0, 0, 256, 256, 256, 4096, 0},
                   /* Rows, or everything. One team merges a line's parts, so there are fewer. */
                   {0, 0, 0, 256, 256, 2048, 0},
               },
           .scan_rules =
               {
                   /* So many columns that teams can walk down wide strips. */
                   {0, 0, 256 << 10, 128, 256, 1536, 0},
                   /* Long lines. With runs of 512 bytes, 92% of a copy falls to 85%. */
                   {0, 256, 0, 64, 128, 1536, 0},
                   /* Short lines take little looking back: whole ones are not worth short runs. */
                   {0, 0, 0, 128, 128, 1536, 0},
               },
           .min_tiles = 1024,
           .max_unsplit_tiles = 3,
           .min_unsplit_teams = 512,
           .min_walking_teams = 640,
           .max_short_line = 32,
           .output_first_bias = 8,
           .transposed_run = 64,
           .fused_min_teams = 4},
      .gemm = {.half_tiles = {{128, 128, 1, 24, 5000}, {64, 64, 4, 9, 1200}},
               .full_tiles = {{128, 128, 1, 150, 8000}, {64, 64, 4, 40, 1600}},
               .integer_tiles = {{64, 64, 4, 80, 1600}},
               .max_direct_area = 16,
               .max_direct_volume = 1024,
               .direct_lanes = 132 * 4096,
               .min_split_k = 256,
               .min_lane_k = 32,
               .finish_cycles = 6000,
               .finished_a_cycle = 120,
               .bytes_a_cycle = 1600,
               .max_skipping_side = 16,
               .min_repacked_bytes = 256 << 10,
               .min_coalesced_run = 32,
               .min_reuse_to_widen = 192,
               .min_scattered_bytes = 4 << 20,
               .min_k_to_scatter = 8192},
      .conv = {.halo_bytes = HALO_TILE_BYTES(OT_VENDOR_NVIDIA),
               .max_folded_bytes = 128,
               .pass_cost = 400,
               .unit_cost = 25,
               .byte_cost = 2},
      .index = {.sort_teams = 132 * 6, .scatter_teams = 132 * 10},
      .fused = {.thread_instructions = 2400,
                .alive_bytes = 320,
                .elements = 32,
                .map_instructions = 600,
                .reduce_instructions = 300,
                .max_gathered_width = 8,
                .max_vector_unroll = 4,
                .max_single_unroll = 8,
                .min_patch_unroll = 2,
                .max_patch_unroll = 4,
                .min_loaded_bytes = 16,
                .instructions_a_byte = 10,
                .launch_bytes = 1 << 20,
                .instructions_a_second = 1.2e13},
  };
}
