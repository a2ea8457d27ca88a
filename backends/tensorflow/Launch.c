//===- Launch.c - The TensorFlow kernel that runs a part ------------------===//
//
// xlac compiles this between a model's header and the definitions of the three
// constants below. It needs neither TensorFlow's headers nor its libraries: it
// finds the C API in the process that loads it.
//
//===----------------------------------------------------------------------===//

#ifndef _GNU_SOURCE
#define _GNU_SOURCE
#endif

#ifndef XLAC_TYPES_DEFINED
#include "xlac/Backends/Common/Interface.h"
#endif

#include <dlfcn.h>
#include <inttypes.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct xlac_part {
  size_t (*workspace_bytes)(int32_t);
  int32_t (*init)(const xlac_context *);
  int32_t (*run)(const void *const *, void *const *, const xlac_context *);
  const char *(*error)(int32_t);
  const xlac_model *(*describe)(void);
};

extern const char xlac_launch_op[];
extern const int32_t xlac_part_count;
extern const struct xlac_part xlac_parts[];

//===----------------------------------------------------------------------===//
// TensorFlow's C API
//===----------------------------------------------------------------------===//

// Each function as its name after `TF_`, its result and its parameters. Every
// object is an opaque pointer, and every enumeration an int.
#define TF_FUNCTIONS(X)                                                        \
  X(NewStatus, void *, void)                                                   \
  X(DeleteStatus, void, void *)                                                \
  X(SetStatus, void, void *, int, const char *)                                \
  X(GetCode, int, const void *)                                                \
  X(Message, const char *, const void *)                                       \
  X(DeleteTensor, void, void *)                                                \
  X(TensorType, int, const void *)                                             \
  X(NumDims, int, const void *)                                                \
  X(Dim, int64_t, const void *, int)                                           \
  X(TensorData, void *, const void *)                                          \
  X(NewOpDefinitionBuilder, void *, const char *)                              \
  X(OpDefinitionBuilderAddAttr, void, void *, const char *)                    \
  X(OpDefinitionBuilderAddInput, void, void *, const char *)                   \
  X(OpDefinitionBuilderAddOutput, void, void *, const char *)                  \
  X(OpDefinitionBuilderSetIsStateful, void, void *, bool)                      \
  X(OpDefinitionBuilderSetShapeInferenceFunction, void, void *,                \
    void (*)(void *, void *))                                                  \
  X(ShapeInferenceContextSetUnknownShape, void, void *, void *)                \
  X(RegisterOpDefinition, void, void *, void *)                                \
  X(NewKernelBuilder, void *, const char *, const char *, void *(*)(void *),   \
    void (*)(void *, void *), void (*)(void *))                                \
  X(RegisterKernelBuilder, void, const char *, void *, void *)                 \
  X(OpKernelConstruction_GetAttrInt32, void, void *, const char *, int32_t *,  \
    void *)                                                                    \
  X(OpKernelConstruction_Failure, void, void *, void *)                        \
  X(OpKernelContext_Failure, void, void *, void *)                             \
  X(NumInputs, int, void *)                                                    \
  X(NumOutputs, int, void *)                                                   \
  X(ExpectedOutputDataType, int, void *, int)                                  \
  X(GetInput, void, void *, int, void **, void *)                              \
  X(AllocateOutput, void *, void *, int, int, const int64_t *, int, size_t,    \
    void *)

static struct {
#define DECLARE(name, result, ...) result (*name)(__VA_ARGS__); // NOLINT
  TF_FUNCTIONS(DECLARE)
} tf;

enum {
  TF_INVALID_ARGUMENT = 3,
  TF_RESOURCE_EXHAUSTED = 8,
  TF_FAILED_PRECONDITION = 9,
};

/// For each xlac_type that crosses a boundary, its TF_DataType and its name.
static const struct {
  int code;
  const char *name;
} types[] = {
    [XLAC_BOOL] = {10, "bool"}, [XLAC_I8] = {6, "i8"},
    [XLAC_I16] = {5, "i16"},    [XLAC_I32] = {3, "i32"},
    [XLAC_I64] = {9, "i64"},    [XLAC_U8] = {4, "u8"},
    [XLAC_U16] = {17, "u16"},   [XLAC_U32] = {22, "u32"},
    [XLAC_U64] = {23, "u64"},   [XLAC_F16] = {19, "f16"},
    [XLAC_BF16] = {14, "bf16"}, [XLAC_F32] = {1, "f32"},
    [XLAC_F64] = {2, "f64"},    [XLAC_C64] = {8, "c64"},
};

