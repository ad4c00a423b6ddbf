/* Everything for one OT_REAL and one size OT_N. Include small.h. */
typedef struct {
  OT_REAL at[OT_N];
} OT_VEC;

typedef struct {
  OT_REAL at[OT_N][OT_N];
} OT_MAT;

OT_BY_VALUE(OT_VEC_IN, OT_VEC, OT_REAL at[OT_N]);
OT_BY_VALUE(OT_MAT_IN, OT_MAT, OT_REAL at[OT_N][OT_N]);

/* Each ends a function with the value whose elements are this expression of i, or of i and j. */
#define OT_RETURN_VEC(element)                                                                     \
  OT_VEC result;                                                                                   \
  OT_EACH_INDEX (i)                                                                                \
    result.at[i] = (element);                                                                      \
  return result
#define OT_RETURN_MAT(element)                                                                     \
  OT_END_INTERLEAVING;                                                                             \
  OT_MAT result;                                                                                   \
  OT_EACH_INDEX (i)                                                                                \
    OT_EACH_INDEX (j)                                                                              \
      result.at[i][j] = (element);                                                                 \
  return result

/* Each needs those before it. */
#include <omptensor/device/small/vector.h>

#include <omptensor/device/small/matrix.h>

#include <omptensor/device/small/factor.h>
#include <omptensor/device/small/spectral.h>

#undef OT_RETURN_VEC
#undef OT_RETURN_MAT
#undef OT_N
