#include "api/io/zip_member.h"
#include "base/divisor.h"

#include <minizip/unzip.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Deflate cannot shrink anything by more. */
enum { MAX_COMPRESSION = 1032, ENCRYPTED = 1, BUFFER_BYTES = 1 << 16 };
/* From the zip format: places in a directory's record and in a member's header, and a field's tag.
 */
enum { HEADER_OFFSET_AT = 42, LENGTHS_AT = 26, HEADER_BYTES = 30, ZIP64_TAG = 1 };

typedef struct {
  unz_file_info64 info;
  source packed;
  z_stream inflater;
  uLong checksum;
  unsigned char buffer[BUFFER_BYTES];
} member;

bool fail_as_damaged(failure *error) {
  return fail(error, OT_IO_ERROR, "the zip archive is truncated or damaged");
}

/* The buffer has the record's extra fields. One has each of these that 32 bits do not hold. */
static void widen(member *m, ZPOS64_T *offset) {
  ZPOS64_T *wide[] = {&m->info.uncompressed_size, &m->info.compressed_size, offset};
  uint16_t field[2]; /* its tag and its length */
  for (size_t at = 0, end; at + sizeof field <= m->info.size_file_extra; at = end) {
    memcpy(field, m->buffer + at, sizeof field);
    at += sizeof field;
    end = at + field[1];
    for (int i = 0; i < 3 && field[0] == ZIP64_TAG && end <= m->info.size_file_extra; i++)
      if (*wide[i] == UINT32_MAX && at + sizeof *offset <= end) {
        memcpy(wide[i], m->buffer + at, sizeof *offset);
        at += sizeof *offset;
      }
  }
}

static bool find_data(ot_file *file, int64_t entry, member *m, failure *error) {
  uint32_t narrow;
  uint16_t lengths[2];
  if (unzSetOffset64(file->archive, (ZPOS64_T)entry) ||
      unzGetCurrentFileInfo64(file->archive, &m->info, NULL, 0, m->buffer, BUFFER_BYTES, NULL, 0) ||
      pread(file->descriptor, &narrow, sizeof narrow, entry + HEADER_OFFSET_AT) != sizeof narrow)
    return fail_as_damaged(error);
  ZPOS64_T offset = narrow;
  widen(m, &offset);
  if (offset > (ZPOS64_T)file->bytes || pread(file->descriptor, lengths, sizeof lengths,
                                              (off_t)offset + LENGTHS_AT) != sizeof lengths)
    return fail_as_damaged(error);
  m->packed = (source){read_descriptor, &file->descriptor,
                       (int64_t)offset + HEADER_BYTES + lengths[0] + lengths[1],
                       (int64_t)m->info.compressed_size, error};
  return true;
}

static bool check_member(const ot_file *file, const unz_file_info64 *info, failure *error) {
  bool is_deflated = info->compression_method == Z_DEFLATED;
  if (info->flag & ENCRYPTED)
    return fail(error, OT_IO_ERROR, "it is encrypted");
  if (info->compression_method && !is_deflated)
    return fail(error, OT_IO_ERROR, "it is compressed by zip's method %lu, and not by deflate",
                info->compression_method);
  return (info->compressed_size <= (uint64_t)file->bytes &&
          info->uncompressed_size / (is_deflated ? MAX_COMPRESSION : 1) <= info->compressed_size) ||
         fail(error, OT_IO_ERROR, "it claims %llu bytes, more than the file can hold",
              (unsigned long long)info->uncompressed_size);
}

static bool inflate_exactly(member *m, void *to, size_t bytes) {
  z_stream *z = &m->inflater;
  z->next_out = to;
  z->avail_out = (uInt)bytes;
  while (z->avail_out) {
    if (!z->avail_in) {
      z->next_in = m->buffer;
      z->avail_in = (uInt)min_i64(m->packed.left, BUFFER_BYTES);
      if (!read_exactly(&m->packed, m->buffer, z->avail_in, "data"))
        return false;
    }
    int result = inflate(z, Z_NO_FLUSH);
    if (result != Z_OK && (result != Z_STREAM_END || z->avail_out))
      return result == Z_MEM_ERROR ? fail_host_memory(m->packed.error)
                                   : fail_as_damaged(m->packed.error);
  }
  return true;
}

static int64_t unpack(source *from, void *to, size_t bytes) {
  member *m = from->handle;
  if (!(m->info.compression_method ? inflate_exactly(m, to, bytes)
                                   : read_exactly(&m->packed, to, bytes, "data")))
    return -1;
  m->checksum = crc32_z(m->checksum, to, bytes);
  return (int64_t)bytes;
}

ot_tensor *read_zip_member(ot_scope *s, ot_file *file, int64_t entry,
                           ot_tensor *(*read)(ot_scope *, source *), failure *error) {
  member *m = calloc(1, sizeof *m);
  ot_tensor *x = NULL;
  if (!m || inflateInit2(&m->inflater, -MAX_WBITS) != Z_OK) {
    fail_host_memory(error);
  } else if (find_data(file, entry, m, error) && check_member(file, &m->info, error)) {
    source from = {unpack, m, 0, (int64_t)m->info.uncompressed_size, error};
    if ((x = read(s, &from)) && (from.left || m->checksum != m->info.crc))
      fail(error, OT_IO_ERROR, "it is damaged: its %s is wrong", from.left ? "length" : "checksum");
  }
  if (m)
    inflateEnd(&m->inflater);
  free(m);
  return x;
}
