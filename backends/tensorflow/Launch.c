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
    [XLAC_C128] = {18, "c128"},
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

/// One run of a part. Its ports are the inputs and then the outputs.
struct call {
  void *launch, *status;
  const xlac_model *model;
  /// For each port, TensorFlow's tensor and the elements that the part sees.
  void **tensors, **data;
  /// What the inputs say of the part's sizes, or -1.
  int64_t *sizes;
  /// Of all outputs, one after another.
  int64_t *shapes;
};

/// NULL if the axis has a fixed size.
static const xlac_dimension *
find_dimension(const xlac_model *model, bool is_output, int slot, int axis) {
  // They are in order, so that a part with many tensors need not search long.
  int begin = 0, end = model->dimension_count;
  while (begin < end) {
    int middle = (begin + end) / 2;
    const xlac_dimension *found = &model->dimensions[middle];
    int order = found->is_output != is_output ? found->is_output - is_output
                : found->tensor != slot       ? found->tensor - slot
                                              : found->axis - axis;
    if (order == 0)
      return found;
    if (order < 0)
      begin = middle + 1;
    else
      end = middle;
  }
  return NULL;
}

/// The sizes that an axis of an input may have.
struct range {
  int64_t least, most;
};

static struct range get_range(const xlac_model *model, int slot, int axis) {
  const xlac_dimension *dimension = find_dimension(model, false, slot, axis);
  int64_t most = model->inputs[slot].shape[axis];
  return (struct range){dimension ? dimension->least : most, most};
}

static bool fits(const struct call *call, int slot) {
  const void *tensor = call->tensors[slot];
  const xlac_tensor *wanted = &call->model->inputs[slot];
  if (tf.TensorType(tensor) != types[wanted->type].code ||
      tf.NumDims(tensor) != wanted->rank)
    return false;
  for (int axis = 0; axis < wanted->rank; ++axis) {
    struct range range = get_range(call->model, slot, axis);
    if (tf.Dim(tensor, axis) < range.least || tf.Dim(tensor, axis) > range.most)
      return false;
  }
  return true;
}

/// A message that is too long is cut.
enum { MESSAGE_BYTES = 1024 };

static void refuse_input(const struct call *call, int slot) {
  const void *tensor = call->tensors[slot];
  const xlac_tensor *wanted = &call->model->inputs[slot];
  const char *type = "another type";
  for (size_t i = 0; i < sizeof types / sizeof *types; ++i)
    if (types[i].code == tf.TensorType(tensor))
      type = types[i].name;
  char message[MESSAGE_BYTES] = "";
  FILE *text = fmemopen(message, sizeof message - 1, "w");
  if (text) {
    fprintf(text, "'%s' is %s[", wanted->name, type);
    for (int axis = 0; axis < tf.NumDims(tensor); ++axis)
      fprintf(text, "%s%" PRId64, axis ? "," : "", tf.Dim(tensor, axis));
    fprintf(text, "], but xlac compiled for %s[", types[wanted->type].name);
    for (int axis = 0; axis < wanted->rank; ++axis) {
      struct range range = get_range(call->model, slot, axis);
      fprintf(text, "%s%" PRId64, axis ? "," : "", range.least);
      if (range.most != range.least)
        fprintf(text, "..%" PRId64, range.most);
    }
    fputs("]", text);
    fclose(text);
  }
  tf.SetStatus(call->status, TF_INVALID_ARGUMENT, message);
}

