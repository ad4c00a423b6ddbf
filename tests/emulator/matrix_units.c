/* The vendors' matrix instructions. Each `where` function answers, for an element of a matrix, the
   question that the vendor's document answers: which lane holds it, and in which item of its
   registers. The library's own tables go the other way, and none of them is used here.

   mma    NVIDIA, "Parallel Thread Execution ISA", the matrix fragments of mma.m16n8k16 and
          mma.m16n8k8, and ldmatrix
   mfma   AMD, "CDNA 3 Instruction Set Architecture", matrix arithmetic: input and output layout
   wmma   AMD, "RDNA 3 Instruction Set Architecture", wave matrix multiply accumulate */
#include <math.h>
#include <omptensor/device/half.h>
#include <omptensor/offload/matrix.h>
#include <string.h>

typedef enum { A, B, D } matrix;

typedef struct {
  uint32_t lane, item;
} holder;

typedef struct {
  ot_mma_type type;
  const ot_fragment *operands[2];
  ot_fragment *sums;
} instruction;

static bool has_halves(ot_mma_type type) { return type == OT_MMA_F16 || type == OT_MMA_BF16; }

/* A is [i][k], B is [k][j] and D is [i][j]. Columns from 8 on belong to a second instruction. */
static holder where_mma(ot_mma_type type, matrix m, uint32_t row, uint32_t column) {
  if (m == D)
    return (holder){row % 8 * 4 + column % 8 / 2, column / 8 * 4 + row / 8 * 2 + column % 2};
  if (has_halves(type) && m == A)
    return (holder){row % 8 * 4 + column % 8 / 2, column / 8 * 4 + row / 8 * 2 + column % 2};
  if (has_halves(type))
    return (holder){column % 8 * 4 + row % 8 / 2, column / 8 * 4 + row / 8 * 2 + row % 2};
  if (m == A)
    return (holder){row % 8 * 4 + column % 4, column / 4 * 2 + row / 8};
  return (holder){column % 8 * 4 + row % 4, column / 8 * 2 + row / 4};
}

static holder where_mfma(ot_mma_type type, matrix m, uint32_t row, uint32_t column) {
  uint32_t depths_a_lane = has_halves(type) ? 4 : 1, height = type == OT_MMA_F64 ? 1 : 4;
  if (m == A)
    return (holder){row + 16 * (column / depths_a_lane), column % depths_a_lane};
  if (m == B)
    return (holder){column + 16 * (row / depths_a_lane), row % depths_a_lane};
  return (holder){column + 16 * (row / height % 4), row % height + height * (row / (4 * height))};
}

static holder where_wmma(ot_mma_type type, matrix m, uint32_t row, uint32_t column) {
  if (m == D)
    return (holder){16 * (row % 2) + column, row / 2};
  return m == A ? (holder){row, column} : (holder){column, row};
}

static double read_item(ot_mma_type type, bool is_f64, const ot_fragment *f, uint32_t item) {
  if (is_f64)
    return f->doubles[item];
  if (type == OT_MMA_TF32 && OT_UNIT != OT_UNIT_MFMA && isfinite(f->singles[item]))
    return OT_BITCAST(float, (f->words[item] + 0x1000) & ~0x1fffU);
  if (!has_halves(type))
    return f->singles[item];
  uint16_t bits = (uint16_t)(f->words[item / 2] >> item % 2 * 16);
  return type == OT_MMA_F16 ? ot_widen_f16((ot_f16){bits}) : ot_widen_bf16((ot_bf16){bits});
}

static void check_replicas(instruction *const *lanes) {
  for (int lane = 0; lane < 16; lane++)
    for (int m = A; m <= B; m++)
      if (memcmp(lanes[lane]->operands[m]->words, lanes[lane + 16]->operands[m]->words, 32) != 0)
        emulated_fault("the halves of a wave gave WMMA different operands");
}

