/* attention X.npy WEIGHTS.npy OUT.npy: a block of causal self-attention, with its residual. X is
   (batch, tokens, width), and WEIGHTS is (4, width, heads, width of a head): the projections of the
   queries, the keys, the values and the output. Both have one float dtype. */
#include <math.h>
#include <omptensor/omptensor.h>
#include <stdio.h>

static ot_tensor *project(ot_scope *s, ot_tensor *x, ot_tensor *weights) {
  return ot_einsum(s, "btw,whd->bthd", OT_TENSORS(x, weights), NULL);
}

/* The scores of halves would overflow, so they are kept in f32. */
static ot_tensor *attend(ot_scope *s, ot_tensor *x, ot_tensor *weights) {
  ot_tensor *w[4] = {0};
  ot_unpack(s, weights, 0, 4, 0, w);
  ot_dtype dtype = ot_dtype_of(x);
  ot_contract_options wide = {.size = sizeof wide, .dtype = dtype == OT_F16 ? OT_F32 : dtype};
  ot_tensor *scores =
      ot_einsum(s, "bihd,bjhd->bhij", OT_TENSORS(project(s, x, w[0]), project(s, x, w[1])), &wide);
  scores = ot_multiply(s, scores, ot_scalar(s, 1 / sqrt((double)ot_dim(weights, -1))));
  ot_tensor *position = ot_arange_int(s, 0, ot_dim(x, 1), 1, OT_I32);
  ot_tensor *is_past = ot_less_equal(s, position, ot_expand_dims(s, position, 1));
  ot_tensor *shares = ot_softmax(s, ot_where(s, is_past, scores, ot_scalar(s, -INFINITY)), -1);
  ot_tensor *mixed = ot_einsum(s, "bhij,bjhd->bihd",
                               OT_TENSORS(ot_cast(s, shares, dtype), project(s, x, w[2])), NULL);
  return ot_add(s, x, ot_einsum(s, "bihd,whd->biw", OT_TENSORS(mixed, w[3]), NULL));
}

int main(int argc, char **argv) {
  if (argc != 4) {
    fprintf(stderr, "usage: attention X.npy WEIGHTS.npy OUT.npy\n");
    return 2;
  }
  ot_queue *q = ot_queue_open(NULL);
  ot_scope *s = ot_scope_open(q);
  if (ot_save_npy(s, attend(s, ot_load_npy(s, argv[1]), ot_load_npy(s, argv[2])), argv[3]) != OT_OK)
    fprintf(stderr, "%s\n", ot_scope_message(s));
  ot_status status = ot_scope_close(s);
  ot_queue_close(q);
  return status != OT_OK;
}
