/* The device images that are linked in: one binary for each kernel file, with an image an arch. */
#pragma once

enum { MAX_BINARIES = 64, MAX_ARCHS = 32 };

typedef struct {
  char name[16]; /* such as "sm_90a" or "gfx942" */
} arch_name;

typedef struct {
  const char *begin, *end;
} device_image;

/* Fills `archs` and returns their number. */
int built_archs(arch_name archs[MAX_ARCHS]);
/* The place of `name` among those, or -1. */
int find_arch(const char *name);
/* The oldest compute capability that the PTX serves, such as 80; 0 if there is none. */
int ptx_capability(void);

/* Finds the binary that holds a region, and the region's kernel name. -1 if there is none. */
int binary_of_region(const void *region, const char **kernel_name);
/* `arch` is a place among the built ones, or PTX_IMAGE. */
enum { PTX_IMAGE = MAX_ARCHS };
device_image image_of(int binary, int arch);

/* Calls libomptarget's __tgt_register_lib on each binary. */
void register_images(void (*register_binary)(const void *binary));

/* For each kernel file's constructor. `first_entry` starts its table of kernels. */
void add_ptx(const void *first_entry, device_image fatbin, int capability);
