#include "images.h"

#include <elf.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

/* The layouts of LLVM's offload ABI. */
#if __clang_major__ >= 20
typedef struct {
  uint64_t reserved;
  uint16_t version, kind;
  uint32_t flags;
  const void *region;
  const char *name;
  uint64_t size, data;
  const void *auxiliary;
} offload_entry;
#else
typedef struct {
  const void *region;
  const char *name;
  size_t size;
  int32_t flags, data;
} offload_entry;
#endif

typedef struct {
  const char *begin, *end;
  const offload_entry *first, *last;
} offload_image;

typedef struct {
  int32_t image_count;
  const offload_image *images;
  const offload_entry *first, *last;
} offload_binary;

static const offload_binary *binaries[MAX_BINARIES];
static int binary_count;

static struct {
  const void *first_entry;
  device_image fatbin;
} ptx[MAX_BINARIES];
static int ptx_count, oldest_capability;

/* Each kernel file's constructor lands here, so that no driver starts until a GPU is asked for. */
void redirected_register_lib(const offload_binary *binary) {
  if (binary_count < MAX_BINARIES)
    binaries[binary_count++] = binary;
}

/* The images stay registered: at exit the drivers may have shut down already. */
void redirected_unregister_lib(const offload_binary *binary) { (void)binary; }

void add_ptx(const void *first_entry, device_image fatbin, int capability) {
  if (ptx_count == MAX_BINARIES)
    return;
  ptx[ptx_count].first_entry = first_entry;
  ptx[ptx_count++].fatbin = fatbin;
  oldest_capability = capability;
}

int ptx_capability(void) { return oldest_capability; }

void register_images(void (*register_binary)(const void *binary)) {
  for (int i = 0; i < binary_count; i++)
    register_binary(binaries[i]);
}

static Elf64_Ehdr header_of(const offload_image *image) {
  Elf64_Ehdr header;
  memcpy(&header, image->begin, sizeof header);
  return header;
}

enum {
  CUDA_SM_MASK = 0xff,
  CUDA_ARCH_SPECIFIC = 0x800,
  BLACKWELL_ABI = 8,
  BLACKWELL_ARCH_SPECIFIC = 8
};

static arch_name arch_of(const offload_image *image) {
  arch_name arch = {"unknown"};
  Elf64_Ehdr header = header_of(image);
  if (header.e_machine == EM_CUDA) {
    bool is_new = header.e_ident[EI_ABIVERSION] >= BLACKWELL_ABI;
    snprintf(arch.name, sizeof arch.name, "sm_%u%s",
             header.e_flags >> (is_new ? 8 : 0) & CUDA_SM_MASK,
             header.e_flags & (is_new ? BLACKWELL_ARCH_SPECIFIC : CUDA_ARCH_SPECIFIC) ? "a" : "");
    return arch;
  }
  /* An AMD image names its target in its metadata. */
  static const char prefix[] = "amdhsa--";
  const char *found =
      memmem(image->begin, (size_t)(image->end - image->begin), prefix, sizeof prefix - 1);
  if (found) {
    found += sizeof prefix - 1;
    snprintf(arch.name, sizeof arch.name, "%.*s", (int)strspn(found, "gx0123456789abcdef"), found);
  }
  return arch;
}

int built_archs(arch_name archs[MAX_ARCHS]) {
  int count = 0;
  for (; binary_count && count < binaries[0]->image_count && count < MAX_ARCHS; count++)
    archs[count] = arch_of(&binaries[0]->images[count]);
  return count;
}

int find_arch(const char *name) {
  arch_name archs[MAX_ARCHS];
  int found = built_archs(archs);
  while (found-- && strcmp(archs[found].name, name) != 0) {
  }
  return found;
}

int binary_of_region(const void *region, const char **kernel_name) {
  for (int i = 0; i < binary_count; i++)
    for (const offload_entry *entry = binaries[i]->first; entry < binaries[i]->last; entry++)
      if (entry->region == region) {
        *kernel_name = entry->name;
        return i;
      }
  return -1;
}

device_image image_of(int binary, int arch) {
  const offload_binary *b = binaries[binary];
  if (arch != PTX_IMAGE)
    return (device_image){b->images[arch].begin, b->images[arch].end};
  int i = 0;
  while (i < ptx_count - 1 && ptx[i].first_entry != b->first)
    i++;
  return ptx[i].fatbin;
}