/* Inlined for each unit and type, so that the positions are worked out as it compiles. */
OT_INLINE void multiply_as(ot_unit unit, ot_mma_type type, instruction *const *lanes) {
  bool is_mfma = unit == OT_UNIT_MFMA, is_wmma = unit == OT_UNIT_WMMA;
  holder (*where)(ot_mma_type, matrix, uint32_t, uint32_t) = is_mfma   ? where_mfma
                                                             : is_wmma ? where_wmma
                                                                       : where_mma;
  bool is_f64 = type == OT_MMA_F64 || (type == OT_MMA_F32 && !is_mfma);
  uint32_t k_count = has_halves(type) ? 16 : is_mfma ? 4 : 8;
  if (is_wmma)
    check_replicas(lanes);
  double b[16][16];
  for (uint32_t k = 0; k < k_count; k++)
    for (uint32_t j = 0; j < 16; j++) {
      holder h = where(type, B, k, j);
      b[k][j] = read_item(type, is_f64, lanes[h.lane]->operands[B], h.item);
    }
  for (uint32_t i = 0; i < 16; i++) {
    double row[16] = {0};
    for (uint32_t k = 0; k < k_count; k++) {
      holder h = where(type, A, i, k);
      double a = read_item(type, is_f64, lanes[h.lane]->operands[A], h.item);
      for (uint32_t j = 0; j < 16; j++)
        row[j] += a * b[k][j];
    }
    for (uint32_t j = 0; j < 16; j++) {
      holder h = where(type, D, i, j);
      ot_fragment *sums = lanes[h.lane]->sums;
      if (is_f64)
        sums->doubles[h.item] += row[j];
      else
        sums->singles[h.item] = (float)(sums->singles[h.item] + row[j]);
    }
  }
}

OT_INLINE void multiply_on(ot_unit unit, instruction *const *lanes) {
  switch (lanes[0]->type) {
  case OT_MMA_F16: multiply_as(unit, OT_MMA_F16, lanes); break;
  case OT_MMA_BF16: multiply_as(unit, OT_MMA_BF16, lanes); break;
  case OT_MMA_TF32: multiply_as(unit, OT_MMA_TF32, lanes); break;
  case OT_MMA_F32: multiply_as(unit, OT_MMA_F32, lanes); break;
  default: multiply_as(unit, OT_MMA_F64, lanes);
  }
}

static void multiply(void *const *arguments) {
  instruction *const *lanes = (instruction *const *)arguments;
  switch (OT_UNIT) {
  case OT_UNIT_MFMA: multiply_on(OT_UNIT_MFMA, lanes); break;
  case OT_UNIT_WMMA: multiply_on(OT_UNIT_WMMA, lanes); break;
  default: multiply_on(OT_UNIT_MMA, lanes);
  }
}

void ot_matrix_instruction(ot_mma_type type, const ot_fragment *left, const ot_fragment *right,
                           ot_fragment *sums) {
  emulated_collective(multiply, &(instruction){type, {left, right}, sums});
}

typedef struct {
  const char *line;
  bool transposes;
  ot_fragment *into;
} tile_load;

/* Lane 8 * b + r gives line r of block b. Four lanes share a line of each block, or a column. */
static void load_tiles(void *const *arguments) {
  tile_load *const *lanes = (tile_load *const *)arguments;
  for (size_t block = 0; block < 4; block++)
    for (size_t r = 0; r < 8; r++) {
      const char *line = lanes[8 * block + r]->line;
      if ((uintptr_t)line % 16)
        emulated_fault("ldmatrix was given a misaligned line");
      for (size_t c = 0; c < 8; c++) {
        size_t major = lanes[0]->transposes ? c : r, minor = lanes[0]->transposes ? r : c;
        char *word = (char *)&lanes[4 * major + minor / 2]->into->words[block];
        memcpy(word + minor % 2 * 2, line + 2 * c, 2);
      }
    }
}

void ot_native_load_tiles(const char *line, bool transposes, ot_fragment *f) {
  emulated_collective(load_tiles, &(tile_load){line, transposes, f});
}
