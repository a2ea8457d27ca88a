//===- Features.inc - Finds the features that a machine lacks -------------===//

FROM_COMPILER const struct xlac_feature xlac_features[];

/// Bit `i` is set if the model needs `xlac_features[i]`, and the CPU or its
/// system lacks that.
static uint32_t find_missing_features(void) {
  uint64_t words[XLAC_FEATURE_WORD_COUNT] = {0};
  if (xlac_program.feature_count > 0)
    read_features(words);
  uint32_t missing = 0;
  for (uint32_t i = 0; i < xlac_program.feature_count; ++i) {
    const struct xlac_feature *feature = &xlac_features[i];
    if (!(words[feature->word] >> feature->bit & 1) ||
        (feature->saved_state & ~words[XLAC_XCR0]))
      missing |= 1U << i;
  }
  return missing;
}

/// The number of a message that names only missing features. A model has no
/// memory to write one in, so it holds one for each feature, and one for each
/// end of their list, which is what an older CPU lacks.
static uint32_t choose_feature_message(void) {
  const uint32_t count = xlac_program.feature_count;
  uint32_t missing = find_missing_features(), first = count;
  while (first > 0 && (missing >> (first - 1) & 1))
    --first;
  if (first < count)
    return xlac_features[first].message_with_later;
  for (uint32_t i = 0; i < count; ++i)
    if (missing >> i & 1)
      return xlac_features[i].message;
  return XLAC_CPU_LACKS_FEATURE;
}
