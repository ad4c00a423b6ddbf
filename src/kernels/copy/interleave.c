#include "kernels/copy/interleave.h"
#include "base/buffer.h"
#include "kernels/chunk.h"

#include <string.h>

enum { TILE_BYTES = INTERLEAVE_TILE_CHUNKS * CHUNK_BYTES, MIN_GROUP_BYTES = 256 };

static interleave_piece describe_piece(uint64_t address, int64_t width, int64_t first_column) {
  return (interleave_piece){address, (uint16_t)width, (uint16_t)first_column,
                            INT32_MAX / (uint32_t)width + 1};
}

/* How many bytes of the whole's rows a tile should span. Runs on the two sides come out about
   equally long, unless the rows are so few, or so short, that a tile can take them all. */
static int64_t group_bytes(int64_t piece_width, int64_t total_width, int64_t rows, uint32_t unit) {
  int64_t min_rows = CHUNK_BYTES / unit, bytes = MIN_GROUP_BYTES;
  while (bytes * bytes < TILE_BYTES * piece_width)
    bytes *= 2;
  if (total_width <= 2 * bytes)
    bytes *= 2;
  bytes = max_i64(bytes, TILE_BYTES / (ceil_div(rows, min_rows) * min_rows) / 64 * 64);
  return min_i64(bytes, TILE_BYTES / min_rows);
}

/* Fills in the tile's shape, for groups of at most `width` bytes. `alignment` is the union of the
   bits of the addresses at which groups start in the whole. */
static void shape_tiles(interleave_plan *plan, interleave_direction direction, uint32_t unit,
                        int64_t groups, int64_t width, uint64_t alignment) {
  __builtin_assume(width > 0);
  int64_t chunks = ceil_div(width, CHUNK_BYTES), step = CHUNK_BYTES / unit;
  /* An odd pitch, in chunks, keeps a column's rows in different banks. */
  plan->flat = groups == 1 && width == plan->whole_pitch && width % 64 != 0;
  int64_t pitch = plan->flat ? width : (chunks | 1) * CHUNK_BYTES;
  int64_t rows = plan->flat
                     ? TILE_BYTES / width
                     : min_i64(INTERLEAVE_TILE_CHUNKS / chunks, INTERLEAVE_TILE_CAPACITY / pitch);
  /* The pieces' runs are whole chunks and, where that wastes little, whole cache lines. */
  while (step * unit < 128 && rows >= 16 * step)
    step *= 2;
  rows = min_i64(rows / step, ceil_div((int64_t)plan->rows, step)) * step;
  if (plan->flat)
    chunks = rows * width / CHUNK_BYTES;
  else
    alignment |= (uint64_t)plan->whole_pitch;
  plan->whole_aligned = alignment % CHUNK_BYTES == 0;
  plan->tile_rows = (uint32_t)rows;
  plan->tile_pitch = (uint32_t)pitch;
  plan->groups = make_divisor((uint64_t)groups);
  plan->row_tiles = make_divisor((uint64_t)ceil_div((int64_t)plan->rows, rows));
  plan->tiles = plan->groups.value * plan->row_tiles.value;
  /* A misaligned destination run touches one chunk more. */
  plan->row_chunks =
      make_divisor((uint64_t)chunks + (direction == TO_WHOLE && !plan->whole_aligned));
  plan->column_chunks = make_divisor((uint64_t)rows * unit / CHUNK_BYTES +
                                     (direction == TO_PIECES && !plan->pieces_aligned));
}

static const kernel *kernel_for(interleave_direction direction, uint32_t unit) {
  return &interleave_kernels[direction][unit / 2];
}

/* The axis along which the source's runs follow each other; 0 if no outer one does. */
static int reading_axis(const strided_copy *c) {
  for (int i = 1; i < c->rank; i++)
    if (c->axes[i].from_stride == c->run)
      return i;
  return 0;
}

bool copy_transposes(const copy_tuning *tuned, const strided_copy *c) {
  int reading = reading_axis(c);
  return reading && c->axes[0].to_stride == c->run && c->run <= MAX_INTERLEAVED_RUN &&
         c->run * c->axes[0].size * c->axes[reading].size >= tuned->min_interleaved_bytes;
}

