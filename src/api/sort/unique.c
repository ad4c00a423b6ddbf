#include "api/select.h"
#include "api/sort/sort.h"

enum { VALUES, FIRST, INVERSE, COUNTS, UNIQUE_RESULTS };

static sorted_lines sort_any(ot_scope *s, ot_tensor *x, bool wants_order) {
  if (!x || !is_complex(x->dtype))
    return sort_lines(s, x, NULL, (sort_options){.wanted = wants_order ? SORTS_BOTH : SORTS_KEYS});
  ot_tensor *order = ot_argsort(s, ot_imag(s, x), 0, 0);
  order = sort_lines(s, ot_take(s, ot_real(s, x), order, 0), order,
                     (sort_options){.wanted = SORTS_PAYLOAD})
              .payload;
  return (sorted_lines){ot_take(s, x, order, 0), order};
}

/* Which elements differ from the one before. */
static ot_tensor *find_heads(ot_scope *s, ot_tensor *sorted) {
  ot_tensor *differs =
      ot_not_equal(s, ot_slice(s, sorted, 0, 1, OT_END, 1), ot_slice(s, sorted, 0, 0, -1, 1));
  return ot_pad(s, differs, OT_LIST(ot_size(sorted) > 0, 0), INTEGER(s, 1));
}

ot_status ot_unique(ot_scope *s, ot_tensor *x, ot_tensor **values, ot_tensor **first,
                    ot_tensor **inverse, ot_tensor **counts) {
  ot_tensor **places[UNIQUE_RESULTS] = {values, first, inverse, counts},
            *results[UNIQUE_RESULTS] = {0};
  clear_places(places, UNIQUE_RESULTS);
  ot_scope *p = begin_call_on(s, __func__, x) && check_not_recording(s) ? begin_parts(s) : NULL;
  if (!p)
    return ot_scope_status(s);
  sorted_lines sorted = sort_any(p, flatten(p, x), first || inverse);
  ot_tensor *heads = find_heads(p, sorted.keys);
  ot_tensor *starts = first || counts ? true_positions(p, heads) : NULL;
  results[VALUES] =
      starts ? ot_take(p, sorted.keys, starts, 0) : ot_compress(p, sorted.keys, heads);
  if (first)
    results[FIRST] = ot_take(p, sorted.payload, starts, 0);
  if (counts) {
    ot_tensor *ends =
        ot_slice(p, ot_pad(p, starts, OT_LIST(0, 1), INTEGER(p, ot_size(x))), 0, 1, OT_END, 1);
    results[COUNTS] = ot_cast(p, ot_subtract(p, ends, starts), OT_I64);
  }
  if (inverse) {
    ot_tensor *ranks = ot_subtract(p, ot_cumulative_sum(p, heads, 0, 0), INTEGER(p, 1));
    ot_tensor *found = ot_empty(p, OT_I64, OT_LIST(ot_size(x)));
    ot_scatter(p, found, sorted.payload, ranks, 0, OT_COMBINE_SET, OT_ANY_ORDER);
    results[INVERSE] = with_dims(p, found, &x->layout);
  }
  return end_parts_with(s, p, results, places, UNIQUE_RESULTS);
}
