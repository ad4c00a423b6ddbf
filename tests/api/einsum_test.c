/* einsum and tensordot, against a loop over every label. */
#include "harness/lines.h"
#include "harness/products.h"

#include <stdio.h>
#include <string.h>

enum { MAX_OPERANDS = 5, LETTERS = 128 };

/* A case in explicit form. The digits 0 and 1 are labels that a spec hides behind an ellipsis. */
typedef struct {
  int count;
  char terms[MAX_OPERANDS][OT_MAX_RANK + 1], result[OT_MAX_RANK + 1];
  array operands[MAX_OPERANDS];
  int64_t dims[LETTERS];
} einsum_case;

static shape shape_of_term(const einsum_case *c, const char *term) {
  shape dims = {0};
  for (; *term; term++)
    dims.dims[dims.rank++] = c->dims[(int)*term];
  return dims;
}

static int64_t position_in(shape dims, const char *term, const int64_t *index) {
  int64_t position = 0;
  for (int axis = 0; axis < dims.rank; axis++)
    position = position * dims.dims[axis] + (dims.dims[axis] == 1 ? 0 : index[(int)term[axis]]);
  return position;
}

static bool advance(const einsum_case *c, const char *labels, int64_t *index) {
  for (; *labels; index[(int)*labels++] = 0)
    if (++index[(int)*labels] < c->dims[(int)*labels])
      return true;
  return false;
}

/* Checks every element if that is quick, else a random sample. Each step before the last rounds. */
static void expect_einsum(const einsum_case *c, ot_tensor *result, int earlier_steps) {
  enum { MAX_TERMS = 1 << 18 };
  ot_dtype dtype = c->operands[0].dtype;
  expect_shape(result, dtype, shape_of_term(c, c->result));
  array found = fetch_or_assign(result);
  char summed[LETTERS] = "";
  const exact_sum *values[MAX_OPERANDS];
  int64_t terms = 1, index[LETTERS] = {0}, at[OT_MAX_RANK];
  for (int i = 0; i < c->count; i++) {
    values[i] = exact_elements(c->operands[i]);
    for (const char *label = c->terms[i]; *label; label++)
      if (!strchr(c->result, *label) && !strchr(summed, *label)) {
        summed[strlen(summed)] = *label;
        terms *= c->dims[(int)*label];
      }
  }
  long double error = summing_error(dtype, terms) * c->count;
  if (dtype_is_float(dtype))
    error += earlier_steps * unit_in_last_place(dtype, 1);
  bool samples = found.count * terms > MAX_TERMS;
  for (int64_t n = 0; n < (samples ? MAX_TERMS / terms + 1 : found.count); n++) {
    int64_t position = samples ? random_between(0, found.count - 1) : n;
    unravel(found.shape, position, at);
    for (int axis = 0; axis < found.shape.rank; axis++)
      index[(int)c->result[axis]] = at[axis];
    /* A step's result may be subnormal in f16. */
    exact_sum total = {.magnitude = earlier_steps && dtype == OT_F16 ? 0x1p-14L * terms : 0};
    for (bool more = terms; more; more = advance(c, summed, index)) {
      exact_sum term = {1, 1, 1};
      for (int i = 0; i < c->count; i++)
        term =
            exact_product(&term, &values[i][position_in(c->operands[i].shape, c->terms[i], index)]);
      add_exactly(&total, &term);
    }
    expect_sum(found, position, &total, error);
  }
}

static void shuffle_text(char *text) {
  for (int i = (int)strlen(text) - 1; i > 0; i--) {
    int other = (int)random_between(0, i);
    char held = text[i];
    text[i] = text[other];
    text[other] = held;
  }
}

/* Puts the last `hidden` of the two hidden labels at a random place. */
static void insert_hidden(char *term, int hidden) {
  char *at = term + random_between(0, (int64_t)strlen(term));
  memmove(at + hidden, at, strlen(at) + 1);
  memcpy(at, &"01"[2 - hidden], hidden);
}

static void append_term(char *spec, const char *term) {
  for (spec += strlen(spec); *term; term++)
    if (*term != '0')
      spec += *term == '1' ? sprintf(spec, "...")
                           : sprintf(spec, random_between(0, 20) ? "%c" : " %c", *term);
}

