//===- Interface.h - The types of the C interface -------------------------===//
//
// Plain C. The part between the two NOLINT comments is copied into every header
// that xlac writes.
//
//===----------------------------------------------------------------------===//

#ifndef XLAC_BACKENDS_COMMON_INTERFACE_H
#define XLAC_BACKENDS_COMMON_INTERFACE_H

#include <stddef.h>
#include <stdint.h>

// NOLINTBEGIN
#ifndef XLAC_TYPES_DEFINED
#define XLAC_TYPES_DEFINED

#ifndef XLAC_THREADS_DEFINED
typedef struct xlac_threads {
  void *pool;
  int32_t count;
  /* Runs task(arg, i) for each i in [0, n), n <= count, side by side or one
     after another, and returns when all have returned. Orders memory as
     starting and joining threads does. Calls never nest. */
  void (*parallel_for)(void *pool, void (*task)(void *arg, int32_t i),
                       void *arg, int32_t n);
} xlac_threads;
#endif

/* Zero-initialise it. It starts with its own size, and only grows. */
typedef struct xlac_extras {
  size_t size;
  const int64_t *sizes;   /* those that the model takes at run time */
  int64_t *output_shapes; /* unless NULL, a run writes every output's shape */
  const uint64_t *seed;   /* unless NULL, init seeds the random ops with it */
  const void *weights;    /* a file of external weights, 64-byte aligned */
  size_t weights_bytes;
} xlac_extras;

/* Zero-initialise it. It never grows. */
typedef struct xlac_context {
  void *workspace;                  /* scratch, 64-byte aligned, any content */
  size_t workspace_bytes;           /* too few gives a status */
  void *state;                      /* host memory, 64-byte aligned */
  const xlac_threads *threads;      /* NULL: the calling thread */
  void *stream;                     /* for cuda; NULL: the default stream */
  const struct xlac_extras *extras; /* may be NULL */
} xlac_context;

/* An element of a tensor of strings, without a NUL at its end. `data` is
   meaningless if `size` is 0. That of an output points into an input, the
   weights or the workspace, and is valid until one of those changes. */
typedef struct xlac_string {
  const char *data;
  size_t size;
} xlac_string;

typedef enum xlac_type {
  XLAC_BOOL, /* one byte, 0 or 1 */
  XLAC_I8,
  XLAC_I16,
  XLAC_I32,
  XLAC_I64,
  XLAC_U8,
  XLAC_U16,
  XLAC_U32,
  XLAC_U64,
  XLAC_F16,
  XLAC_BF16,
  XLAC_F32,
  XLAC_F64,
  XLAC_C64,    /* two floats: real, imaginary */
  XLAC_STRING, /* an xlac_string */
  XLAC_C128    /* two doubles: real, imaginary */
} xlac_type;

/* An input or an output. It is dense and row-major. */
typedef struct xlac_tensor {
  const char *name;
  int32_t type; /* an xlac_type */
  int32_t rank;
  const int64_t *shape;
  size_t bytes;
} xlac_tensor;

/* A dimension that has one of the sizes in xlac_extras. Its tensor is described
   with the greatest. */
typedef struct xlac_dimension {
  int32_t is_output;
  int32_t tensor;
  int32_t axis;
  int32_t size_index;
  int64_t least;
  int64_t most;
} xlac_dimension;

/* Starts with its own size, and only grows. */
typedef struct xlac_model {
  size_t size;
  const char *name;
  int32_t input_count;
  int32_t output_count;
  const xlac_tensor *inputs;
  const xlac_tensor *outputs;
  int32_t size_count;
  int32_t dimension_count;
  const xlac_dimension *dimensions;
} xlac_model;

#endif /* XLAC_TYPES_DEFINED */
// NOLINTEND

#endif // XLAC_BACKENDS_COMMON_INTERFACE_H
