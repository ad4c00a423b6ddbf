#include "api/contract/einsum_spec.h"
#include "api/checks.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { QUOTED_EACH_WAY = 60, ELLIPSIS_LENGTH = 3 };

typedef struct {
  contraction *c;
  const char *spec, *next;
  int64_t uses[MAX_LABELS], sized_by[MAX_LABELS];
  int ellipsis_rank;
} reader;

/* One operand's or the result's part of the spec. */
typedef struct {
  const char *start, *ellipsis, *letters[OT_MAX_RANK];
  int letter_count, before_ellipsis;
} term;

__attribute__((format(printf, 3, 4))) static bool refuse_at(const reader *r, const char *at,
                                                            const char *format, ...) {
  char problem[256];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(problem, sizeof problem, format, arguments);
  va_end(arguments);
  int before = at - r->spec < QUOTED_EACH_WAY ? (int)(at - r->spec) : QUOTED_EACH_WAY;
  int width = *at != '\0';
  while (width && (at[width] & 0xc0) == 0x80 && width < 4)
    width++;
  return refuse(r->c->scope, "%s, at position %td of \"%.*s[%.*s]%.*s\"", problem, at - r->spec,
                before, at - before, width, at, QUOTED_EACH_WAY, at + width);
}

/* Capitals come first, as in the order of an implicit result. -1 for anything else. */
static int label_of(char letter) {
  if (letter >= 'A' && letter <= 'Z')
    return letter - 'A';
  return letter >= 'a' && letter <= 'z' ? letter - 'a' + LETTER_LABELS / 2 : -1;
}

static bool at_arrow(const reader *r) { return r->next[0] == '-' && r->next[1] == '>'; }

static bool read_term(reader *r, term *t) {
  *t = (term){.start = r->next};
  for (; *r->next && *r->next != ',' && !at_arrow(r); r->next++) {
    if (label_of(*r->next) >= 0) {
      if (t->letter_count == OT_MAX_RANK)
        return refuse_at(r, r->next, "there are more labels than the limit of %d axes",
                         OT_MAX_RANK);
      t->letters[t->letter_count++] = r->next;
    } else if (!strncmp(r->next, "...", ELLIPSIS_LENGTH)) {
      if (t->ellipsis)
        return refuse_at(r, r->next, "a term has a second ellipsis");
      t->ellipsis = r->next;
      t->before_ellipsis = t->letter_count;
      r->next += ELLIPSIS_LENGTH - 1;
    } else if (*r->next != ' ') {
      return refuse_at(r, r->next, "expected a letter, '...', ',' or '->'");
    }
  }
  return true;
}

/* Sets the labels of a term of this rank, and where each stands in the spec. The axes of ellipses
   line up from the right. */
static void expand_term(const term *t, int rank, label_list *labels, const char **places) {
  int hidden = rank - t->letter_count;
  labels->count = rank;
  for (int axis = 0; axis < rank; axis++) {
    int inside = axis - t->before_ellipsis;
    bool is_hidden = inside >= 0 && inside < hidden;
    places[axis] = is_hidden ? t->ellipsis : t->letters[inside < 0 ? axis : axis - hidden];
    labels->items[axis] =
        (uint8_t)(is_hidden ? MAX_LABELS - hidden + inside : label_of(*places[axis]));
  }
}

static bool size_label(reader *r, int label, int64_t dim, int64_t operand, const char *place) {
  int64_t *known = &r->c->dims[label];
  if (!r->uses[label]++ || *known == 1) {
    *known = dim;
    r->sized_by[label] = operand;
  }
  if (dim == *known || dim == 1)
    return true;
  char name[] = "label 'x'";
  name[sizeof name - 3] = *place;
  return refuse_at(r, place, "%s has size %lld in tensor %lld, but %lld in tensor %lld",
                   label < LETTER_LABELS ? name : "an axis of the ellipsis", (long long)dim,
                   (long long)operand, (long long)*known, (long long)r->sized_by[label]);
}