static int count_uses(const einsum_case *c, char label) {
  int uses = 0;
  for (int i = 0; i < c->count; i++)
    for (const char *at = c->terms[i]; *at; at++)
      uses += *at == label;
  return uses;
}

static void random_terms(einsum_case *c, const char *letters, int64_t max_work) {
  char order[16];
  snprintf(order, sizeof order, "%s01", letters);
  shuffle_text(order);
  for (const char *label = order; *label; label++) {
    int64_t limit = *label <= '1' ? 3 : random_between(0, 1) ? 6 : 72;
    int64_t dim = random_between(1, limit < max_work ? limit : max_work);
    dim = dim > 8 && random_between(0, 1) ? dim & ~7 : dim;
    max_work /= dim;
    c->dims[(int)*label] = random_between(0, 100) ? dim : 0;
  }
  bool has_ellipses = !random_between(0, 3);
  for (int i = 0; i < c->count; i++) {
    char *term = c->terms[i];
    for (const char *letter = letters; *letter; letter++)
      if (random_between(0, 9) < 6)
        term[strlen(term)] = *letter;
    if (*term && c->dims[(int)*term] < 10 && !random_between(0, 3))
      term[strlen(term)] = *term;
    shuffle_text(term);
    insert_hidden(term, has_ellipses ? (int)random_between(0, 2) : 0);
  }
}

/* Now and then a label that an earlier operand has is broadcast. */
static void random_operands(einsum_case *c, ot_dtype dtype, ot_tensor **tensors) {
  for (int i = 0; i < c->count; i++) {
    shape dims = shape_of_term(c, c->terms[i]);
    int broadcast = i && dims.rank && !random_between(0, 5) ? c->terms[i][0] : 0;
    for (int axis = 0; axis < dims.rank && broadcast; axis++)
      if (c->terms[i][axis] == broadcast && strchr(c->terms[0], broadcast))
        dims.dims[axis] = 1;
    c->operands[i] = operand_array(dtype, dims);
    tensors[i] = place(c->operands[i], random_between(0, 2) ? any_placement() : ROW_MAJOR);
  }
}

static void check_random_einsum(int64_t max_work) {
  char letters[] = "AZabiz", spec[256] = "";
  letters[random_between(2, 6)] = '\0';
  einsum_case c = {.count = random_between(0, 1) ? 2 : (int)random_between(1, MAX_OPERANDS)};
  random_terms(&c, letters, max_work);
  bool is_implicit = !random_between(0, 3);
  int hidden = count_uses(&c, '0') ? 2 : count_uses(&c, '1') > 0;
  strcpy(c.result, is_implicit ? &"01"[2 - hidden] : "");
  for (const char *letter = letters; *letter; letter++) {
    int uses = count_uses(&c, *letter);
    if (is_implicit ? uses == 1 : uses && random_between(0, 9) < (uses == 1 ? 9 : 3))
      c.result[strlen(c.result)] = *letter;
  }
  for (int i = 0; i < c.count; i++) {
    append_term(spec, c.terms[i]);
    append_term(spec, i < c.count - 1 ? "," : is_implicit ? "" : "-");
  }
  if (!is_implicit) {
    shuffle_text(c.result);
    insert_hidden(c.result, hidden);
    spec[strlen(spec)] = '>';
    append_term(spec, c.result);
  }
  ot_tensor *tensors[MAX_OPERANDS];
  ot_dtype dtype = number_dtypes[random_between(0, random_between(0, 2) ? 5 : 13)];
  if (lacks_unit_for(dtype))
    return;
  random_operands(&c, dtype, tensors);
  describe_case("%s of %s %s, %s, ...", spec, ot_dtype_name(dtype), shape_text(c.operands[0].shape),
                shape_text(c.operands[c.count > 1].shape));
  expect_einsum(&c, ot_einsum(s, spec, tensors, c.count, NULL), 2 * c.count - 2);
  next_scope();
}

TEST(SMALL, random_einsums) {
  for (int round = 0; round < rounds(40, 600); round++)
    check_random_einsum(rounds(20000, 200000));
}

