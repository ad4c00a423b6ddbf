/* Finds shared libraries. Each is opened privately: its symbols stay out of the program's way. */
#pragma once

#include "embedded.h"

/* NULL on failure, and always in a program that is linked with -static. */
void *open_library(const char *name);
/* The first loaded library whose file's name starts so, or NULL. */
void *loaded_library(const char *prefix);
/* Opens the three parts joined. NULL on failure. */
void *open_library_in(const char *root, const char *separator, const char *name);
/* In a program that has closed a standard stream, a new descriptor would take its place. */
int above_standard_streams(int descriptor);
enum { DESCRIPTOR_FOLDER_BYTES = 48 };
/* Writes the folder through which dlopen is to reach a descriptor, and gives the text's end. A
   debugger opens each library by its name, and under /proc/self/fd would hang on a pipe of its own.
   This folder exists in no other process. */
char *spell_descriptor_folder(char path[DESCRIPTOR_FOLDER_BYTES]);
/* One that a self-contained build carries, or NULL. Only the first call's file is opened. */
void *open_embedded_library(const embedded_file *file);
/* One of LLVM's, by its soname: the loaded one, else from the folder in OMPTENSOR_LLVM, from the
   program's search path, or from where the build found it. */
void *open_llvm_library(const char *soname);
/* The LD_LIBRARY_PATH with which a child process finds LLVM's libraries in the same places. The
   caller frees it. NULL if the host is out of memory. */
char *llvm_search_path(void);
