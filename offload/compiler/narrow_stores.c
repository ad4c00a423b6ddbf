/* From release 21, LLVM's PTX has untyped registers, and may store the low bits of a float straight
   from its register. ptxas then converts its value to an integer. A cvt before the store keeps the
   bits. nvidia/ptxas.sh does the same for the prebuilt kernels. */
#include "compiler.h"

#include <stdlib.h>
#include <string.h>

/* Returns false, having printed nothing, unless the line stores part of a register. */
static bool print_narrowed(FILE *to, const char *line) {
  char kind[32], address[256], name[32];
  if (strncmp(line, "\tst.", 4) != 0 ||
      sscanf(line, " %31s %255s %31[%rd0-9]", kind, address, name) != 3)
    return false;
  const char *type = strrchr(kind, '.');
  long held = name[2] == 'd' ? 64 : name[0] == '%' && name[2] ? 32 : 0;
  if (type[1] != 'b' || strtol(type + 2, NULL, 10) >= held)
    return false;
  fprintf(to, "\t{ .reg .b%ld low; cvt.u%ld.u%ld low, %s; %s %s low; }\n", held / 2, held / 2, held,
          name, kind, address);
  return true;
}

LLVMMemoryBufferRef narrow_stores(LLVMMemoryBufferRef ptx) {
  char *text = strndup(LLVMGetBufferStart(ptx), LLVMGetBufferSize(ptx)), *mended;
  size_t bytes;
  FILE *to = text ? open_memstream(&mended, &bytes) : NULL;
  if (!to)
    give_up("the compiler is out of memory");
  for (char *rest = text, *line; (line = strsep(&rest, "\n"));)
    if (!print_narrowed(to, line))
      fprintf(to, "%s\n", line);
  if (fclose(to))
    give_up("the compiler is out of memory");
  LLVMDisposeMemoryBuffer(ptx);
  ptx = LLVMCreateMemoryBufferWithMemoryRangeCopy(mended, bytes, "PTX");
  free(mended);
  free(text);
  return ptx;
}
