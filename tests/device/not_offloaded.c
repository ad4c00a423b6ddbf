/* Custom ops in a file that is built with no offloading. It includes every device header, and is
   also compiled as C++. */
#include <omptensor/device/accessor.h>
#include <omptensor/device/bessel.h>
#include <omptensor/device/custom.h>
#include <omptensor/device/incomplete_beta.h>
#include <omptensor/device/incomplete_gamma.h>
#include <omptensor/device/limits.h>
#include <omptensor/device/random.h>
#include <omptensor/device/small.h>
#include <omptensor/device/tile_product.h>

static float length_of(float x, float y) {
  ot_vec2f v = {{x, y}};
  return ot_vec_norm(v);
}

static float multiple(const int64_t *index, const float *step) { return (float)*index * *step; }

OT_DEFINE_MAP2(lengths, length_of, float, float, float);
OT_DEFINE_GENERATOR(multiples, multiple, float, 1, float);
OT_DEFINE_REDUCTION(total_length, length_of, float, 0);

/* The length of (3, 4) times (0, 1). */
ot_tensor *five_without_offloading(ot_scope *s) {
  const float three = 3, four = 4;
  ot_tensor *x = lengths(s, multiples(s, OT_LIST(2), &three), multiples(s, OT_LIST(2), &four));
  return total_length(s, x, OT_ALL_AXES, 0);
}