static bool read_operand(reader *r, labelled *x, int64_t index) {
  const layout *l = &x->tensor->layout;
  term t;
  if (!read_term(r, &t))
    return false;
  if (t.letter_count > l->rank || (!t.ellipsis && t.letter_count < l->rank))
    return refuse_at(r, t.letter_count > l->rank ? t.letters[l->rank] : t.start,
                     "tensor %lld has rank %d, but %d labels", (long long)index, l->rank,
                     t.letter_count);
  if (l->rank - t.letter_count > r->ellipsis_rank)
    r->ellipsis_rank = l->rank - t.letter_count;
  const char *places[OT_MAX_RANK];
  expand_term(&t, l->rank, &x->labels, places);
  for (int axis = 0; axis < l->rank; axis++) {
    for (int earlier = 0; earlier < axis; earlier++)
      if (x->labels.items[earlier] == x->labels.items[axis] && l->dims[earlier] != l->dims[axis])
        return refuse_at(
            r, places[axis], "label '%c' repeats in tensor %lld with sizes %lld and %lld",
            *places[axis], (long long)index, (long long)l->dims[earlier], (long long)l->dims[axis]);
    if (!size_label(r, x->labels.items[axis], l->dims[axis], index, places[axis]))
      return false;
  }
  return true;
}

static bool refuse_rank(const reader *r, const char *at) {
  return refuse_at(r, at, "the result has more than the limit of %d axes", OT_MAX_RANK);
}

/* The ellipsis, and then the letters that are used once. */
static bool imply_result(const reader *r, label_list *result) {
  result->count = 0;
  for (int label = MAX_LABELS - r->ellipsis_rank; label < MAX_LABELS; label++)
    result->items[result->count++] = (uint8_t)label;
  for (int label = 0; label < LETTER_LABELS; label++) {
    if (r->uses[label] == 1 && result->count == OT_MAX_RANK)
      return refuse_rank(r, r->next);
    if (r->uses[label] == 1)
      result->items[result->count++] = (uint8_t)label;
  }
  return true;
}

static bool read_result(reader *r, label_list *result) {
  term t;
  if (!read_term(r, &t))
    return false;
  if (*r->next)
    return refuse_at(r, r->next, "only one term may follow '->'");
  if (r->ellipsis_rank && !t.ellipsis)
    return refuse_at(r, t.start, "the result needs '...', which stands for %d axes",
                     r->ellipsis_rank);
  if (t.letter_count + r->ellipsis_rank > OT_MAX_RANK)
    return refuse_rank(r, t.start);
  const char *places[OT_MAX_RANK];
  expand_term(&t, t.letter_count + r->ellipsis_rank, result, places);
  for (int axis = 0; axis < result->count; axis++) {
    if (!r->uses[result->items[axis]])
      return refuse_at(r, places[axis], "label '%c' is in no operand", *places[axis]);
    if (memchr(result->items, result->items[axis], (size_t)axis))
      return refuse_at(r, places[axis], "label '%c' repeats in the result", *places[axis]);
  }
  return true;
}

bool read_einsum_spec(contraction *c, const char *spec, labelled *operands, int64_t count,
                      label_list *result) {
  reader r = {.c = c, .spec = spec, .next = spec};
  for (int64_t i = 0; i < count; i++) {
    if (i && *r.next != ',')
      return refuse_at(&r, r.next, "the spec ends after %lld of the %lld tensors", (long long)i,
                       (long long)count);
    r.next += i > 0;
    if (!read_operand(&r, &operands[i], i))
      return false;
  }
  if (*r.next == ',')
    return refuse_at(&r, r.next, "the spec has more terms than the %lld tensors", (long long)count);
  if (!*r.next)
    return imply_result(&r, result);
  r.next += 2;
  return read_result(&r, result);
}