/// `second` has another value than an earlier dimension of the same size.
static void refuse_size(const struct call *call, const xlac_dimension *second) {
  const xlac_model *model = call->model;
  const xlac_dimension *first = model->dimensions;
  while (first->size_index != second->size_index)
    ++first;
  char message[MESSAGE_BYTES];
  snprintf(message, sizeof message,
           "axis %d of '%s' has the size %" PRId64
           ", but xlac compiled for that of axis %d of '%s', which is %" PRId64,
           second->axis, model->inputs[second->tensor].name,
           tf.Dim(call->tensors[second->tensor], second->axis), first->axis,
           model->inputs[first->tensor].name, call->sizes[first->size_index]);
  tf.SetStatus(call->status, TF_INVALID_ARGUMENT, message);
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

/// Also reads the part's sizes from the inputs.
static bool bind_inputs(const struct call *call) {
  const xlac_model *model = call->model;
  for (int i = 0; i < model->input_count; ++i) {
    tf.GetInput(call->launch, i, &call->tensors[i], call->status);
    if (tf.GetCode(call->status))
      return false;
    if (!fits(call, i)) {
      refuse_input(call, i);
      return false;
    }
    call->data[i] = tf.TensorData(call->tensors[i]);
  }
  for (int i = 0; i < model->size_count; ++i)
    call->sizes[i] = -1;
  for (int i = 0; i < model->dimension_count; ++i) {
    const xlac_dimension *dimension = &model->dimensions[i];
    if (dimension->is_output)
      break;
    int64_t size = tf.Dim(call->tensors[dimension->tensor], dimension->axis);
    int64_t *known = &call->sizes[dimension->size_index];
    if (*known >= 0 && *known != size) {
      refuse_size(call, dimension);
      return false;
    }
    *known = size;
  }
  return true;
}

/// Whether only a run can tell the shape of an output.
static bool has_computed_size(const xlac_model *model, int slot) {
  for (int axis = 0; axis < model->outputs[slot].rank; ++axis) {
    const xlac_dimension *dimension = find_dimension(model, true, slot, axis);
    if (dimension && dimension->size_index < 0)
      return true;
  }
  return false;
}

/// TensorFlow's tensors cannot shrink. So an output whose size is computed is
/// written to this much memory after the workspace, and then copied.
static size_t get_staging_bytes(const xlac_model *model, int slot) {
  return has_computed_size(model, slot)
             ? (model->outputs[slot].bytes + 63) / 64 * 64
             : 0;
}

/// Returns its bytes. After a failure, the status is set.
static size_t allocate_output(const struct call *call, int slot,
                              const int64_t *shape) {
  const xlac_tensor *output = &call->model->outputs[slot];
  size_t bytes = output->bytes;
  for (int axis = 0; axis < output->rank && bytes > 0; ++axis)
    bytes = bytes / output->shape[axis] * shape[axis];
  call->tensors[call->model->input_count + slot] =
      tf.AllocateOutput(call->launch, slot, types[output->type].code, shape,
                        output->rank, bytes, call->status);
  return bytes;
}

static bool bind_outputs(const struct call *call, char *staging) {
  const xlac_model *model = call->model;
  for (int i = 0, port = model->input_count; i < model->output_count;
       ++i, ++port) {
    if (has_computed_size(model, i)) {
      call->data[port] = staging;
      staging += get_staging_bytes(model, i);
      continue;
    }
    for (int axis = 0; axis < model->outputs[i].rank; ++axis) {
      const xlac_dimension *dimension = find_dimension(model, true, i, axis);
      call->shapes[axis] = dimension ? call->sizes[dimension->size_index]
                                     : model->outputs[i].shape[axis];
    }
    allocate_output(call, i, call->shapes);
    if (tf.GetCode(call->status))
      return false;
    call->data[port] = tf.TensorData(call->tensors[port]);
  }
  return true;
}

static void copy_staged_outputs(const struct call *call) {
  const xlac_model *model = call->model;
  const int64_t *shape = call->shapes;
  for (int i = 0, port = model->input_count; i < model->output_count;
       shape += model->outputs[i++].rank, ++port) {
    if (!has_computed_size(model, i))
      continue;
    size_t bytes = allocate_output(call, i, shape);
    if (tf.GetCode(call->status))
      return;
    if (bytes > 0)
      memcpy(tf.TensorData(call->tensors[port]), call->data[port], bytes);
  }
}

static void run_part(struct kernel *kernel, const struct call *call) {
  const xlac_model *model = call->model;
  xlac_extras extras = {.size = sizeof extras,
                        .sizes = call->sizes,
                        .output_shapes = call->shapes};
  xlac_context context = {.workspace_bytes = kernel->part->workspace_bytes(1),
                          .extras = &extras};
  size_t bytes = context.workspace_bytes;
  for (int i = 0; i < model->output_count; ++i)
    bytes += get_staging_bytes(model, i);
  char *memory = atomic_exchange(&kernel->spare_workspace, NULL);
  if (!memory && !(memory = aligned_alloc(64, bytes ? bytes : 64))) {
    tf.SetStatus(call->status, TF_RESOURCE_EXHAUSTED, "out of memory");
    return;
  }
  context.workspace = memory;
  if (bind_outputs(call, memory + context.workspace_bytes)) {
    int32_t failure =
        kernel->part->run((const void *const *)call->data,
                          call->data + model->input_count, &context);
    if (failure)
      tf.SetStatus(call->status, TF_INVALID_ARGUMENT,
                   kernel->part->error(failure));
    else
      copy_staged_outputs(call);
  }
  free(atomic_exchange(&kernel->spare_workspace, memory));
}

static void compute(void *data, void *launch) {
  struct kernel *kernel = data;
  const xlac_model *model = kernel->part->describe();
  size_t ports = (size_t)model->input_count + model->output_count;
  size_t sizes = model->size_count;
  for (int i = 0; i < model->output_count; ++i)
    sizes += model->outputs[i].rank;
  struct call call = {.launch = launch,
                      .status = tf.NewStatus(),
                      .model = model,
                      .tensors = (void **)calloc(2 * ports + 1, sizeof(void *)),
                      .sizes = calloc(sizes + 1, sizeof(int64_t))};
  if (!call.tensors || !call.sizes) {
    tf.SetStatus(call.status, TF_RESOURCE_EXHAUSTED, "out of memory");
  } else if (!has_signature(launch, model)) {
    tf.SetStatus(call.status, TF_INVALID_ARGUMENT,
                 "the node does not have the inputs and outputs of its part");
  } else {
    call.data = call.tensors + ports;
    call.shapes = call.sizes + model->size_count;
    if (bind_inputs(&call))
      run_part(kernel, &call);
  }

  for (size_t i = 0; call.tensors && i < ports; ++i)
    if (call.tensors[i])
      tf.DeleteTensor(call.tensors[i]);
  free((void *)call.tensors);
  free(call.sizes);
  if (tf.GetCode(call.status))
    tf.OpKernelContext_Failure(launch, call.status);
  tf.DeleteStatus(call.status);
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
