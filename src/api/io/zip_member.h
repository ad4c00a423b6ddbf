/* Reads the bytes of one member of a zip archive. minizip 1.1, which Debian 12 has, ignores the
   64-bit sizes and offset of a member, so its reader cannot pass 4 GiB. */
#pragma once

#include "api/io/file_format.h"

/* `read` gets the member's bytes, and must use them all. `entry` is the place of the member's
   record in the archive's directory. */
ot_tensor *read_zip_member(ot_scope *s, ot_file *file, int64_t entry,
                           ot_tensor *(*read)(ot_scope *, source *), failure *error);
bool fail_as_damaged(failure *error);