/* Short rows must follow each other. */
static bool makes_long_runs(int64_t width, int64_t pitch) {
  return width == pitch ? pitch < CHUNK_BYTES || pitch % CHUNK_BYTES == 0
                        : width >= MIN_GROUP_BYTES && pitch % CHUNK_BYTES == 0;
}

bool interleaves_well(const copy_tuning *tuned, const strided_copy *c) {
  copy_axis writing = c->axes[0], reading = c->axes[reading_axis(c)];
  return copy_bytes(c) < tuned->min_own_launch_bytes ||
         (c->run * writing.size * reading.size >= 4 * TILE_BYTES &&
          makes_long_runs(c->run * reading.size, writing.from_stride) &&
          makes_long_runs(c->run * writing.size, reading.to_stride));
}

bool interleave_copy(stream *s, const strided_copy *c, failure *error) {
  struct {
    interleave_plan plan;
    strided_axis batch[MAX_COPY_AXES];
  } all;
  interleave_plan *plan = memset(&all.plan, 0, sizeof all.plan);
  int reading_index = reading_axis(c);
  copy_axis writing = c->axes[0], reading = c->axes[reading_index];
  /* A narrow source is the whole, so that its rows join into one run. */
  bool to_whole = reading.size * c->run >= MIN_GROUP_BYTES || reading.size >= writing.size;
  interleave_direction direction = to_whole ? TO_WHOLE : TO_PIECES;
  uint32_t unit = copy_alignment(c, 4);
  extent source = source_extent(c);
  int64_t count = to_whole ? writing.size : reading.size;
  plan->whole = to_whole ? c->to : c->from;
  plan->whole_pitch = to_whole ? reading.to_stride : writing.from_stride;
  plan->rows = (uint64_t)(to_whole ? reading.size : writing.size);
  plan->source_begin = source.begin;
  plan->source_end = source.end;
  plan->regular = describe_piece(to_whole ? c->from : c->to, c->run / unit, 0);
  plan->piece_stride = to_whole ? writing.from_stride : reading.to_stride;
  plan->piece_count = (uint64_t)count;
  plan->all_single = c->run == unit;

  uint64_t whole_bits = plan->whole;
  uint64_t piece_bits = plan->regular.address | (uint64_t)plan->piece_stride;
  int64_t batches = 1;
  for (int i = 1; i < c->rank; i++) {
    copy_axis axis = c->axes[i];
    if (i == reading_index)
      continue;
    all.batch[plan->batch_rank++] =
        (strided_axis){axis.from_stride, axis.to_stride, make_divisor((uint64_t)axis.size), 0};
    whole_bits |= (uint64_t)(to_whole ? axis.to_stride : axis.from_stride);
    piece_bits |= (uint64_t)(to_whole ? axis.from_stride : axis.to_stride);
    batches *= axis.size;
  }
  plan->pieces_aligned = piece_bits % CHUNK_BYTES == 0;

  int64_t most = group_bytes(c->run, count * c->run, (int64_t)plan->rows, unit) / c->run;
  int64_t groups = ceil_div(count, most), pieces = ceil_div(count, groups);
  /* Groups of even size, which start on a sector where they can. */
  while (groups > 1 && pieces < most && pieces * c->run % 32)
    pieces++;
  groups = ceil_div(count, pieces);
  plan->group_pieces = (uint32_t)pieces;
  shape_tiles(plan, direction, unit, groups, pieces * c->run,
              whole_bits | (uint64_t)(groups > 1 ? pieces * c->run : 0));
  plan->tiles *= (uint32_t)batches;
  return stream_launch(s, kernel_for(direction, unit), plan->tiles, &all,
                       sizeof *plan + plan->batch_rank * sizeof *all.batch, NULL, error);
}

/* How many narrow pieces, from the first, make a group. It ends on a sector of the whole if it can
   do so and stay three quarters full. */
