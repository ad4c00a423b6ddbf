#include "imports.h"

#include <dlfcn.h>
#include <link.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

typedef struct {
  const char *name;
  const Elf64_Dyn *only; /* the dynamic section of the one object to search, or NULL */
  void **slot;
  bool is_read_only;
} import_search;

static const Elf64_Phdr *segment_of(const struct dl_phdr_info *object, uint32_t type) {
  for (int i = 0; i < object->dlpi_phnum; i++)
    if (object->dlpi_phdr[i].p_type == type)
      return &object->dlpi_phdr[i];
  return NULL;
}

static uintptr_t dynamic_value(const Elf64_Dyn *entry, int tag) {
  while (entry->d_tag != DT_NULL && entry->d_tag != tag)
    entry++;
  return entry->d_tag == tag ? entry->d_un.d_val : 0;
}

/* The loader relocates the addresses in a dynamic section, unless that is read-only. */
static const void *dynamic_address(uintptr_t base, const Elf64_Dyn *dynamic, int tag) {
  uintptr_t address = dynamic_value(dynamic, tag);
  return (const void *)(address < base ? base + address : address);
}

static void **find_slot(uintptr_t base, const Elf64_Dyn *dynamic, int table, int size,
                        const char *name) {
  const Elf64_Sym *symbols = dynamic_address(base, dynamic, DT_SYMTAB);
  const char *names = dynamic_address(base, dynamic, DT_STRTAB);
  const Elf64_Rela *r = dynamic_address(base, dynamic, table);
  for (size_t left = dynamic_value(dynamic, size) / sizeof *r; left; left--, r++) {
    const Elf64_Sym *symbol = &symbols[ELF64_R_SYM(r->r_info)];
    if (symbol != symbols && symbol->st_shndx == SHN_UNDEF &&
        !strcmp(names + symbol->st_name, name))
      return (void **)(base + r->r_offset);
  }
  return NULL;
}

static uintptr_t page_of(uintptr_t address) { return address & -(uintptr_t)getpagesize(); }

static int search_object(struct dl_phdr_info *object, size_t size, void *context) {
  (void)size;
  import_search *search = context;
  uintptr_t base = object->dlpi_addr;
  const Elf64_Phdr *segment = segment_of(object, PT_DYNAMIC);
  const Elf64_Dyn *dynamic = segment ? (const Elf64_Dyn *)(base + segment->p_vaddr) : NULL;
  if (!dynamic || (search->only && search->only != dynamic))
    return 0;
  if (!(search->slot = find_slot(base, dynamic, DT_JMPREL, DT_PLTRELSZ, search->name)) &&
      !(search->slot = find_slot(base, dynamic, DT_RELA, DT_RELASZ, search->name)))
    return 0;
  uintptr_t at = (uintptr_t)search->slot - base;
  segment = segment_of(object, PT_GNU_RELRO);
  search->is_read_only =
      segment && at >= segment->p_vaddr && at < page_of(segment->p_vaddr + segment->p_memsz);
  return 1;
}

bool is_imported(const char *name) {
  return dl_iterate_phdr(search_object, &(import_search){.name = name});
}

bool redirect_import(void *library, const char *name, void *replacement, void **original) {
  struct link_map *map;
  if (dlinfo(library, RTLD_DI_LINKMAP, (void *)&map))
    return false;
  import_search search = {.name = name, .only = map->l_ld};
  if (!dl_iterate_phdr(search_object, &search))
    return false;
  /* The slot may still hold the loader's stub, which would overwrite it when called. */
  void *page = (void *)page_of((uintptr_t)search.slot), *function = dlsym(library, name);
  if (!function || (search.is_read_only && mprotect(page, 1, PROT_READ | PROT_WRITE)))
    return false;
  *original = function;
  *search.slot = replacement;
  if (search.is_read_only)
    mprotect(page, 1, PROT_READ);
  return true;
}
