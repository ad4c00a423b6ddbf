#include "api/io/npy_header.h"
#include "api/io/file_kind.h"
#include "base/dtype.h"

#include <stdio.h>
#include <string.h>

const char npy_magic[] = "\x93NUMPY";

static char kind_letter(ot_dtype dtype) {
#define LETTER(value, name, shift, kind) [value] = (kind),
  static const char letters[] = {EACH_DTYPE(LETTER)};
#undef LETTER
  return letters[dtype];
}

typedef struct {
  const char *start, *at, *end;
  failure *error;
} parser;

static bool expected(const parser *p, const char *what) {
  return fail(p->error, OT_IO_ERROR, "malformed header: expected %s at its byte %td", what,
              p->at - p->start);
}

static void skip_space(parser *p) {
  while (p->at < p->end && *p->at && strchr(" \t\r\n", *p->at))
    p->at++;
}

static bool accept(parser *p, const char *token) {
  skip_space(p);
  size_t length = strlen(token);
  if ((size_t)(p->end - p->at) < length || memcmp(p->at, token, length) != 0)
    return false;
  p->at += length;
  return true;
}

enum { MAX_STRING = 32 };

static bool parse_string(parser *p, char text[MAX_STRING]) {
  if (!accept(p, "'") && !accept(p, "\""))
    return expected(p, "a string");
  char quote = p->at[-1];
  int length = 0;
  while (p->at < p->end && *p->at != quote && *p->at >= ' ' && length < MAX_STRING - 1)
    text[length++] = *p->at++;
  text[length] = '\0';
  if (p->at == p->end || *p->at != quote)
    return expected(p, "a closing quote");
  p->at++;
  return true;
}

static bool parse_descr(parser *p, stored_tensor *header) {
  char descr[MAX_STRING] = "", known[8];
  if (accept(p, "["))
    return fail(p->error, OT_IO_ERROR,
                "structured dtypes are not supported; save each field as an array");
  if (!parse_string(p, descr))
    return false;
  header->big_endian = *descr == '>';
  const char *type = descr + (*descr && strchr("<>|=", *descr));
  for (header->dtype = OT_BOOL; is_dtype(header->dtype); header->dtype++) {
    snprintf(known, sizeof known, "%c%u", kind_letter(header->dtype), dtype_size(header->dtype));
    if (*known && !strcmp(type, known))
      return true;
  }
  const char *what = describe_foreign_dtype(type);
  return fail(p->error, OT_IO_ERROR, "dtype '%s' is not supported%s%s", descr,
              what ? ": it is " : "", what ? what : "");
}

static bool parse_order(parser *p, stored_tensor *header) {
  header->fortran_order = accept(p, "True");
  return header->fortran_order || accept(p, "False") || expected(p, "True or False");
}

static bool parse_dim(parser *p, int64_t *dim) {
  skip_space(p);
  const char *first = p->at;
  for (*dim = 0; p->at < p->end && *p->at >= '0' && *p->at <= '9'; p->at++)
    if (__builtin_mul_overflow(*dim, 10, dim) || __builtin_add_overflow(*dim, *p->at - '0', dim))
      return fail(p->error, OT_IO_ERROR, "a dim of the shape overflows 64 bits");
  if (p->at == first)
    return expected(p, "a dim that is not negative");
  accept(p, "L"); /* as Python 2 wrote them */
  return true;
}

static bool parse_shape(parser *p, stored_tensor *header) {
  layout *shape = &header->shape;
  shape->rank = 0;
  if (!accept(p, "("))
    return expected(p, "a tuple");
  while (!accept(p, ")")) {
    if (shape->rank == OT_MAX_RANK)
      return fail(p->error, OT_IO_ERROR, "the rank is above the limit of %d", OT_MAX_RANK);
    if (!parse_dim(p, &shape->dims[shape->rank++]))
      return false;
    if (!accept(p, ","))
      return accept(p, ")") || expected(p, "',' or ')'");
  }
  return true;
}

static const struct {
  const char *key;
  bool (*parse)(parser *p, stored_tensor *header);
} fields[] = {{"descr", parse_descr}, {"fortran_order", parse_order}, {"shape", parse_shape}};

enum { FIELD_COUNT = sizeof fields / sizeof *fields };

static bool parse_field(parser *p, stored_tensor *header, bool *seen) {
  char key[MAX_STRING] = "";
  if (!parse_string(p, key) || !(accept(p, ":") || expected(p, "':'")))
    return false;
  for (int i = 0; i < FIELD_COUNT; i++)
    if (!strcmp(key, fields[i].key)) {
      seen[i] = true;
      return fields[i].parse(p, header);
    }
  return fail(p->error, OT_IO_ERROR, "malformed header: unknown key '%s'", key);
}

bool parse_npy_header(const char *text, size_t length, stored_tensor *header, failure *error) {
  parser p = {text, text, text + length, error};
  bool seen[FIELD_COUNT] = {false};
  if (!accept(&p, "{"))
    return expected(&p, "'{'");
  for (bool more = true; !accept(&p, "}"); more = accept(&p, ","))
    if (!(more || expected(&p, "',' or '}'")) || !parse_field(&p, header, seen))
      return false;
  for (int i = 0; i < FIELD_COUNT; i++)
    if (!seen[i])
      return fail(error, OT_IO_ERROR, "malformed header: it has no '%s'", fields[i].key);
  skip_space(&p);
  return p.at == p.end || expected(&p, "the end");
}

void format_npy_header(ot_dtype dtype, const layout *shape, bool fortran_order, buffer *out) {
  enum { PREFIX_BYTES = 10, ALIGNMENT = 64 };
  dims_text dims = format_dims(shape);
  char text[sizeof dims + 128];
  int length =
      snprintf(text, sizeof text, "{'descr': '%c%c%u', 'fortran_order': %s, 'shape': %.*s%s), }",
               dtype_size(dtype) == 1 ? '|' : '<', kind_letter(dtype), dtype_size(dtype),
               fortran_order ? "True" : "False", (int)strlen(dims.text) - 1, dims.text,
               shape->rank == 1 ? "," : "");
  int padded = (PREFIX_BYTES + length + ALIGNMENT) / ALIGNMENT * ALIGNMENT - PREFIX_BYTES;
  buffer_append(out, npy_magic, NPY_MAGIC_BYTES);
  buffer_append(out, (uint8_t[]){1, 0, (uint8_t)padded, (uint8_t)(padded >> 8)}, 4);
  buffer_print(out, "%-*s\n", padded - 1, text);
}
