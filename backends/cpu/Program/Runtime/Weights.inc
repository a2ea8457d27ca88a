//===- Weights.inc - Finds the constants, in the object or in a file ------===//

FROM_COMPILER const char xlac_constants[];
FROM_COMPILER const struct xlac_expected_weights xlac_expected_weights;

ALWAYS_INLINE static inline bool has_external_weights(void) {
  return xlac_expected_weights.first_status != 0;
}

ALWAYS_INLINE static inline int32_t refuse(enum xlac_weights_fault fault) {
  return (int32_t)(xlac_expected_weights.first_status + fault);
}

static bool has_right_checksum(const char *file, uint64_t bytes) {
  const uint64_t end = bytes - sizeof(uint64_t);
  uint64_t sum = 0;
  for (uint64_t done = 0; done < end; done += XLAC_WEIGHTS_BLOCK)
    sum = xlac_add_to_checksum(
        sum, file + done,
        end - done < XLAC_WEIGHTS_BLOCK ? end - done : XLAC_WEIGHTS_BLOCK);
  return sum == farm_word(file + end);
}

/// Returns 0, or the status for the first fault of the caller's file. Only the
/// checksum takes more than the header.
static int32_t check_weights(const xlac_extras *extras, bool adds_checksum) {
  if (!extras ||
      extras->size < offsetof(xlac_extras, weights_bytes) + sizeof(size_t) ||
      !extras->weights)
    return refuse(XLAC_WEIGHTS_MISSING);
  const char *file = extras->weights;
  const struct xlac_weights_header *header = extras->weights;
  const uint64_t least = sizeof(*header) + sizeof(uint64_t);
  if ((uintptr_t)file % 64 != 0)
    return refuse(XLAC_WEIGHTS_MISALIGNED);
  if (extras->weights_bytes >= sizeof(header->magic) &&
      farm_word(header->magic) != farm_word(XLAC_WEIGHTS_MAGIC))
    return refuse(XLAC_WEIGHTS_FOREIGN);
  if (extras->weights_bytes < least)
    return refuse(XLAC_WEIGHTS_CUT);
  if (header->version != XLAC_WEIGHTS_VERSION)
    return refuse(XLAC_WEIGHTS_OTHER_VERSION);
  if (extras->weights_bytes < header->file_bytes)
    return refuse(XLAC_WEIGHTS_CUT);
  if (header->file_bytes < least ||
      (adds_checksum && !has_right_checksum(file, header->file_bytes)))
    return refuse(XLAC_WEIGHTS_DAMAGED);
  if (header->fingerprint[0] != xlac_expected_weights.fingerprint[0] ||
      header->fingerprint[1] != xlac_expected_weights.fingerprint[1])
    return refuse(XLAC_WEIGHTS_OTHER_CODE);
  if (header->file_bytes - sizeof(uint64_t) <
      xlac_expected_weights.values_offset)
    return refuse(XLAC_WEIGHTS_DAMAGED);
  return XLAC_SUCCESS;
}

/// `extras` have been checked.
ALWAYS_INLINE static inline const char *
get_constants(const xlac_extras *extras) {
  return has_external_weights() ? (const char *)extras->weights +
                                      sizeof(struct xlac_weights_header)
                                : xlac_constants;
}

/// Fills `variable` with the `bytes` at `source`, as often as they fit.
static void initialize(char *state, const struct xlac_variable *variable,
                       const char *source, uint64_t bytes) {
  char *data = state + variable->offset;
  __builtin_memcpy(data, source, bytes);
  for (uint64_t done = bytes; done < variable->bytes; done *= 2) {
    uint64_t left = variable->bytes - done;
    __builtin_memcpy(data + done, data, left < done ? left : done);
  }
}

/// In a file, each first value comes after its length.
static int32_t initialize_from_file(const xlac_context *context) {
  int32_t status = check_weights(context->extras, /*adds_checksum=*/true);
  if (status != XLAC_SUCCESS)
    return status;
  const struct xlac_weights_header *header = context->extras->weights;
  const char *file = context->extras->weights;
  const uint64_t end = header->file_bytes - sizeof(uint64_t);
  uint64_t next = xlac_expected_weights.values_offset;
  for (uint64_t i = 0; i < xlac_program.variable_count; ++i) {
    uint64_t bytes = next < end ? farm_word(file + next) : 0;
    next += sizeof(uint64_t);
    if (bytes == 0 || bytes > xlac_variables[i].bytes || next + bytes > end)
      return refuse(XLAC_WEIGHTS_DAMAGED);
    initialize(context->state, &xlac_variables[i], file + next, bytes);
    next += (bytes + 7) / 8 * 8;
  }
  return XLAC_SUCCESS;
}

/// Checks external weights, and gives the variables their first values.
ALWAYS_INLINE static inline int32_t load_weights(const xlac_context *context) {
  if (has_external_weights())
    return initialize_from_file(context);
  for (uint64_t i = 0; i < xlac_program.variable_count; ++i) {
    const struct xlac_variable *variable = &xlac_variables[i];
    initialize(context->state, variable,
               xlac_constants + variable->source_offset,
               variable->source_bytes);
  }
  return XLAC_SUCCESS;
}