typedef struct {
  const char *a, *b, *result;
  shape a_dims, b_dims;
} pair_case;

static einsum_case make_pair(const pair_case *p, ot_dtype dtype) {
  einsum_case c = {.count = 2,
                   .operands = {operand_array(dtype, p->a_dims), operand_array(dtype, p->b_dims)}};
  snprintf(c.result, sizeof c.result, "%s", p->result);
  for (int i = 0; i < 2; i++) {
    snprintf(c.terms[i], sizeof c.terms[i], "%s", i ? p->b : p->a);
    for (int axis = 0; c.terms[i][axis]; axis++)
      c.dims[(int)c.terms[i][axis]] = c.operands[i].shape.dims[axis];
  }
  describe_case("%s,%s->%s of %s", p->a, p->b, p->result, ot_dtype_name(dtype));
  return c;
}

static void check_pair(const pair_case *p, ot_dtype dtype, placement how) {
  char spec[64];
  snprintf(spec, sizeof spec, "%s,%s->%s", p->a, p->b, p->result);
  einsum_case c = make_pair(p, dtype);
  expect_einsum(
      &c,
      ot_einsum(s, spec, OT_TENSORS(place(c.operands[0], how), place(c.operands[1], how)), NULL),
      0);
  next_scope();
}

TEST(NORMAL, eigens_contractions) {
  for (placement how = ROW_MAJOR; how <= COLUMN_MAJOR; how++) {
    einsum_case c = make_pair(
        &(pair_case){"abcd", "cdefg", "abefg", DIMS(6, 50, 3, 31), DIMS(3, 31, 7, 20, 1)}, OT_F32);
    expect_einsum(&c,
                  ot_tensordot(s, place(c.operands[0], how), place(c.operands[1], how),
                               (int64_t[]){2, 3}, OT_LIST(0, 1), NULL),
                  0);
    c = make_pair(&(pair_case){"abc", "dbc", "ad", DIMS(40, 50, 70), DIMS(40, 50, 70)}, OT_F32);
    ot_tensor *whole = ot_copy(s, ot_full(s, 7, OT_F32, OT_LIST(40, 80))),
              *slice = ot_slice(s, whole, 1, 40, 80, 1);
    ot_assign(s, slice,
              ot_tensordot(s, place(c.operands[0], how), place(c.operands[1], how),
                           (int64_t[]){1, 2}, OT_LIST(1, 2), NULL));
    expect_einsum(&c, slice, 0);
    expect_bits(ot_slice(s, whole, 1, 0, 40, 1), fetch(ot_full(s, 7, OT_F32, OT_LIST(40, 40))));
    check_pair(&(pair_case){"ab", "ab", "", DIMS(128, 128), DIMS(128, 128)}, OT_F32, how);
    check_pair(&(pair_case){"ab", "bc", "ac", DIMS(23, 23), DIMS(23, 23)}, OT_F16, how);
  }
}

TEST(NORMAL, operands_and_results_that_are_copied_first) {
  static const pair_case cases[] = {{"ikb", "kjb", "bij", DIMS(70, 64, 33), DIMS(64, 66, 33)},
                                    {"akl", "lbk", "ab", DIMS(200, 230, 3), DIMS(3, 200, 230)},
                                    {"bik", "bkj", "ijb", DIMS(9, 512, 4), DIMS(9, 4, 460)}};
  EACH(p, cases) {
    check_pair(p, OT_F16, ROW_MAJOR);
    check_pair(p, OT_C64, SCATTERED);
  }
}

TEST(HUGE, large_permutations) {
  static const pair_case cases[] = {
      {"abcd", "dbef", "acef", DIMS(24, 8, 32, 64), DIMS(64, 8, 10, 64)},
      {"abcd", "dbef", "fcea", DIMS(24, 9, 31, 50), DIMS(50, 9, 10, 61)},
      {"bihd", "bjhd", "bhij", DIMS(3, 300, 5, 64), DIMS(3, 280, 5, 64)},
      {"bhij", "bjhd", "bihd", DIMS(3, 5, 300, 320), DIMS(3, 320, 5, 64)},
      {"kalb", "lkc", "abc", DIMS(16, 12, 8, 128), DIMS(8, 16, 512)},
      {"kacl", "klb", "cab", DIMS(6, 40, 16, 128), DIMS(6, 128, 264)}};
  EACH(p, cases)
  for (int i = 0; i < 4; i++)
    check_pair(p, number_dtypes[i], i == 1 ? COLUMN_MAJOR : ROW_MAJOR);
}

