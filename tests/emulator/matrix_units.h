/* The matrix primitives in software: see offload/matrix.h. */
#pragma once

#define OT_UNIT ((ot_unit)emulated.unit)
#define OT_NATIVE_LOAD_TILES 1

void ot_matrix_instruction(ot_mma_type type, const ot_fragment *left, const ot_fragment *right,
                           ot_fragment *sums);
void ot_native_load_tiles(const char *line, bool transposes, ot_fragment *f);
