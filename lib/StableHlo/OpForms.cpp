//===- OpForms.cpp - The attributes and regions of VHLO's ops -------------===//

#include "OpForms.h"

#include "llvm/ADT/StringMap.h"

using namespace xlac;
using namespace xlac::hlo;

namespace {
/// Spaces separate the items of each list.
struct Row {
  llvm::StringLiteral ops, attributes = "", regions = "";
};
} // namespace

#define XLAC_CONVOLUTION(padding)                                              \
  "batch_group_count feature_group_count input_batch_dimension "               \
  "input_feature_dimension input_spatial_dimensions "                          \
  "kernel_input_feature_dimension kernel_output_feature_dimension "            \
  "kernel_spatial_dimensions lhs_dilation output_batch_dimension "             \
  "output_feature_dimension output_spatial_dimensions " padding                \
  " -precision_config rhs_dilation window_reversal window_strides"

static constexpr Row rows[] = {
    // Functions of elements.
    {"abs_v1 add_v1 and_v1 atan2_v1 bitcast_convert_v1 cbrt_v1 ceil_v1 "
     "clamp_v1 complex_v1 convert_v1 cosine_v1 count_leading_zeros_v1 "
     "divide_v1 exponential_minus_one_v1 exponential_v1 floor_v1 fma_v1 "
     "imag_v1 is_finite_v1 log_plus_one_v1 log_v1 logistic_v1 maximum_v1 "
     "minimum_v1 multiply_v1 negate_v1 not_v1 or_v1 popcnt_v1 power_v1 real_v1 "
     "remainder_v1 round_nearest_afz_v1 round_nearest_even_v1 rsqrt_v1 "
     "select_v1 shift_left_v1 shift_right_arithmetic_v1 shift_right_logical_v1 "
     "sign_v1 sine_v1 sqrt_v1 subtract_v1 tan_v1 tanh_v1 xor_v1"},
    {"cbrt_v2 cosine_v2 exp2_v1 exponential_minus_one_v2 exponential_v2 "
     "log2_v1 log_plus_one_v2 log_v2 logistic_v2 rsqrt_v2 sine_v2 sqrt_v2 "
     "tan_v2 tanh_v2",
     "-result_accuracy"},
    {"compare_v1", "compare_type comparison_direction"},
    {"reduce_precision_v1", "exponent_bits mantissa_bits"},

    // Sources and shapes.
    {"constant_v1", "value"},
    {"iota_v1 dynamic_iota_v1", "iota_dimension"},
    {"broadcast_in_dim_v1", "broadcast_dimensions"},
    {"dynamic_broadcast_in_dim_v1",
     "broadcast_dimensions -known_expanding_dimensions "
     "-known_nonexpanding_dimensions"},
    {"concatenate_v1 get_dimension_size_v1", "dimension"},
    {"dynamic_pad_v1 dynamic_reshape_v1 real_dynamic_slice_v1 reshape_v1"},
    {"pad_v1", "edge_padding_high edge_padding_low interior_padding"},
    {"reverse_v1", "dimensions"},
    {"slice_v1", "limit_indices start_indices strides"},
    {"transpose_v1", "permutation"},

    // Indexing.
    {"dynamic_slice_v1", "slice_sizes"},
    {"dynamic_update_slice_v1"},
    {"gather_v1", "collapsed_slice_dims index_vector_dim -indices_are_sorted "
                  "offset_dims slice_sizes start_index_map"},
    {"gather_v2", "collapsed_slice_dims index_vector_dim -indices_are_sorted "
                  "offset_dims operand_batching_dims slice_sizes "
                  "start_index_map start_indices_batching_dims"},
    {"dynamic_gather_v1", "collapsed_slice_dims index_vector_dim "
                          "-indices_are_sorted offset_dims start_index_map"},
    {"dynamic_gather_v2",
     "collapsed_slice_dims index_vector_dim -indices_are_sorted offset_dims "
     "operand_batching_dims start_index_map start_indices_batching_dims"},
    {"scatter_v1",
     "index_vector_dim -indices_are_sorted inserted_window_dims "
     "scatter_dims_to_operand_dims -unique_indices update_window_dims",
     "update_computation"},
    {"scatter_v2",
     "index_vector_dim -indices_are_sorted input_batching_dims "
     "inserted_window_dims scatter_dims_to_operand_dims "
     "scatter_indices_batching_dims -unique_indices update_window_dims",
     "update_computation"},

    // Ops that combine elements.
    {"dot_general_v1",
     "lhs_batching_dimensions lhs_contracting_dimensions -precision_config "
     "rhs_batching_dimensions rhs_contracting_dimensions"},
    {"dot_general_v2",
     "-accumulation_type -allow_imprecise_accumulation lhs_batching_dimensions "
     "-lhs_component_count lhs_contracting_dimensions -lhs_precision_type "
     "-num_primitive_operations -precision_config rhs_batching_dimensions "
     "-rhs_component_count rhs_contracting_dimensions -rhs_precision_type"},
    // Scales and sparsity come with further operands, which are refused.
    {"dot_general_v3",
     "-accumulation_type -allow_imprecise_accumulation -block_scaling_config "
     "lhs_batching_dimensions -lhs_component_count lhs_contracting_dimensions "
     "-lhs_precision_type -num_primitive_operations -precision_config "
     "rhs_batching_dimensions -rhs_component_count rhs_contracting_dimensions "
     "-rhs_precision_type -sparsity_config"},
    {"convolution_v1", XLAC_CONVOLUTION("padding")},
    {"dynamic_conv_v1", XLAC_CONVOLUTION("-padding")},
    {"dynamic_conv_v2", XLAC_CONVOLUTION("")},
    {"reduce_v1", "dimensions", "body"},
    {"reduce_window_v1",
     "base_dilations padding window_dilations window_dimensions window_strides",
     "body"},
    {"select_and_scatter_v1", "padding window_dimensions window_strides",
     "select scatter"},
    {"sort_v1", "dimension -is_stable", "comparator"},
    {"cholesky_v1", "lower"},
    {"triangular_solve_v1", "left_side lower transpose_a unit_diagonal"},
    {"fft_v1", "fft_length fft_type"},
    {"rng_bit_generator_v1", "rng_algorithm"},

    // The structure of a program.
    {"func_v1", "arg_attrs -function_type res_attrs sym_name -sym_visibility"},
    {"after_all_v1 create_token_v1 optimization_barrier_v1 return_v1 tuple_v1"},
    {"get_tuple_element_v1", "index"},
    {"call_v1", "callee"},
    {"composite_v1 composite_v2",
     "composite_attributes decomposition name -version"},
    {"custom_call_v1 custom_call_v2",
     "-api_version backend_config call_target_name called_computations "
     "has_side_effect -operand_layouts -output_operand_aliases "
     "-result_layouts"},
    {"case_v1", "", "branches..."},
    {"if_v1", "", "then_branch else_branch"},
    {"while_v1", "", "cond body"},
};

#undef XLAC_CONVOLUTION

static SmallVector<StringRef, 0> splitWords(StringRef text) {
  SmallVector<StringRef, 0> words;
  text.split(words, ' ', /*MaxSplit=*/-1, /*KeepEmpty=*/false);
  return words;
}

const OpForm *hlo::findOpForm(StringRef name) {
  static const auto forms = [] {
    llvm::StringMap<OpForm> byName;
    for (const Row &row : rows)
      for (StringRef op : splitWords(row.ops))
        byName[op] = {splitWords(row.attributes), splitWords(row.regions)};
    return byName;
  }();
  auto found = forms.find(name);
  return found == forms.end() ? nullptr : &found->second;
}

bool hlo::hasOpForm(StringRef name) {
  return findOpForm((name + "_v1").str()) != nullptr;
}