static ot_tensor *counting(ot_dtype dtype, const int64_t *dims, int64_t rank) {
  int64_t count = 1;
  for (int axis = 0; axis < rank; axis++)
    count *= dims[axis];
  return ot_reshape(s, ot_arange_int(s, 0, count, 1, dtype), dims, rank);
}

TEST(SMALL, known_values) {
  ot_tensor *product = ot_einsum(
      s, "bmk,bkn->bmn",
      OT_TENSORS(counting(OT_F32, OT_LIST(2, 3, 4)), counting(OT_F32, OT_LIST(2, 4, 5))), NULL);
  expect_bits(ot_chip(s, ot_chip(s, product, 0, 0), 0, 0),
              array_of(OT_F32, SHAPE(5), (float[]){70, 76, 82, 88, 94}));
  ot_tensor *x = counting(OT_I32, OT_LIST(2, 2)), *same = ot_einsum(s, "ij", &x, 1, NULL);
  expect_bits(ot_einsum(s, "ii", &x, 1, NULL), array_of(OT_I32, (shape){0}, (int32_t[]){3}));
  expect_bits(ot_einsum(s, "ba", &x, 1, NULL),
              array_of(OT_I32, SHAPE(2, 2), (int32_t[]){0, 2, 1, 3}));
  expect_bits(ot_einsum(s, ",ii->i", OT_TENSORS(ot_scalar_int(s, 5), x), NULL),
              array_of(OT_I32, SHAPE(2), (int32_t[]){0, 15}));
  assert_ptr_not_equal(ot_data(s, same, 0), ot_data(s, x, 0));
}

TEST(SMALL, a_wider_result_keeps_every_step_wide) {
  ot_tensor *x = ot_full(s, 300, OT_F16, OT_LIST(2, 2)),
            *bytes = ot_full_int(s, 100, OT_I8, OT_LIST(2, 2));
  ot_contract_options wide = {sizeof wide, OT_F32};
  expect_bits(ot_einsum(s, "ij,jk,kl->", OT_TENSORS(x, x, x), &wide),
              array_of(OT_F32, (shape){0}, (float[]){16 * 27e6F}));
  wide.dtype = OT_I64;
  expect_bits(ot_einsum(s, "ij,jk,kl->", OT_TENSORS(bytes, bytes, bytes), &wide),
              array_of(OT_I64, (shape){0}, (int64_t[]){16000000}));
}

TEST(SMALL, halves_are_rounded_only_at_the_end) {
  ot_tensor *large = ot_full(s, 512, OT_F16, OT_LIST(256)),
            *small = ot_full(s, 0x1p-10, OT_F16, OT_LIST(2));
  expect_bits(ot_cast(s, ot_einsum(s, "i,j->j", OT_TENSORS(large, small), NULL), OT_F32),
              array_of(OT_F32, SHAPE(2), (float[]){128, 128}));
  ot_tensor *row = ot_full(s, 16, OT_F16, OT_LIST(256));
  expect_bits(ot_cast(s, ot_einsum(s, "i,i,j->j", OT_TENSORS(large, row, small), NULL), OT_F32),
              array_of(OT_F32, SHAPE(2), (float[]){2048, 2048}));
}