static int64_t group_length(const narrow_piece *narrows, int64_t count, int64_t limit,
                            uint64_t whole) {
  int64_t length = 0, on_sector = 0;
  for (int64_t width = 0; length < count && narrows[length].offset == narrows->offset + width;) {
    if ((width += narrows[length].width) > limit)
      return on_sector ? on_sector : length;
    length++;
    if ((whole + (uint64_t)(narrows->offset + width)) % 32 == 0 && 4 * width >= 3 * limit)
      on_sector = length;
  }
  return length;
}

typedef struct {
  buffer groups, pieces, column_pieces;
  int64_t widest;
  uint64_t offset_bits;
} interleave_tables;

static void append_group(interleave_tables *t, const narrow_piece *narrows, int64_t length,
                         uint32_t unit) {
  uint32_t indices[TILE_BYTES / CHUNK_BYTES];
  interleave_group group = {(uint64_t)narrows->offset, 0,
                            (uint32_t)(t->column_pieces.size / sizeof *indices)};
  for (const narrow_piece *at = narrows; at < narrows + length; at++) {
    interleave_piece piece = describe_piece(at->address, at->width / unit, group.columns);
    for (int i = 0; i < piece.width; i++)
      indices[group.columns++] = (uint32_t)(t->pieces.size / sizeof piece);
    buffer_append(&t->pieces, &piece, sizeof piece);
  }
  buffer_append(&t->column_pieces, indices, group.columns * sizeof *indices);
  buffer_append(&t->groups, &group, sizeof group);
  t->widest = max_i64(t->widest, (int64_t)group.columns * unit);
  t->offset_bits |= group.whole_offset;
}

static bool launch_tables(stream *s, const kernel *k, interleave_plan *plan, interleave_tables *t,
                          failure *error) {
  plan->groups_at = sizeof *plan;
  plan->pieces_at = plan->groups_at + (uint32_t)t->groups.size;
  plan->column_pieces_at = plan->pieces_at + (uint32_t)t->pieces.size;
  buffer all = {0};
  buffer_append(&all, plan, sizeof *plan);
  buffer_append(&all, t->groups.data, t->groups.size);
  buffer_append(&all, t->pieces.data, t->pieces.size);
  buffer_append(&all, t->column_pieces.data, t->column_pieces.size);
  bool done = all.failed ? fail_host_memory(error)
                         : stream_launch(s, k, plan->tiles, all.data, all.size, NULL, error);
  buffer_free(&all);
  return done;
}

bool interleave_pieces(stream *s, interleave_direction direction, const whole_matrix *whole,
                       const narrow_piece *narrows, int64_t count, failure *error) {
  uint64_t piece_bits = 0, bits = whole->address | (uint64_t)whole->pitch | 4;
  int64_t total = 0, widest = 0;
  for (int64_t i = 0; i < count; i++) {
    piece_bits |= narrows[i].address;
    bits |= narrows[i].address | (uint64_t)(narrows[i].offset | narrows[i].width);
    total += narrows[i].width;
    widest = max_i64(widest, narrows[i].width);
  }
  uint32_t unit = (uint32_t)(bits & -bits);
  int64_t limit = max_i64(widest, group_bytes(total / count, total, whole->rows, unit));
  interleave_tables tables = {0};
  for (int64_t i = 0, length; i < count; i += length) {
    length = group_length(narrows + i, count - i, limit, whole->address);
    append_group(&tables, narrows + i, length, unit);
  }
  bool done = !(tables.groups.failed || tables.pieces.failed || tables.column_pieces.failed) ||
              fail_host_memory(error);
  if (done) {
    interleave_plan plan;
    memset(&plan, 0, sizeof plan);
    plan.whole = whole->address;
    plan.whole_pitch = whole->pitch;
    plan.rows = (uint64_t)whole->rows;
    plan.all_single = widest == unit;
    plan.source_begin = whole->extent.begin;
    plan.source_end = whole->extent.end;
    plan.pieces_aligned = piece_bits % CHUNK_BYTES == 0;
    shape_tiles(&plan, direction, unit, (int64_t)(tables.groups.size / sizeof(interleave_group)),
                tables.widest, whole->address | tables.offset_bits);
    done = launch_tables(s, kernel_for(direction, unit), &plan, &tables, error);
  }
  buffer_free(&tables.groups);
  buffer_free(&tables.pieces);
  buffer_free(&tables.column_pieces);
  return done;
}
