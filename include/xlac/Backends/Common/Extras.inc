//===- Extras.inc - What every back end does with xlac_extras -------------===//
//
// Freestanding C. Run-time code includes it after Interface.h and Tables.h.
//
//===----------------------------------------------------------------------===//

/// A pointer among the extras, or NULL if the caller's header lacks the field.
#define GET_EXTRA(extras, field)                                               \
  ((extras) && (extras)->size >= offsetof(xlac_extras, field) + sizeof(void *) \
       ? (extras)->field                                                       \
       : NULL)

FROM_COMPILER const struct xlac_seed xlac_seed;
/// The C library's sources of entropy. Each is NULL unless the target has it
/// and the model needs it.
FROM_COMPILER int (*const xlac_getentropy)(void *buffer, size_t bytes);
FROM_COMPILER int (*const xlac_rand_s)(uint32_t *word);

/// What a run takes and gives.
struct xlac_ports {
  const xlac_model *description;
  const struct xlac_sizes *sizes;
  /// Of each size that the caller gives.
  const struct xlac_range *ranges;
  /// For each of the description's dimensions, its position among all sizes.
  const uint32_t *dimension_sizes;
};

static bool ask_for_entropy(uint64_t *bits) {
  if (xlac_getentropy)
    return xlac_getentropy(bits, sizeof(*bits)) == 0;
  uint32_t low = 0, high = 0;
  if (!xlac_rand_s || xlac_rand_s(&low) != 0 || xlac_rand_s(&high) != 0)
    return false;
  *bits = (uint64_t)high << 32 | low;
  return true;
}

/// The caller's seed, or else the compiler's, or else the system's. Returns
/// whether there is one.
static bool choose_seed(const xlac_extras *extras, uint64_t *seed) {
  const uint64_t *given = GET_EXTRA(extras, seed);
  if (!given && !xlac_seed.is_fixed)
    return ask_for_entropy(seed);
  *seed = given ? *given : xlac_seed.value;
  return true;
}

/// Returns 0, or the status of the first size that is missing or out of range.
static __attribute__((always_inline)) inline int32_t
check_sizes(const struct xlac_ports *ports, const xlac_extras *extras) {
  const int64_t *given = GET_EXTRA(extras, sizes);
  for (uint32_t i = 0; i < ports->sizes->given_count; ++i)
    if (!given || given[i] < ports->ranges[i].least ||
        given[i] > ports->ranges[i].most)
      return (int32_t)(ports->sizes->first_status + i);
  return 0;
}

/// As in the kernels, a size never passes the ends of its axis.
static inline int64_t clamp_size(int64_t size, int64_t most) {
  return size < 0 ? 0 : (size < most ? size : most);
}

/// The value of the description's dimension `index`, given all sizes of a run.
static __attribute__((always_inline)) inline int64_t
get_dimension(const xlac_model *model, const uint32_t *dimension_sizes,
              int32_t index, const int64_t *sizes) {
  return clamp_size(sizes[dimension_sizes[index]],
                    model->dimensions[index].most);
}

/// With an xlac_ports as its argument, it would keep all of that in the object.
static __attribute__((noinline, cold)) void
write_output_shapes(const xlac_model *model, const uint32_t *dimension_sizes,
                    int64_t *shapes, const int64_t *sizes) {
  // The dimensions are in the order of their tensors, inputs first.
  int32_t next = 0;
  for (int32_t i = 0; i < model->output_count; ++i) {
    const xlac_tensor *output = &model->outputs[i];
    for (int32_t axis = 0; axis < output->rank; ++axis)
      shapes[axis] = output->shape[axis];
    for (; next < model->dimension_count; ++next) {
      const xlac_dimension *dimension = &model->dimensions[next];
      if (!dimension->is_output)
        continue;
      if (dimension->tensor != i)
        break;
      shapes[dimension->axis] =
          get_dimension(model, dimension_sizes, next, sizes);
    }
    shapes += output->rank;
  }
}

/// `sizes` are all those of a run that has succeeded.
static __attribute__((always_inline)) inline void
report_output_shapes(const struct xlac_ports *ports, const xlac_extras *extras,
                     const int64_t *sizes) {
  int64_t *shapes = GET_EXTRA(extras, output_shapes);
  if (shapes)
    write_output_shapes(ports->description, ports->dimension_sizes, shapes,
                        sizes);
}