/// Python loads TensorFlow's libraries without making their symbols global.
static void *find_function(const char *name) {
  static const char *const libraries[] = {"libtensorflow_framework.so.2",
                                          "libtensorflow_cc.so.2",
                                          "libtensorflow.so.2"};
  void *function = dlsym(RTLD_DEFAULT, name);
  for (size_t i = 0; !function && i < sizeof libraries / sizeof *libraries;
       ++i) {
    void *library = dlopen(libraries[i], RTLD_LAZY | RTLD_NOLOAD);
    if (library) {
      function = dlsym(library, name);
      dlclose(library);
    }
  }
  return function;
}

/// Returns the name of a function that is missing, or NULL.
static const char *find_functions(void) {
#define FIND(name, ...)                                                        \
  if (!(tf.name = (__typeof__(tf.name))find_function("TF_" #name)))            \
    return "TF_" #name;
  TF_FUNCTIONS(FIND)
  return NULL;
}

//===----------------------------------------------------------------------===//
// The kernel
//===----------------------------------------------------------------------===//

/// TensorFlow may run one kernel on several threads at once. A part has no
/// state, so all that they contend for is the workspace of an earlier run.
struct kernel {
  const struct xlac_part *part;
  _Atomic(void *) spare_workspace;
};

static void *create_kernel(void *construction) {
  void *status = tf.NewStatus();
  struct kernel *kernel = calloc(1, sizeof *kernel);
  int32_t index = -1;
  tf.OpKernelConstruction_GetAttrInt32(construction, "part", &index, status);
  if (!kernel) {
    tf.SetStatus(status, TF_RESOURCE_EXHAUSTED, "out of memory");
  } else if (index < 0 || index >= xlac_part_count) {
    tf.SetStatus(status, TF_INVALID_ARGUMENT, "the library has no such part");
  } else {
    kernel->part = &xlac_parts[index];
    xlac_context context = {0};
    int32_t failure = kernel->part->init(&context);
    if (failure)
      tf.SetStatus(status, TF_FAILED_PRECONDITION,
                   kernel->part->error(failure));
  }
  if (tf.GetCode(status))
    tf.OpKernelConstruction_Failure(construction, status);
  tf.DeleteStatus(status);
  return kernel;
}

static void delete_kernel(void *data) {
  struct kernel *kernel = data;
  if (kernel)
    free(atomic_load(&kernel->spare_workspace));
  free(kernel);
}

static bool fits(const void *tensor, const xlac_tensor *wanted) {
  if (tf.TensorType(tensor) != types[wanted->type].code ||
      tf.NumDims(tensor) != wanted->rank)
    return false;
  for (int dim = 0; dim < wanted->rank; ++dim)
    if (tf.Dim(tensor, dim) != wanted->shape[dim])
      return false;
  return true;
}

static void refuse_input(const void *tensor, const xlac_tensor *wanted,
                         void *status) {
  const char *type = "another type";
  for (size_t i = 0; i < sizeof types / sizeof *types; ++i)
    if (types[i].code == tf.TensorType(tensor))
      type = types[i].name;
  // A message that is too long is cut, and keeps the last zero.
  char message[1024] = "";
  FILE *text = fmemopen(message, sizeof message - 1, "w");
  if (text) {
    fprintf(text, "'%s' is %s[", wanted->name, type);
    for (int dim = 0; dim < tf.NumDims(tensor); ++dim)
      fprintf(text, "%s%" PRId64, dim ? "," : "", tf.Dim(tensor, dim));
    fprintf(text, "], but xlac compiled for %s[", types[wanted->type].name);
    for (int dim = 0; dim < wanted->rank; ++dim)
      fprintf(text, "%s%" PRId64, dim ? "," : "", wanted->shape[dim]);
    fputs("]", text);
    fclose(text);
  }
  tf.SetStatus(status, TF_INVALID_ARGUMENT, message);
}

static bool has_signature(void *launch, const xlac_model *model) {
  if (tf.NumInputs(launch) != model->input_count ||
      tf.NumOutputs(launch) != model->output_count)
    return false;
  for (int i = 0; i < model->output_count; ++i)
    if (tf.ExpectedOutputDataType(launch, i) !=
        types[model->outputs[i].type].code)
      return false;
  return true;
}

/// Fills `tensors` and `data`, each with the inputs and then the outputs.
static bool bind_tensors(void *launch, const xlac_model *model, void **tensors,
                         void **data, void *status) {
  for (int i = 0; i < model->input_count; ++i) {
    tf.GetInput(launch, i, tensors, status);
    if (tf.GetCode(status))
      return false;
    if (!fits(*tensors, &model->inputs[i])) {
      refuse_input(*tensors, &model->inputs[i], status);
      return false;
    }
    *data++ = tf.TensorData(*tensors++);
  }
  for (int i = 0; i < model->output_count; ++i) {
    const xlac_tensor *output = &model->outputs[i];
    *tensors =
        tf.AllocateOutput(launch, i, types[output->type].code, output->shape,
                          output->rank, output->bytes, status);
    if (tf.GetCode(status))
      return false;
    *data++ = tf.TensorData(*tensors++);
  }
  return true;
}

static void run_part(struct kernel *kernel, void **inputs, void **outputs,
                     void *status) {
  xlac_context context = {0};
  context.workspace_bytes = kernel->part->workspace_bytes(1);
  context.workspace = atomic_exchange(&kernel->spare_workspace, NULL);
  if (!context.workspace && context.workspace_bytes) {
    context.workspace = aligned_alloc(64, context.workspace_bytes);
    if (!context.workspace) {
      tf.SetStatus(status, TF_RESOURCE_EXHAUSTED, "out of memory");
      return;
    }
  }
  int32_t failure =
      kernel->part->run((const void *const *)inputs, outputs, &context);
  if (failure)
    tf.SetStatus(status, TF_INVALID_ARGUMENT, kernel->part->error(failure));
  free(atomic_exchange(&kernel->spare_workspace, context.workspace));
}

static void compute(void *data, void *launch) {
  struct kernel *kernel = data;
  const xlac_model *model = kernel->part->describe();
  size_t count = (size_t)model->input_count + model->output_count;
  void *status = tf.NewStatus();
  // The tensors, and then their elements.
  void **slots = (void **)calloc(2 * count + 1, sizeof *slots);
  if (!slots)
    tf.SetStatus(status, TF_RESOURCE_EXHAUSTED, "out of memory");
  else if (!has_signature(launch, model))
    tf.SetStatus(status, TF_INVALID_ARGUMENT,
                 "the node does not have the inputs and outputs of its part");
  else if (bind_tensors(launch, model, slots, slots + count, status))
    run_part(kernel, slots + count, slots + count + model->input_count, status);

  for (size_t i = 0; slots && i < count; ++i)
    if (slots[i])
      tf.DeleteTensor(slots[i]);
  free((void *)slots);
  if (tf.GetCode(status))
    tf.OpKernelContext_Failure(launch, status);
  tf.DeleteStatus(status);
}

__attribute__((constructor)) static void register_op(void) {
  const char *missing = find_functions();
  if (missing) {
    fprintf(stderr, "%s: this process has no %s; load TensorFlow 2 first\n",
            xlac_launch_op, missing);
    return;
  }
  void *op = tf.NewOpDefinitionBuilder(xlac_launch_op);
  tf.OpDefinitionBuilderAddInput(op, "inputs: Tin");
  tf.OpDefinitionBuilderAddOutput(op, "outputs: Tout");
  tf.OpDefinitionBuilderAddAttr(op, "Tin: list(type) >= 0");
  tf.OpDefinitionBuilderAddAttr(op, "Tout: list(type) >= 0");
  tf.OpDefinitionBuilderAddAttr(op, "part: int");
  // A part may hold an Assert, which must not be optimised away.
  tf.OpDefinitionBuilderSetIsStateful(op, true);
  // The shapes are in each node's _output_shapes.
  tf.OpDefinitionBuilderSetShapeInferenceFunction(
      op, tf.ShapeInferenceContextSetUnknownShape);
  void *status = tf.NewStatus();
  tf.RegisterOpDefinition(op, status);
  if (!tf.GetCode(status))
    tf.RegisterKernelBuilder(xlac_launch_op,
                             tf.NewKernelBuilder(xlac_launch_op, "CPU",
                                                 create_kernel, compute,
                                                 delete_kernel),
                             status);
  if (tf.GetCode(status))
    fprintf(stderr, "%s: %s\n", xlac_launch_op, tf.Message(status));
  tf.DeleteStatus(status);
}