/* A chain of matrices on a vector, listed so that neighbours make a poor pair. */
TEST(NORMAL, pairs_are_taken_in_a_cheap_order) {
  enum { SIDE = 40, MOST = 25 };
  for (int count = 3; count <= MOST; count += count < 12 ? 3 : 13) {
    char spec[4 * MOST] = "";
    ot_tensor *tensors[MOST], *matrix = ot_full_int(s, 1, OT_I64, OT_LIST(SIDE, SIDE));
    uint64_t expected = 1;
    for (int i = 0; i < count - 1; i++, expected *= SIDE) {
      int link = i % 2 ? count - 2 - i / 2 : i / 2;
      sprintf(spec + strlen(spec), "%c%c,", 'a' + link, 'b' + link);
      tensors[i] = matrix;
    }
    spec[strlen(spec)] = 'a';
    tensors[count - 1] = ot_full_int(s, 1, OT_I64, OT_LIST(SIDE));
    take_trace();
    assert_int_equal(*(uint64_t *)fetch(ot_einsum(s, spec, tensors, count, NULL)).data, expected);
    if (count <= 10)
      assert_null(strstr(take_trace(), "40 x 40"));
  }
}

TEST(NORMAL, a_thousand_operands) {
  enum { COUNT = 1000 };
  ot_tensor *tensors[COUNT], *x = counting(OT_U64, OT_LIST(4));
  char spec[2 * COUNT + 3] = "";
  uint64_t expected[] = {1, 1, 1, 1};
  for (size_t i = 0; i < COUNT; i++) {
    tensors[i] = x;
    snprintf(spec + 2 * i, 5, "%s", i < COUNT - 1 ? "i," : "i->i");
    for (int j = 0; j < 4; j++)
      expected[j] *= j;
  }
  expect_bits(ot_einsum(s, spec, tensors, COUNT, NULL), array_of(OT_U64, SHAPE(4), expected));
}

TEST(SMALL, errors_point_at_the_label) {
  static const char *const cases[][2] = {
      {"ij,kj->ik",
       "label 'j' has size 4 in tensor 1, but 3 in tensor 0, at position 4 of \"ij,k[j]->ik\""},
      {"ij,jk->iz", "label 'z' is in no operand, at position 8 of \"ij,jk->i[z]\""},
      {"ij,jk->ii", "label 'i' repeats in the result, at position 8"},
      {"ii,jk", "label 'i' repeats in tensor 0 with sizes 2 and 3, at position 1"},
      {"ijk,kl", "tensor 0 has rank 2, but 3 labels, at position 2"},
      {"ij,k", "tensor 1 has rank 2, but 1 labels"},
      {"ij->i", "ends after 1 of the 2 tensors"},
      {"", "tensor 0 has rank 2, but 0 labels"},
      {"ij,jk,kl", "more terms than the 2 tensors, at position 5"},
      {"i1,jk", "\"i[1],jk\""},
      {"i\xc3\xa9,jk", "\"i[\xc3\xa9],jk\""},
      {"i..j,jk", "expected a letter"},
      {"ij,jk-", "at position 5"},
      {"...i...,jk", "second ellipsis"},
      {"...,...", "an axis of the ellipsis has size 3 in tensor 1, but 2 in tensor 0"},
      {"...j,jk->k", "the result needs '...'"},
      {"ij,jk->i->k", "only one term"},
      {"ij,jk->abcdefghijklmnopq", "limit of 16 axes"},
      {NULL, "the spec is NULL"}};
  EACH(row, cases)
  EXPECT_REFUSED(
      ot_einsum(s, (*row)[0],
                OT_TENSORS(counting(OT_F32, OT_LIST(2, 3)), counting(OT_F32, OT_LIST(3, 4))), NULL),
      (*row)[1]);
  EXPECT_REFUSED(ot_einsum(s, "", OT_NONE, NULL), "no tensors");
  EXPECT_REFUSED(ot_einsum(s, "i,i", OT_TENSORS(counting(OT_F32, OT_LIST(2)), NULL), NULL),
                 "tensor 1 is NULL");
  EXPECT_REFUSED(ot_einsum(s, "i,i",
                           OT_TENSORS(counting(OT_F32, OT_LIST(2)), counting(OT_I8, OT_LIST(2))),
                           NULL),
                 "tensor 1 is i8");
  ot_tensor *x = counting(OT_F32, OT_LIST(1, 1, 1, 1, 1, 1, 1, 1, 1));
  EXPECT_REFUSED(ot_einsum(s, "abcdefghi,jklmnopqr", OT_TENSORS(x, x), NULL), "limit of 16 axes");
}
