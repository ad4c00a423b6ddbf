#include "omptarget_view.h"
#include "imports.h"
#include "libraries.h"

#include <dlfcn.h>
#include <string.h>

/* libomptarget calls LLVM's DynamicLibrary, or, if LLVM is linked into it, the C library. The two
   pairs have the same shape. */
static const char *const imports[][2] = {
    {"_ZN4llvm3sys14DynamicLibrary19getPermanentLibraryEPKcPNSt7__cxx1112basic_stringIcSt11char_"
     "traitsIcESaIcEEE",
     "_ZN4llvm3sys14DynamicLibrary18getAddressOfSymbolEPKc"},
    {"dlopen", "dlsym"}};

static void *(*original_open)(const char *name, uintptr_t rest);
static void *(*original_look_up)(void *library, const char *name);
static _Thread_local uint64_t only_owner;
static bool is_from_the_start;

/* LLVM would make each of them global. It opens libomp to ask whether a tool is listening. */
static void *our_copy(const char *name) {
  if (!strcmp(name, "libomp.so"))
    return loaded_library(OMPTENSOR_LIBOMP);
  void *library = nvidia_library_for_omptarget(name);
  return library ? library : amd_library_for_omptarget(name);
}

static void *open_for_omptarget(const char *name, uintptr_t rest) {
  void *library = name ? our_copy(name) : NULL;
  return library ? library : original_open(name, rest);
}

static void *look_up(void *library, const char *name) {
  void *found = original_look_up(library, name);
  return found ? amd_function_for_omptarget(name, nvidia_function_for_omptarget(name, found))
               : NULL;
}

void install_omptarget_view(void *omptarget) {
  for (size_t i = 0; i < sizeof imports / sizeof *imports && !original_open; i++)
    if (redirect_import(omptarget, imports[i][0], (void *)open_for_omptarget,
                        (void **)&original_open))
      redirect_import(omptarget, imports[i][1], (void *)look_up, (void **)&original_look_up);
  /* libomptarget is never unloaded, and now calls into this object. */
  Dl_info self;
  if (dladdr((const void *)imports, &self))
    dlopen(self.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
}

/* A program's own images are registered at priority 101, and that opens the drivers. */
__attribute__((constructor(100))) static void install_before_registration(void) {
  void *omptarget = OMPTENSOR_HAS_OMPTARGET ? loaded_library(OMPTENSOR_LIBOMPTARGET) : NULL;
  if (omptarget)
    install_omptarget_view(omptarget);
  is_from_the_start = omptarget;
}

bool has_view_from_the_start(void) { return is_from_the_start; }

void show_only_card(uint64_t owner) { only_owner = owner; }

bool is_card_hidden(uint64_t owner) { return only_owner && owner != only_owner; }
