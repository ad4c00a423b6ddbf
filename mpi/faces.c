#include "faces.h"

#include <stdlib.h>

/* Each has 3 directions, and a message goes in every combination of them. */
enum { MAX_DIMENSIONS = 8 };

typedef struct {
  outline shape;
  int dimensions, ranks[MAX_DIMENSIONS], is_periodic[MAX_DIMENSIONS], place[MAX_DIMENSIONS];
  int64_t axes[MAX_DIMENSIONS], widths[MAX_DIMENSIONS][2];
} grid;

static bool read_grid(const mpi_call *c, const ot_tensor *like, const int64_t *axes,
                      const int64_t *widths, int64_t count, grid *g) {
  int topology;
  MPI_Topo_test(c->comm, &topology);
  if (topology != MPI_CART || MPI_Cartdim_get(c->comm, &g->dimensions) != MPI_SUCCESS ||
      g->dimensions > MAX_DIMENSIONS)
    omptensor_fail(c, OT_BAD_ARGUMENT, "it needs a Cartesian communicator of at most %d dimensions",
                   MAX_DIMENSIONS);
  else if (count != 2 * (int64_t)g->dimensions || (count && !widths))
    omptensor_fail(c, OT_BAD_ARGUMENT, "%d dimensions need %d widths", g->dimensions,
                   2 * g->dimensions);
  if (!omptensor_check_operand(c, like) || (g->dimensions && !widths))
    return false;
  MPI_Cart_get(c->comm, g->dimensions, g->ranks, g->is_periodic, g->place);
  g->shape = omptensor_outline_of(like, 0);
  uint32_t taken = 0;
  for (int64_t i = 0; i < g->dimensions && is_well(c); i++) {
    int64_t axis = g->axes[i] = omptensor_read_axis(c, like, axes ? axes[i] : i),
            dim = g->shape.dims[axis];
    int64_t before = g->widths[i][0] = widths[2 * i], after = g->widths[i][1] = widths[2 * i + 1];
    if (taken >> axis & 1)
      omptensor_fail(c, OT_BAD_ARGUMENT, "axis %lld is listed twice", (long long)axis);
    if (before < 0 || after < 0 || before > dim || after > dim ||
        dim - before - after < greater(before, after))
      omptensor_fail(c, OT_BAD_ARGUMENT,
                     "widths %lld and %lld do not fit axis %lld of size %lld, whose own cells must "
                     "be no fewer",
                     (long long)before, (long long)after, (long long)axis, (long long)dim);
    taken |= 1U << axis;
  }
  return is_well(c);
}

/* Ranks may differ only along the axes that are cut, and those in one plane not along its own. */
static bool check_neighbours(const mpi_call *c, const grid *g) {
  outline uncut = g->shape;
  for (int i = 0; i < g->dimensions; i++)
    uncut.dims[g->axes[i]] = 0;
  uint64_t signature = omptensor_sign(omptensor_sign_outline(&uncut), g->axes, g->dimensions);
  for (int i = 0; i < g->dimensions; i++)
    signature = omptensor_sign(signature, g->widths[i], 2);
  if (!omptensor_match(c, signature, "the dtype, the axes, the widths or a dim that is not cut"))
    return false;
  for (int i = 0; i < g->dimensions; i++) {
    outline own = g->shape;
    own.dims[g->axes[i]] = 0;
    uint64_t mine = omptensor_sign_outline(&own), theirs = mine;
    int from, to;
    MPI_Cart_shift(c->comm, i, 1, &from, &to);
    omptensor_check_code(c, MPI_Sendrecv(&mine, 1, MPI_UINT64_T, to, 0, &theirs, 1, MPI_UINT64_T,
                                         from, 0, c->comm, MPI_STATUS_IGNORE));
    if (theirs != mine)
      omptensor_fail(c, OT_BAD_ARGUMENT, "ranks %d and %d differ in the face that they share", from,
                     c->rank);
  }
  return omptensor_agree(c);
}

/* Adds the face whose data travels in this direction, a number with a digit of base 3 for each
   dimension. Without room for the lists, it only counts. */
static void add_face(const mpi_call *c, const grid *g, int direction, bool is_received,
                     face_list *list) {
  outline box = g->shape;
  int64_t firsts[OT_MAX_RANK] = {0};
  int place[MAX_DIMENSIONS];
  for (int i = 0; i < g->dimensions; i++, direction /= 3) {
    int step = (direction + 1) % 3 - 1;
    int64_t axis = g->axes[i], before = g->widths[i][0],
            end = g->shape.dims[axis] - g->widths[i][1];
    place[i] = g->place[i] + (is_received ? -step : step);
    if (!g->is_periodic[i] && (place[i] < 0 || place[i] >= g->ranks[i]))
      return;
    box.dims[axis] = step ? g->widths[i][step < 0] : end - before;
    firsts[axis] = step > 0                  ? is_received ? 0 : end - before
                   : step < 0 && is_received ? end
                                             : before;
  }
  face f = {0, 1, 1};
  int64_t outer = box.rank, strides[OT_MAX_RANK];
  for (int64_t axis = box.rank, stride = 1; axis--; stride *= g->shape.dims[axis]) {
    strides[axis] = stride;
    if (f.run == stride && outer == axis + 1)
      f.run *= box.dims[--outer];
    else
      f.runs *= box.dims[axis];
  }
  if (!f.runs || !f.run)
    return;
  for (int64_t i = 0; i < f.runs && list->starts; i++)
    for (int64_t axis = box.rank, left = i; axis--; left /= axis < outer ? box.dims[axis] : 1)
      list->starts[list->runs + i] +=
          (firsts[axis] + (axis < outer ? left % box.dims[axis] : 0)) * strides[axis];
  MPI_Cart_rank(c->comm, place, &f.rank);
  if (list->faces)
    list->faces[list->count] = f;
  list->count++;
  list->runs += f.runs;
  list->elements += f.runs * f.run;
}

static void add_faces(const mpi_call *c, const grid *g, bool is_received, face_list *list) {
  int directions = 1;
  for (int i = 0; i < g->dimensions; i++)
    directions *= 3;
  for (int direction = 1; direction < directions; direction++)
    add_face(c, g, direction, is_received, list);
}

bool omptensor_find_faces(const mpi_call *c, const ot_tensor *like, const int64_t *axes,
                          const int64_t *widths, int64_t count, face_list *lists) {
  grid g = {0};
  if (!read_grid(c, like, axes, widths, count, &g))
    g = (grid){0};
  if (!check_neighbours(c, &g))
    return false;
  for (int side = SENT; side <= RECEIVED; side++) {
    face_list sizes = {0};
    add_faces(c, &g, side, &sizes);
    lists[side].faces = omptensor_allocate(c, sizes.count, sizeof(face));
    lists[side].starts = omptensor_allocate(c, sizes.runs, sizeof(int64_t));
    add_faces(c, &g, side, &lists[side]);
  }
  return omptensor_agree(c);
}

void omptensor_free_faces(face_list *lists) {
  for (int side = SENT; side <= RECEIVED; side++) {
    free(lists[side].faces);
    free(lists[side].starts);
  }
}
